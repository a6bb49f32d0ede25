// What goes with the store's index: the latest snapshot, and what the next one needs to know. It can always be rebuilt.
import type { Stats } from "node:fs";
import { modeOf, stampOf, statOf } from "./names.js";
import { type Manifest, readRecord, type Store, writeRecord } from "./store.js";
import type { Name, Snapshot } from "./types.js";

export type State = Snapshot & {
  usualModes: Manifest["modes"];
  /** The `key` of the scope that it was taken with. */
  scope: string;
  /** When the latest snapshot began, when the state was last rebuilt, and when the store was last pruned. */
  taken: number;
  rebuilt: number;
  pruned: number;
  /** About how many bytes were stored since then. */
  added: number;
  /** Git tells times only to the second, so we watch a file ourselves until its last change is older than that. */
  recent: Map<Name, string>;
};

/** Two changes within one tick of the disk's clock leave the same time. The coarsest tick is this long. */
export const TICK_MS = 2000;

/** Notes what git's index will not tell of a file that it holds. */
export function noteFile(state: State, name: Name, stats: Stats): void {
  const mode = modeOf(stats);
  if (stats.isFile() && mode !== state.usualModes[mode & 0o100 ? 1 : 0]) state.modes.set(name, mode);
  else state.modes.delete(name);
  if (stats.ctimeMs > state.taken - TICK_MS) state.recent.set(name, stampOf(stats));
  else state.recent.delete(name);
}

export const snapshotToJson = ({ tree, modes, others, repositories }: Snapshot): object => ({
  tree,
  modes: [...modes],
  others: [...others],
  repositories: [...repositories],
});

/** As it is parsed, each of the maps is a list of pairs. */
export const snapshotFromJson = ({ tree, modes, others, repositories }: Snapshot): Snapshot => ({
  tree,
  modes: new Map(modes),
  others: new Map(others),
  repositories: new Map(repositories),
});

/** Anything that touches these without us, such as a kill halfway or a hand that tidies, has the state rebuilt. */
const sealOf = ({ folder }: Store): string =>
  ["undo.json", "HEAD", "config", "info/attributes", "index", "objects", "objects/pack", "objects/info", "linked/pack"]
    .map((name) => stampOf(statOf(folder, name)))
    .join();

export function readState(store: Store): { state: State; isSealed: boolean } | undefined {
  const stored = readRecord<State & { seal: string }>(store.at("state.json"));
  if (!stored) return undefined;
  const state = { ...stored, ...snapshotFromJson(stored), recent: new Map(stored.recent) };
  return { state, isSealed: stored.seal === sealOf(store) };
}

export const writeState = (store: Store, state: State): void =>
  writeRecord(store.at("state.json"), {
    ...state,
    ...snapshotToJson(state),
    recent: [...state.recent],
    seal: sealOf(store),
  });
