// Takes a snapshot. Git compares the project with the store's index, and we look only at what it reports.
import { existsSync, readFileSync, type Stats } from "node:fs";
import { findCopies } from "./copies.js";
import {
  childOf,
  eachWithPauses,
  foldersAbove,
  joinRecords,
  lastPartOf,
  modeOf,
  parentOf,
  pathOf,
  splitRecords,
  stampOf,
  statOf,
} from "./names.js";
import { BLOCK, bytesOf, canBeStored, findNewcomers, unsaved, whyLeftOut } from "./newcomers.js";
import { removeDamaged } from "./objects.js";
import { forget, prepareStore, rebuild } from "./rebuild.js";
import { linkObjects, readRepository } from "./repositories.js";
import { findRespelt } from "./respelt.js";
import type { Scope } from "./scope.js";
import { noteFile, readState, type State, TICK_MS, writeState } from "./state.js";
import { NewerStore, type Store } from "./store.js";
import type { Item, Name, Repository } from "./types.js";

/** What is left out for its size or as build output is looked at again this often. */
export const RECHECK_MS = 3600 * 1000;

/** More than this in folders that the store already knows would make every snapshot slow. */
const MOST_NEWCOMERS = 100_000;

/** A `.git` file names one folder. */
const LONGEST_GITFILE = 4096;

const isFolder = ({ others }: State, name: Name): boolean => name === "" || others.get(name)?.kind === "folder";

/** Puts the known folders that are still there into `state`. Gives those in which a `.git` may have come or gone. */
async function checkFolders({ root }: Store, state: State, before: State): Promise<Name[]> {
  const touched: Name[] = [""];
  await eachWithPauses(before.others, ([name, { kind }]) => {
    const stats = kind === "folder" && isFolder(state, parentOf(name)) ? statOf(root, name) : undefined;
    if (lastPartOf(name) === ".git") touched.push(parentOf(name));
    if (!stats?.isDirectory()) return;
    state.others.set(name, { kind: "folder", mode: modeOf(stats) });
    if (stats.ctimeMs > before.taken - TICK_MS) touched.push(name);
  });
  return touched;
}

/** Notes the repository in each of these folders that has one, and links its new commits. */
async function checkRepositories(
  store: Store,
  scope: Scope,
  state: State,
  before: State,
  folders: Name[],
): Promise<void> {
  const moved: Repository[] = [];
  for (const name of new Set(folders)) {
    const dotGit = childOf(name, ".git");
    const stats = isFolder(state, name) && !state.others.has(dotGit) ? statOf(store.root, dotGit) : undefined;
    if (!stats) continue;
    const isGitfile = stats.isFile() && stats.size <= LONGEST_GITFILE;
    const text = isGitfile ? readFileSync(pathOf(store.root, dotGit), "latin1") : undefined;
    state.others.set(
      dotGit,
      text === undefined ? unsaved("repository") : { kind: "gitfile", text, mode: modeOf(stats) },
    );
    const known = before.repositories.get(name);
    const repository = await readRepository(store, name, known);
    if (!repository) continue;
    state.repositories.set(name, repository);
    if (JSON.stringify(repository.refs) !== JSON.stringify(known?.refs)) moved.push(repository);
  }
  if (moved.length === 0) return;
  const objects = moved.flatMap((repository) => repository.objects);
  await linkObjects(store, objects, 2 * scope.mostNewBytes);
}

/** The index's files that may have changed: as they are now, or those that must leave it. */
async function checkFiles(
  store: Store,
  scope: Scope,
  state: State,
  reported: readonly Name[],
  respelt: ReadonlySet<Name>,
): Promise<Record<"stored" | "gone" | "folders", Name[]>> {
  const [stored, gone, folders]: [Name[], Name[], Name[]] = [[], [], []];
  function check(name: Name, stats: Stats | undefined): void {
    const why = stats && canBeStored(stats) ? whyLeftOut(store, scope, name, stats) : undefined;
    if (stats && canBeStored(stats) && !why) {
      noteFile(state, name, stats);
      state.added += bytesOf(stats);
      stored.push(name);
      return;
    }
    gone.push(name);
    state.modes.delete(name);
    state.recent.delete(name);
    if (why) state.others.set(name, unsaved(why, stats));
    if (stats?.isDirectory()) folders.push(name);
  }
  // A link in a folder's place must not be followed.
  const look = (name: Name): Stats | undefined =>
    isFolder(state, parentOf(name)) && !respelt.has(name) ? statOf(store.root, name) : undefined;

  const isReported = new Set([...reported, ...respelt]);
  await eachWithPauses([...state.recent], ([name, stamp]) => {
    if (isReported.has(name)) return;
    const stats = look(name);
    if (stats && stampOf(stats) === stamp) return noteFile(state, name, stats);
    // Git sees no change, so it reads the file again only once it has forgotten it.
    gone.push(name);
    check(name, stats);
  });
  await eachWithPauses(isReported, (name) => check(name, look(name)));
  return { stored, gone, folders };
}

/** `earlier` is what the last snapshot left out, which a state that was rebuilt does not know. */
async function update(store: Store, scope: Scope, before: State, earlier = before.others): Promise<State> {
  const state: State = { ...before, taken: Date.now(), others: new Map(), repositories: new Map() };
  const isThere = existsSync(store.root);
  const asked = Promise.all([
    store.git(isThere ? ["diff-files", "--name-only", "-z"] : ["ls-files", "-z"]).then(splitRecords),
    isThere ? store.git(["ls-files", "--others", "--directory", "-z"]).then(splitRecords) : [],
  ]);
  const checked = checkFolders(store, state, before).then((folders) =>
    checkRepositories(store, scope, state, before, folders),
  );
  await Promise.allSettled([asked, checked]);
  const [[reported, unknown]] = await Promise.all([asked, checked]);
  if (unknown.length > MOST_NEWCOMERS)
    throw new Error(`the project has ${unknown.length} new files, which is too many`);
  const untracked = unknown.map((name) => name.replace(/\/$/, ""));
  const fresh = untracked.filter((name) => !before.others.has(name));
  const respelt = await findRespelt(store, fresh, state.others.keys());
  for (const name of respelt) for (const notes of [state.others, state.repositories]) notes.delete(name);
  const { stored, gone, folders } = await checkFiles(store, scope, state, reported, respelt);

  const mayIgnoreOthers =
    [...reported, ...unknown].some((name) => lastPartOf(name) === ".gitignore" && !before.others.has(name)) ||
    [...state.repositories].some(([name, repository]) => before.repositories.get(name) !== repository);
  function known(name: Name): Item | undefined {
    const item = before.others.get(name);
    const stands = item?.kind === "unsaved" && (item.why === "heavy" || (item.why === "remade" && !mayIgnoreOthers));
    return stands && (item.stamp === undefined) === statOf(store.root, name)?.isDirectory() ? item : undefined;
  }
  const newcomers = new Set([...untracked, ...folders]);
  const found = await findNewcomers(store, scope, newcomers, known);
  for (const [name, item] of found.others) state.others.set(name, item);
  // A folder that was known may now be left out whole.
  for (const name of state.others.keys()) if (!isFolder(state, parentOf(name))) state.others.delete(name);
  const copies = await findCopies(store, found.files, state.others, earlier);
  for (const [name, stats] of found.files) {
    if (copies.has(name)) {
      state.others.set(name, { kind: "unsaved", why: "denied", stamp: stampOf(stats), isCopy: true });
      continue;
    }
    noteFile(state, name, stats);
    stored.push(name);
  }
  state.added += found.bytes;
  const newFolders = found.others.flatMap(([name, { kind }]) => (kind === "folder" ? [name] : []));
  await checkRepositories(store, scope, state, before, newFolders);

  // Each folder above a change gets a new tree, and the list an entry.
  const changed = [...stored, ...gone];
  if (changed.length > 0) state.added += BLOCK * (new Set(changed.flatMap(foldersAbove)).size + 2);

  await forget(store, gone);
  if (stored.length > 0)
    await store.git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], joinRecords(stored));
  if (stored.length + gone.length > 0 || state.tree === "") state.tree = (await store.git(["write-tree"])).trim();
  return state;
}

export type Taken = { state: State; wasDamaged: boolean };

async function takeAfresh(store: Store, scope: Scope, old: State | undefined): Promise<Taken> {
  const { modes: usualModes } = prepareStore(store);
  const now = Date.now();
  const state: State = {
    ...{ tree: "", modes: new Map(), others: new Map(), repositories: new Map(), recent: new Map() },
    ...{ usualModes, scope: scope.key, taken: now, rebuilt: now, pruned: old?.pruned ?? now, added: old?.added ?? 0 },
  };
  const hadDamaged = await removeDamaged(store, statOf(store.folder, "state.json")?.mtimeMs ?? 0);
  // The project's objects must be there before its index is of any use.
  const repository = statOf(store.root, ".git") && (await readRepository(store, ""));
  if (repository) await linkObjects(store, repository.objects, 2 * scope.mostNewBytes);
  if (repository) state.repositories.set("", repository);
  const wasDamaged = (await rebuild(store, scope, state)).wasDamaged || hadDamaged;
  // With no time of an earlier snapshot, every folder is searched for a repository.
  return { state: await update(store, scope, { ...state, taken: 0 }, old?.others), wasDamaged };
}

/** Call it under the store's lock. With `isThorough`, it first makes sure that the store still holds what it should. */
export async function takeSnapshot(store: Store, scope: Scope, isThorough: boolean): Promise<Taken> {
  const { state: old, isSealed } = readState(store) ?? {};
  const isFresh = isSealed && old?.scope === scope.key && Math.abs(Date.now() - old.rebuilt) < RECHECK_MS;
  const afresh = (error?: unknown): Promise<Taken> =>
    error instanceof NewerStore ? Promise.reject(error) : takeAfresh(store, scope, old);
  // A second try also gets past a file that changed while git read it.
  const taken = await (old && isFresh && !isThorough
    ? update(store, scope, old).then((state) => ({ state, wasDamaged: false }))
    : afresh()
  ).catch(afresh);
  writeState(store, taken.state);
  return taken;
}
