// Gives the store an index that can be trusted, and the state that goes with it. A first snapshot starts from a copy of
// the project's own index, so that it reads only the files which differ from what git holds.
import { copyFileSync, existsSync, rmSync, type Stats, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { eachWithPauses, foldersAbove, joinRecords, modeOf, parentOf, splitRecords, statOf } from "./names.js";
import { canBeStored } from "./newcomers.js";
import { gitDirectoriesOf, sizesOf, usesSha256 } from "./repositories.js";
import type { Scope } from "./scope.js";
import { noteFile, type State, TICK_MS } from "./state.js";
import { layOut, type Manifest, readManifest, type Store } from "./store.js";
import type { Name } from "./types.js";

function newManifest({ root, folder }: Store): Manifest {
  // The root's own mode says what the umask was when the project was made.
  const mode = (statOf(root, ".")?.mode ?? 0) & 0o020 ? 0o775 : 0o755;
  const modes: Manifest["modes"] = process.platform === "win32" ? [0o666, 0o777] : [mode & 0o666, mode];
  // A store that has lost its manifest may still have its settings.
  const repository = existsSync(join(folder, "config")) ? folder : gitDirectoriesOf(root, "").common;
  return { root, hash: usesSha256(repository) ? "sha256" : "sha1", modes };
}

export function prepareStore(store: Store): Manifest {
  const manifest = readManifest(store.folder) ?? newManifest(store);
  layOut(store, manifest);
  rmSync(store.at("index.lock"), { force: true });
  return manifest;
}

export const forget = async (store: Store, names: readonly Name[]): Promise<unknown> =>
  names.length > 0 && store.git(["update-index", "--force-remove", "-z", "--stdin"], joinRecords(names));

function copyProjectIndex(store: Store): void {
  const index = join(gitDirectoriesOf(store.root, "").own, "index");
  const stats = statSync(index, { throwIfNoEntry: false });
  if (!stats?.isFile()) return;
  copyFileSync(index, store.at("index"));
  // Git doubts the files that are as new as the index, so the copy must be no newer.
  utimesSync(store.at("index"), stats.atime, new Date(stats.mtimeMs - 1));
}

/** A filter can change a file's bytes and keep its size. */
const NOT_FILTERED = ":(exclude,attr:!filter !working-tree-encoding)";

/** The attributes may have been others when a file was added. Git LFS always changes the size, so it does not count. */
async function hasFilters(store: Store): Promise<boolean> {
  const args = ["config", "--name-only", "--get-regexp", "^filter[.].*[.](clean|process)$"];
  // It fails if there is none.
  const keys = (await store.gitIn("", args).catch(() => "")).split("\n");
  return keys.some((key) => key !== "" && !key.startsWith("filter.lfs."));
}

const MODES = new Map([
  ["100644", (stats: Stats) => stats.isFile() && !(stats.mode & 0o100)],
  ["100755", (stats: Stats) => stats.isFile() && Boolean(stats.mode & 0o100)],
  ["120000", (stats: Stats) => stats.isSymbolicLink()],
]);

/** Keeps in the index only the files that are on the disk as it says, and whose bytes the store holds. */
async function vetIndex(store: Store, scope: Scope, state: State, isCopy: boolean): Promise<{ isWhole: boolean }> {
  // Each is `TAG MODE ID STAGE<tab>NAME`. The tag is `H` unless git was told not to look at the file.
  const [listed, filtered] = [
    store.git(["ls-files", "--stage", "-v", "-z"]),
    isCopy ? store.gitIn("", ["ls-files", "-z", "--", ".", NOT_FILTERED]) : Promise.resolve(""),
  ];
  filtered.catch(() => {});
  const doubtsAll = isCopy && hasFilters(store);
  const records = splitRecords(await listed);
  const ids = records.map((record) => record.slice(9, record.indexOf("\t") - 2));
  const held = sizesOf(store.git, ids);
  held.catch(() => {});

  const isFolder = new Map<Name, boolean>([["", true]]);
  function isReached(folder: Name): boolean {
    if (!isFolder.has(folder))
      for (const each of [folder, ...foldersAbove(folder)].reverse().filter((name) => !isFolder.has(name))) {
        const stats = isFolder.get(parentOf(each)) && !scope.own.has(each) ? statOf(store.root, each) : undefined;
        isFolder.set(each, Boolean(stats?.isDirectory()));
        if (stats?.isDirectory()) state.others.set(each, { kind: "folder", mode: modeOf(stats) });
      }
    return isFolder.get(folder) === true;
  }

  const written = statOf(store.folder, "index")?.mtimeMs ?? 0;
  const names: Name[] = [];
  const sizes: number[] = [];
  await eachWithPauses(records, (record) => {
    const tab = record.indexOf("\t");
    const name = record.slice(tab + 1);
    const stats = record[0] === "H" && record[tab - 1] === "0" && isReached(parentOf(name)) && statOf(store.root, name);
    const fits = stats && canBeStored(stats) && MODES.get(record.slice(2, 8))?.(stats);
    const isKept = fits && (stats.isSymbolicLink() || !scope.isDenied(name));
    if (isKept) noteFile(state, name, stats);
    // Git misses a change within the second in which it last looked. With no stamp, the file is read again.
    if (isKept && stats.ctimeMs >= written && stats.ctimeMs < written + TICK_MS) state.recent.set(name, "");
    names.push(name);
    sizes.push(isKept ? stats.size : -1);
  });
  // Where line endings were changed, git's copy has another size.
  const heldSizes = await held;
  const dropped = [...names.filter((_, at) => heldSizes[at] !== sizes[at]), ...splitRecords(await filtered)];
  if (await doubtsAll) for (const name of names) state.recent.set(name, "");
  for (const name of dropped) [state.modes, state.recent].forEach((notes) => void notes.delete(name));
  await forget(store, dropped);
  return { isWhole: isCopy || !heldSizes.includes(undefined) };
}

/** Fills an empty state from the store's index, or else from the project's. Says whether the store was damaged. */
export async function rebuild(store: Store, scope: Scope, state: State): Promise<{ wasDamaged: boolean }> {
  function startOver(): void {
    rmSync(store.at("index"), { force: true });
    for (const notes of [state.modes, state.others, state.recent]) notes.clear();
  }
  const hasIndex = existsSync(store.at("index"));
  if (hasIndex) {
    const checked = await vetIndex(store, scope, state, false).catch(() => undefined);
    const treesAreThere = (): Promise<unknown> =>
      store.git(["write-tree"]).then((tree) => store.git(["ls-tree", "-r", "-d", tree.trim()]));
    if (checked?.isWhole && (await treesAreThere().catch(() => undefined)) !== undefined) return { wasDamaged: false };
  }
  startOver();
  // An index that is split, or that belongs to no working repository, cannot be read here.
  try {
    copyProjectIndex(store);
    if (existsSync(store.at("index"))) await vetIndex(store, scope, state, true);
  } catch {
    startOver();
  }
  return { wasDamaged: hasIndex };
}
