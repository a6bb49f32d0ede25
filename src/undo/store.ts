// One project's store: a git directory of our own, whose work tree is the project. Its JSON files have
// `"version": 1`, and hold a file's name with one character for each byte.
//
//   undo.json           The project's path, and the kind of hash.
//   entries/N.json      One number of the list: its calls, each changed name before and after, and the refs that moved.
//   open/               The snapshot before each call that is running, so that a call is listed even if Pi is killed.
//   objects/            The contents that git did not hold.
//   linked/             Hard links to the project's own objects. On another disk they are copies, if the history fits in
//                       a quarter of `maxStoreMB`. Otherwise commits are not kept.
//   kept/               Small git directories from which the printed commands fetch lost commits.
//   index, state.json   The latest snapshot. They are rebuilt when they are missing or damaged.
//   ../awaited/         For each call of another agent's that has not reported back: its masked text, the files that it
//                       names, and its store.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf } from "../basics/errors.js";
import { type StartGit, startingGit } from "../node/git/run.js";
import { withLock } from "../node/lock.js";
import { replaceFile } from "../node/write-file.js";
import { pathOf } from "./names.js";
import type { Name } from "./types.js";

const VERSION = 1;

/** What is settled when a store is made. `modes` are those that most files have, without and with the executable bit. */
export type Manifest = { root: string; hash: "sha1" | "sha256"; modes: [number, number] };

export type Store = {
  /** The project's real path. */
  root: string;
  folder: string;
  at(...parts: string[]): string;
  /** Runs git on the store, with no settings but its own. */
  git: (args: readonly string[], input?: string) => Promise<string>;
  /** The same, on a git directory within the store. */
  gitAt: (directory: string, args: readonly string[], input?: string) => Promise<string>;
  /** Runs git in one of the project's repositories, which it must only read. */
  gitIn: (repository: Name, args: readonly string[], input?: string) => Promise<string>;
  /** Runs `work` while no other session changes the store. `confirm` throws if one has taken over. */
  locked<Result>(work: (confirm: () => void) => Promise<Result>): Promise<Result>;
};

export function storeFolderOf(stores: string, root: string): string {
  const hash = createHash("sha256").update(root).digest("hex").slice(0, 16);
  return join(
    stores,
    `${basename(root)
      .replace(/[^\w.-]/g, "_")
      .slice(0, 40)}-${hash}`,
  );
}

export class NewerStore extends Error {}

/** Undefined if the file is absent or damaged. Throws if a later release wrote it. */
export function readRecord<Record>(path: string): Record | undefined {
  let record: { version?: unknown } | null;
  try {
    record = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    if (error instanceof SyntaxError || codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
  if (Number(record?.version) > VERSION) throw new NewerStore(`a newer pi-permit wrote ${path}, so upgrade this one`);
  return record?.version === VERSION ? (record as Record) : undefined;
}

export const writeRecord = (path: string, record: object): void =>
  replaceFile(path, JSON.stringify({ version: VERSION, ...record }), { mode: 0o600, flush: false });

export function readManifest(folder: string): Manifest | undefined {
  const manifest = readRecord<Manifest>(join(folder, "undo.json"));
  const hasModes = Array.isArray(manifest?.modes) && [0, 1].every((at) => Number.isInteger(manifest.modes[at]));
  return hasModes && ["sha1", "sha256"].includes(manifest.hash) ? manifest : undefined;
}

/** Tells git at which commits the history ends. */
export const setShallow = ({ at }: Pick<Store, "at">, ids: readonly string[]): void =>
  ids.length > 0 ? writeFileSync(at("shallow"), `${ids.join("\n")}\n`) : rmSync(at("shallow"), { force: true });

/** Git's own guards on names are for checking files out, which we never ask of it. */
const configOf = ({ hash }: Manifest): string => `[core]
repositoryformatversion = ${hash === "sha1" ? 0 : 1}
filemode = ${process.platform !== "win32"}
symlinks = true
ignorecase = false
precomposeunicode = false
protectNTFS = false
protectHFS = false
longpaths = true
autocrlf = false
compression = 1
untrackedCache = false
splitIndex = false
logAllRefUpdates = false
[index]
skipHash = true
${hash === "sha1" ? "" : `[extensions]\nobjectformat = ${hash}\n`}`;

/** Writes all of the store that never changes, so it also mends a damaged one. */
export function layOut(store: Store, manifest: Manifest): void {
  for (const folder of ["objects/info", "objects/pack", "linked/pack", "refs", "info", "entries", "open"])
    mkdirSync(store.at(folder), { recursive: true });
  const files = {
    HEAD: "ref: refs/heads/none\n",
    config: configOf(manifest),
    // This outranks every `.gitattributes`, so the bytes are stored as they are and no filter runs.
    "info/attributes": "* -text -filter -ident -working-tree-encoding\n",
    "objects/info/alternates": "../linked\n",
  };
  for (const [name, text] of Object.entries(files)) replaceFile(store.at(name), text, { flush: false });
  setShallow(store, []);
  writeRecord(store.at("undo.json"), manifest);
}

/** Touches nothing until it is used. `signal` ends the git that is running. */
export function openStore(stores: string, root: string, signal?: AbortSignal): Store {
  const folder = storeFolderOf(stores, root);
  const start: StartGit = startingGit(root);
  const own = { GIT_DIR: folder, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null", GIT_ATTR_NOSYSTEM: "1" };
  let queue: Promise<unknown> = Promise.resolve();

  function makeFolder(): void {
    if (existsSync(folder)) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Many keep the agent's folder in a repository of their own.
    writeFileSync(join(stores, ".gitignore"), "*\n");
  }

  return {
    root,
    folder,
    at: (...parts) => join(folder, ...parts),
    git(args, input) {
      // What was removed with the whole project can still be read.
      const tree = existsSync(root) ? root : folder;
      return start(tree, args, { input, signal, env: { ...own, GIT_WORK_TREE: tree } });
    },
    gitAt: (directory, args, input) => start(directory, args, { input, signal, env: { ...own, GIT_DIR: directory } }),
    gitIn(repository, args, input) {
      const tree = pathOf(root, repository).toString().replace(/\/$/, "");
      // Git would pass over a damaged `.git`, and answer for a repository further up.
      return start(tree, args, { input, signal, env: { GIT_CEILING_DIRECTORIES: dirname(tree) } });
    },
    locked(work) {
      const result = queue.then(() => {
        makeFolder();
        return withLock(join(folder, "store"), work);
      });
      queue = result.catch(() => {});
      return result;
    },
  };
}
