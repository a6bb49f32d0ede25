// Keeps a store within its limits, by dropping its oldest turns and then the objects that nothing needs.
import { copyFileSync, existsSync, linkSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { dropOldNotes } from "./awaited.js";
import { entryFile, entryNumbers, readEntry, readOpen } from "./journal.js";
import { eachWithPauses, listFolder, statOf } from "./names.js";
import { linkObjects, objectFiles } from "./repositories.js";
import type { Scope } from "./scope.js";
import { RECHECK_MS } from "./snapshot.js";
import type { State } from "./state.js";
import { readManifest, type Store, setShallow } from "./store.js";
import type { Entry } from "./types.js";

/** Shares of the limit. A store is measured each time that it has grown by the first, so it stays below the whole. */
const [MEASURE_EVERY, TOO_FULL, ROOMY] = [0.1, 0.75, 0.5];

export const isDueForPruning = ({ added, pruned }: State, { mostStoreBytes }: Scope): boolean =>
  added > MEASURE_EVERY * mostStoreBytes || Math.abs(Date.now() - pruned) > RECHECK_MS;

/** A file that is still linked from the project takes no room. */
async function sizeOf({ folder }: Store): Promise<number> {
  const names = [
    ...["objects", "linked"].flatMap((each) => objectFiles(join(folder, each)).map((name) => `${each}/${name}`)),
    ...[".", "entries", "open", "objects"].flatMap((each) =>
      listFolder(join(folder, each)).map((name) => `${each}/${name}`),
    ),
  ];
  let bytes = 0;
  await eachWithPauses(names, (name) => {
    const stats = statOf(folder, name);
    if (stats && (stats.nlink === 1 || stats.isDirectory())) bytes += Math.max(stats.size, stats.blocks * 512 || 0);
  });
  return bytes;
}

/** What the project has packed anew or removed becomes the store's own, and so is swept like the rest. */
async function adoptUnlinked(store: Store, scope: Scope, state: State): Promise<void> {
  const folders = [...state.repositories.values()].flatMap(({ objects }) => objects);
  await linkObjects(store, folders, 2 * scope.mostNewBytes);
  const linked = new Set(folders.flatMap(objectFiles));
  const unlinked = objectFiles(store.at("linked")).filter((name) => !linked.has(name));
  // A pack is two files, and a kill between two renames would part them. So all are in both places for a moment.
  await eachWithPauses(unlinked, (name) => {
    const [from, to, draft] = [store.at("linked", name), store.at("objects", name), store.at("objects/tmp_copy")];
    mkdirSync(dirname(to), { recursive: true });
    rmSync(draft, { force: true });
    try {
      linkSync(from, draft);
    } catch {
      copyFileSync(from, draft);
    }
    renameSync(draft, to);
  });
  await eachWithPauses(unlinked.reverse(), (name) => rmSync(store.at("linked", name), { force: true }));
}

async function neededObjects(store: Store, state: State, entries: readonly Entry[]): Promise<Set<string>> {
  const earlier = readOpen(store).map(({ before }) => before);
  const items = entries.flatMap(({ changes }) =>
    changes.flatMap(({ before }) => (before && "id" in before ? [before.id] : [])),
  );
  const noted = [
    ...entries.flatMap(({ refs }) => refs),
    ...earlier.flatMap(({ repositories }) => [...repositories.values()]),
  ];
  const current = [...state.repositories.values()];
  const idsOf = (all: readonly { refs: Record<string, string> }[]): string[] =>
    all.flatMap(({ refs }) => Object.values(refs));
  const list = async (starts: string[]): Promise<string[]> => {
    const args = ["rev-list", "--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any", "--stdin"];
    return (await store.git(args, [...new Set(starts)].map((id) => `${id}\n`).join(""))).split("\n").slice(0, -1);
  };
  setShallow(store, []);
  const needed = new Set(await list([...[state, ...earlier].map(({ tree }) => tree), ...items]));
  // Where one clone's history ends, that of another may go on.
  for (const [key, ends] of new Map(noted.map(({ shallow }) => [shallow.join(), shallow]))) {
    const endsAlike = ({ shallow }: { shallow: string[] }): boolean => shallow.join() === key;
    setShallow(store, ends);
    // The history that the project still has is linked, and need not be walked.
    const linked = idsOf(current.filter(endsAlike)).map((id) => `^${id}`);
    for (const id of await list([...idsOf(noted.filter(endsAlike)), ...linked])) needed.add(id);
  }
  setShallow(store, []);
  return needed;
}

async function sweep(store: Store, needed: Set<string>, confirm: () => void): Promise<void> {
  const files = objectFiles(store.at("objects"));
  const unneeded = files.filter((name) => name.startsWith("pack/") || !needed.delete(name.replace("/", "")));
  let pack = "";
  if (unneeded.some((name) => name.startsWith("pack/"))) {
    const args = ["pack-objects", "-q", "--local", "--non-empty", store.at("objects/pack/pack")];
    pack = (await store.git(args, [...needed].map((id) => `${id}\n`).join(""))).trim();
  }
  confirm();
  await eachWithPauses(unneeded.reverse(), (name) => {
    if (pack === "" || !name.includes(pack)) rmSync(store.at("objects", name), { force: true });
  });
}

/** A process that was killed leaves temporary files, and packs with no index. */
function removeLitter(store: Store): void {
  const below = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));
  const folders = [store.folder, ...["entries", "linked", "linked/pack", "objects"].map((name) => store.at(name))];
  for (const path of [...folders, ...below(store.at("objects"))].flatMap(below)) {
    const isLonePack = path.endsWith(".pack") && !existsSync(path.replace(/pack$/, "idx"));
    if (isLonePack || /^tmp_|\.(rev|tmp)$/.test(basename(path))) rmSync(path, { force: true });
  }
}

/** A project that is gone may be wanted back for a while. After that, nothing else would ever remove its store. */
function removeOrphans({ folder }: Store, { keepMs }: Scope): void {
  for (const other of listFolder(dirname(folder)).map((name) => join(dirname(folder), name))) {
    const used = statOf(other, "state.json")?.mtimeMs;
    if (used === undefined || Date.now() - used < keepMs) continue;
    try {
      const root = readManifest(other)?.root;
      if (root && !existsSync(root)) rmSync(other, { recursive: true, force: true });
    } catch {
      // A newer release's store is not ours to judge.
    }
  }
}

/** Call it under the store's lock, with the state of a snapshot that was just taken. */
export async function prune(store: Store, scope: Scope, state: State, confirm: () => void): Promise<void> {
  const numbers = entryNumbers(store);
  let entries = numbers.flatMap((number) => readEntry(store, number) ?? []);
  const newest = new Set([entries.at(-1), entries.findLast(({ undoes }) => !undoes)].map((entry) => entry?.turn));
  const oldTurns = (): string[] => [...new Set(entries.map(({ turn }) => turn))].filter((turn) => !newest.has(turn));

  async function dropTurns(turns: ReadonlySet<string>): Promise<void> {
    entries = entries.filter(({ turn }) => !turns.has(turn));
    const kept = new Set(entries.map(({ number }) => number));
    // The last file stays even if it is damaged, so that no number is used twice.
    for (const number of numbers.slice(0, -1).filter((each) => !kept.has(each))) {
      rmSync(entryFile(store, number), { force: true });
      rmSync(store.at("kept", String(number)), { recursive: true, force: true });
    }
    await sweep(store, await neededObjects(store, state, entries), confirm);
  }

  const young = new Set(entries.flatMap(({ turn, ended }) => (Date.now() - ended < scope.keepMs ? [turn] : [])));
  await adoptUnlinked(store, scope, state);
  removeLitter(store);
  await dropTurns(new Set(oldTurns().filter((turn) => !young.has(turn))));
  for (let most = TOO_FULL; (await sizeOf(store)) > most * scope.mostStoreBytes; most = ROOMY) {
    const turns = oldTurns();
    // What is left is the project itself, which has grown bit by bit. The next snapshot weighs it as a whole.
    if (turns.length === 0 && most === TOO_FULL) rmSync(store.at("index"), { force: true });
    if (turns.length === 0) break;
    await dropTurns(new Set(turns.slice(0, Math.ceil(turns.length / 4))));
  }
  removeOrphans(store, scope);
  dropOldNotes(dirname(store.folder));
}
