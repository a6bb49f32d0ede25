// An undo moves no branch. This works out the git commands that would, for the user to run.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quoteForShell } from "../basics/shell-quote.js";
import { childOf, statOf, textOf } from "./names.js";
import { sizesOf } from "./repositories.js";
import { type Store, setShallow } from "./store.js";
import type { RefChange, Repository, Snapshot } from "./types.js";

/** `about` is a sentence. None of the commands changes a file of the work tree. */
export type RefSteps = { about: string; commands: string[] };

const word = (text: string): string => (/^[\w./:=+-]+$/.test(text) ? text : quoteForShell(text));

const shortName = (ref: string): string => textOf(ref).replace(/^refs\/(heads\/|tags\/)?/, "");

const hashOf = ({ refs }: RefChange): string => (Object.values(refs)[0]?.length === 64 ? "sha256" : "sha1");

/**
 * Makes a repository to fetch from, which borrows the store's objects. Each has its own, since a history may be shallow.
 * It is made only now that it is known to be needed.
 */
async function fetchStep(store: Store, change: RefChange, kept: string): Promise<string[]> {
  rmSync(kept, { recursive: true, force: true });
  for (const folder of ["objects/info", "refs"]) mkdirSync(join(kept, folder), { recursive: true });
  for (const name of ["HEAD", "config"]) copyFileSync(store.at(name), join(kept, name));
  writeFileSync(join(kept, "objects/info/alternates"), "../../../../objects\n../../../../linked\n");
  setShallow({ at: (name) => join(kept, name) }, change.shallow);
  // `HEAD` needs a name of its own only if no branch brings its commit.
  const lines = Object.entries(change.refs)
    .filter(([ref]) => ref !== "HEAD" || !change.branch)
    .map(([ref, id]) => `update ${ref === "HEAD" ? "refs/recovered/HEAD" : ref} ${id}\n`);
  await store.gitAt(kept, ["update-ref", "--stdin"], lines.join(""));
  const shallow = change.shallow.length > 0 ? ["--update-shallow"] : [];
  const options = ["-q", "--no-tags", "--no-recurse-submodules", "--update-head-ok", ...shallow];
  return ["fetch", ...options, kept, "+refs/*:refs/*"];
}

function headSteps({ branch, refs }: RefChange, now: Repository | undefined, isFetched: boolean): string[][] {
  const id = refs.HEAD;
  if (!id || (now?.branch === branch && now?.refs.HEAD === id)) return [];
  if (!isFetched && now?.branch === branch) return [["reset", "-q", id.slice(0, 12)]];
  const point = branch ? ["symbolic-ref", "HEAD", textOf(branch)] : ["update-ref", "--no-deref", "HEAD", id];
  return [point, ["reset", "-q"]];
}

async function stepsFor(
  store: Store,
  change: RefChange,
  now: Repository | undefined,
  kept: string,
  cwd: string,
): Promise<RefSteps | undefined> {
  const { name, branch, refs } = change;
  const tree = join(store.root, textOf(name));
  const what = name === "" ? "The repository" : `The repository in ${textOf(name)}`;
  const inTree = (steps: string[][]): string[] =>
    steps.map((words) => ["git", ...(tree === cwd ? [] : ["-C", tree]), ...words].map(word).join(" "));
  const ids = Object.values(refs);
  const held = now ? await sizesOf((args, input) => store.gitIn(name, args, input), ids).catch(() => []) : [];
  if (held.length < ids.length || held.includes(undefined)) {
    const fetch = await fetchStep(store, change, kept).catch(() => undefined);
    if (!fetch) return { about: `${what} has lost commits, and the store does not hold them.`, commands: [] };
    const about = `${what} ${now ? "has lost commits" : "is gone"}. These bring back its commits and branches, but not its remotes, hooks or staged changes:`;
    const init = now ? [] : [["init", "-q", ...(hashOf(change) === "sha1" ? [] : ["--object-format=sha256"])]];
    // The `.git` file of a submodule or a worktree now leads nowhere, and git would stop at it.
    const isDangling = !now && statOf(store.root, childOf(name, ".git"))?.isFile();
    const clear = isDangling ? [`rm ${word(join(tree, ".git"))}`] : [];
    return { about, commands: [...clear, ...inTree([...init, fetch, ...headSteps(change, now, true)])] };
  }

  const isHeads = (ref: string): boolean => ref === "HEAD" || (ref === branch && branch === now?.branch);
  const moved = Object.entries(refs).filter(([ref, id]) => !isHeads(ref) && now?.refs[ref] !== id);
  const setting = moved.map(([ref, id]) =>
    ref === "refs/stash" ? ["stash", "store", id.slice(0, 12)] : ["update-ref", textOf(ref), id.slice(0, 12)],
  );
  const head = headSteps(change, now, false);
  const facts = [
    ...(head.length > 0 ? [`HEAD was at ${refs.HEAD?.slice(0, 7)}${branch ? ` on ${shortName(branch)}` : ""}`] : []),
    ...moved.map(([ref, id]) => `${shortName(ref)} was at ${id.slice(0, 7)}`),
  ];
  const about = `Undo moves no branch. ${name === "" ? "" : `In ${textOf(name)}, `}${facts.slice(0, 3).join(", ")}. To go back:`;
  return facts.length > 0 ? { about, commands: inTree([...setting, ...head]) } : undefined;
}

/** Call it under the store's lock. The store keeps the refs for as long as the entry `number`. */
export async function refSteps(
  store: Store,
  changes: readonly RefChange[],
  now: Snapshot,
  number: number,
  cwd: string,
): Promise<RefSteps[]> {
  const all: (RefSteps | undefined)[] = [];
  for (const [at, change] of changes.entries())
    all.push(
      await stepsFor(store, change, now.repositories.get(change.name), store.at("kept", `${number}/${at}`), cwd),
    );
  return all.filter((steps) => steps !== undefined);
}
