// The library does not offer snapshots, so this section alone is bundled from the source.
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { openUndo } from "../../src/undo/undo.js";
import { environmentOf, inScratch, plantTree, type Scratch } from "../harness/scratch.js";
import { atMost, type Ratios, type Section, Skipped } from "../harness/section.js";
import { median, millisecondsOf } from "../harness/statistics.js";

const [SIZES, ROUNDS] = [[2000, 50_000], 7];

/** Git and we both take a second look at files that are newer than this. */
const SETTLE_MS = 2500;

type Times = { label: string; statusMs: number; firstMs: number; nextMs: number; share: number };

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** `du` counts a file with several names once, for the first folder that has it. */
function addedShare(project: string, store: string): number {
  const [own = 0, added = 0] = execFileSync("du", ["-sk", project, store], { encoding: "utf8" })
    .split("\n")
    .map((line) => Number.parseInt(line, 10));
  return added / own;
}

async function timeAmong(scratch: Scratch, files: number, rounds: number): Promise<Times> {
  const { cwd, home, agentDir } = scratch;
  const git = (...args: string[]): string =>
    execFileSync("git", args, { cwd, env: environmentOf(scratch), encoding: "utf8", maxBuffer: 2 ** 28 });
  plantTree(cwd, files);
  git("init", "-q");
  // Files that are all the same would be one object.
  const names = git("ls-files", "--others").trim().split("\n");
  for (const name of names) writeFileSync(join(cwd, name), `// ${name}\n${readFileSync(join(cwd, name))}`);
  await sleep(rounds > 1 ? SETTLE_MS : 0);
  git("add", ".");
  git("-c", "user.name=u", "-c", "user.email=u@example.com", "-c", "gc.auto=0", "commit", "-qm", "first");
  git("gc", "-q");

  const policy = compilePolicy([], thisMachine({ cwd, home, agentDir }));
  const stores = policy.files.undo;
  const [status, first, next]: [number[], number[], number[]] = [[], [], []];
  let share = 0;
  for (let round = 0; round < rounds; round++) {
    rmSync(stores, { recursive: true, force: true });
    const undo = openUndo({ root: cwd, stores });
    const trees = new Set<string>();
    const snapshot = async (): Promise<unknown> => trees.add((await undo.snapshot(policy)).tree);
    first.push(await timed(snapshot));
    share = addedShare(cwd, stores);
    appendFileSync(join(cwd, names[round] as string), "a++;\n");
    next.push(await timed(snapshot));
    status.push(millisecondsOf(() => git("status", "--porcelain")));
    if (trees.size !== 2) throw new Error("the snapshot missed the change");
    git("checkout", "-q", "--", names[round] as string);
  }
  const label = `${files.toLocaleString("en")} files`;
  return { label, statusMs: median(status), firstMs: median(first), nextMs: median(next), share };
}

export const undo: Section = {
  name: "undo",
  method: "Snapshots of a packed repository of small files under the starter policy, in a warm process",
  async measure(quick) {
    if (["git", "du"].some((name) => spawnSync(name, ["--version"]).error)) throw new Skipped("it needs git and du.");
    const all: Times[] = [];
    for (const files of quick ? [80] : SIZES)
      all.push(await inScratch((scratch) => timeAmong(scratch, files, quick ? 1 : ROUNDS)));
    const ratios = (of: (times: Times) => number): Ratios =>
      Object.fromEntries(all.map((each) => [each.label, of(each)]));
    return {
      figures: all.flatMap(({ label, statusMs: ms, firstMs, nextMs }) => [
        { what: `A snapshot after one change, ${label}`, ownMs: nextMs, peer: { name: "`git status`", ms } },
        { what: `The first snapshot, ${label}`, ownMs: firstMs, peer: { name: "`git status`", ms } },
      ]),
      targets: [
        atMost(
          "A snapshot less 15 ms, relative to `git status`",
          2,
          ratios((each) => (each.nextMs - 15) / each.statusMs),
        ),
        atMost(
          "The first less 50 ms, relative to `git status`",
          5,
          ratios((each) => (each.firstMs - 50) / each.statusMs),
        ),
        atMost(
          "A new store's size, relative to the repository",
          0.05,
          ratios(({ share }) => share),
        ),
      ],
    };
  },
};
