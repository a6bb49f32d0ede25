// An undo moves no branch. This works out the git commands that would, for the user to run.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { quoteForShell } from "../basics/shell-quote.js";
import { textOf } from "./names.js";
import { sizesOf } from "./repositories.js";
import type { Store } from "./store.js";
import type { RefChange, Repository, Snapshot } from "./types.js";

/** `about` is a sentence. None of the commands changes a file of the work tree. */
export type RefSteps = { about: string; commands: string[] };

const word = (text: string): string => (/^[\w./:=+-]+$/.test(text) ? text : quoteForShell(text));

const shortName = (ref: string): string => textOf(ref).replace(/^refs\/(heads\/|tags\/)?/, "");

/** What brings the store's refs in. They are made here, since only now is it known that they are needed. */
async function fetchStep(store: Store, change: RefChange, kept: string): Promise<string[]> {
  // `HEAD` needs a name of its own only if no branch brings its commit.
  const lines = Object.entries(change.refs)
    .filter(([ref]) => ref !== "HEAD" || !change.branch)
    .map(([ref, id]) => `update ${kept}/${ref === "HEAD" ? "recovered/HEAD" : ref.slice("refs/".length)} ${id}\n`);
  writeFileSync(store.at("shallow"), change.shallow.map((id) => `${id}\n`).join(""));
  await store.git(["update-ref", "--stdin"], lines.join(""));
  const shallow = change.shallow.length > 0 ? ["--update-shallow"] : [];
  return ["fetch", "-q", "--no-tags", "--update-head-ok", ...shallow, store.folder, `+${kept}/*:refs/*`];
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
    return { about, commands: inTree([...(now ? [] : [["init", "-q"]]), fetch, ...headSteps(change, now, true)]) };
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
    all.push(await stepsFor(store, change, now.repositories.get(change.name), `refs/kept/${number}/${at}`, cwd));
  return all.filter((steps) => steps !== undefined);
}
