// The project's repositories: where their refs stand, and hard links to their objects. The links keep the commits if
// `.git` is removed, and spare a snapshot from copying what git already holds.
import {
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { codeOf } from "../basics/errors.js";
import { childOf, eachWithPauses, listFolder, pathOf, stampOf, statOf } from "./names.js";
import { readManifest, type Store } from "./store.js";
import type { Name, Repository } from "./types.js";

function linesOf(path: string): string[] {
  try {
    return readFileSync(path, "utf8").split(/\r?\n/).filter(Boolean);
  } catch {
    return [];
  }
}

/** A worktree has a git directory of its own, and shares the `common` one. */
export function gitDirectoriesOf(root: string, name: Name): { own: string; common: string } {
  const dotGit = pathOf(root, childOf(name, ".git")).toString();
  const [pointer] = linesOf(dotGit);
  const own = pointer ? resolve(dirname(dotGit), pointer.replace(/^gitdir: /, "")) : dotGit;
  return { own, common: resolve(own, linesOf(join(own, "commondir"))[0] ?? ".") };
}

export const usesSha256 = (common: string): boolean =>
  linesOf(join(common, "config")).some((line) => /^\s*objectformat\s*=\s*sha256/i.test(line));

/** Git changes a ref by renaming a file, so the folder that holds it changes too. */
function stampOfFolders(folder: string): string {
  const stats = statOf(folder, ".");
  if (!stats?.isDirectory()) return "";
  const below = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return stats.ctimeMs + below.map(({ name }) => `(${stampOfFolders(join(folder, name))})`).join("");
}

async function readRefs(store: Store, name: Name): Promise<Pick<Repository, "branch" | "refs">> {
  const format = "--format=%(HEAD)\t%(objectname)\t%(refname)\t%(symref)";
  const refs: Repository["refs"] = {};
  let branch: string | undefined;
  for (const line of (await store.gitIn(name, ["for-each-ref", format])).split("\n")) {
    const [mark, id, ref, target] = line.split("\t");
    if (!id || !ref || target) continue;
    refs[ref] = id;
    if (mark === "*") [branch, refs.HEAD] = [ref, id];
  }
  const detached = branch ? "" : await store.gitIn(name, ["rev-parse", "--verify", "HEAD"]).catch(() => "");
  if (detached) refs.HEAD = detached.trim();
  return { branch, refs };
}

/** Undefined if git finds no repository there. It is asked only if `known` is out of date. */
export async function readRepository(store: Store, name: Name, known?: Repository): Promise<Repository | undefined> {
  try {
    const { own, common } = gitDirectoriesOf(store.root, name);
    const folders = [stampOf(statOf(own, ".")), stampOf(statOf(common, ".")), stampOfFolders(join(common, "refs"))];
    const stamp = [...folders, stampOf(statOf(own, "HEAD")), stampOfFolders(join(common, "reftable"))].join();
    if (known?.stamp === stamp) return known;
    const objects = join(common, "objects");
    const borrowed = linesOf(join(objects, "info/alternates")).map((path) => resolve(objects, path));
    const shallow = linesOf(join(common, "shallow"));
    return { ...(await readRefs(store, name)), shallow, objects: [objects, ...borrowed], stamp };
  } catch {
    return undefined;
  }
}

const FAN_OUT = /^[0-9a-f]{2}$/;

/** The loose objects and the packs in a folder of objects. A pack comes before its index, which is what git looks for. */
export function objectFiles(folder: string): string[] {
  const loose = listFolder(folder)
    .filter((name) => FAN_OUT.test(name))
    .flatMap((start) => listFolder(join(folder, start)).map((rest) => `${start}/${rest}`))
    .filter((name) => /^[0-9a-f/]+$/.test(name));
  const packs = listFolder(join(folder, "pack")).flatMap((name) => /^([^.].*)\.idx$/.exec(name)?.[1] ?? []);
  return [...loose, ...packs.flatMap((pack) => [`pack/${pack}.pack`, `pack/${pack}.idx`])];
}

/** Another disk takes no hard link. There the history is copied, if all of it fits in `mostCopied` bytes. */
export async function linkObjects(store: Store, folders: readonly string[], mostCopied: number): Promise<void> {
  const known = new Set(objectFiles(store.at("linked")));
  const isSha256 = readManifest(store.folder)?.hash === "sha256";
  for (const folder of new Set(folders)) {
    // One git directory cannot hold objects that are named by two kinds of hash.
    if (usesSha256(dirname(folder)) !== isSha256) continue;
    const names = objectFiles(folder);
    const unlinked: string[] = [];
    const fresh = names.filter((name) => !known.has(name));
    for (const start of new Set(fresh.map(dirname))) mkdirSync(store.at("linked", start), { recursive: true });
    await eachWithPauses(fresh, (name) => {
      try {
        linkSync(join(folder, name), store.at("linked", name));
      } catch (error) {
        if (!["ENOENT", "EEXIST"].includes(codeOf(error))) unlinked.push(name);
      }
    });
    const sizeOf = (name: string): number => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
    if (unlinked.length === 0 || names.reduce((sum, name) => sum + sizeOf(name), 0) > mostCopied) continue;
    await eachWithPauses(unlinked, (name) => {
      // Git may have packed it meanwhile.
      if (!existsSync(join(folder, name))) return;
      copyFileSync(join(folder, name), store.at("linked/tmp_copy"), constants.COPYFILE_FICLONE);
      renameSync(store.at("linked/tmp_copy"), store.at("linked", name));
    });
  }
}

/** The ids among these that a run of `cat-file --batch-check` finds, with their sizes. */
export async function sizesOf(
  git: (args: readonly string[], input: string) => Promise<string>,
  ids: readonly string[],
): Promise<(number | undefined)[]> {
  if (ids.length === 0) return [];
  const output = await git(["cat-file", "--batch-check=%(objectsize)", "--buffer"], `${ids.join("\n")}\n`);
  return output.split("\n", ids.length).map((line) => (line.includes(" ") ? undefined : Number(line)));
}
