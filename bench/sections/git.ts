import { execFileSync, spawnSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { importNodeLibrary } from "../harness/modules.js";
import { environmentOf, inScratch, plantTree, type Scratch, write } from "../harness/scratch.js";
import { atMost, type Section, Skipped } from "../harness/section.js";
import { median, millisecondsOf } from "../harness/statistics.js";

const [FILES, ROUNDS] = [50_000, 7];

async function timeAmong(scratch: Scratch, files: number, rounds: number): Promise<{ ownMs: number; realMs: number }> {
  const { cwd, home, agentDir } = scratch;
  const options = { cwd, env: environmentOf(scratch), stdio: "ignore" } as const;
  plantTree(cwd, files);
  for (const args of [["init"], ["add", "."]]) execFileSync("git", args, options);
  write(join(cwd, ".env"), "");
  const policy = (await importNodeLibrary()).loadPolicy({ home, cwd, agentDir });
  function decide(command = "git grep x"): void {
    // Had git not answered, the untracked `.env` would be reached.
    if (policy.decide({ tool: "bash", input: { command } }).action !== "allow")
      throw new Error(`${command} is not allowed`);
  }
  function run(): void {
    if (spawnSync("git", ["grep", "x"], options).status !== 1) throw new Error("git grep failed");
  }
  decide("git status");
  const [own, real]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    utimesSync(join(cwd, ".git", "index"), new Date(), new Date());
    own.push(millisecondsOf(decide));
    real.push(millisecondsOf(run));
  }
  return { ownMs: median(own), realMs: median(real) };
}

export const git: Section = {
  name: "git",
  method: "Deciding `git grep x` under the starter policy, each time after a change to git's index",
  async measure(quick) {
    if (spawnSync("git", ["--version"]).status !== 0) throw new Skipped("git is not installed.");
    const [files, rounds] = quick ? [80, 1] : [FILES, ROUNDS];
    const quarter = await inScratch((scratch) => timeAmong(scratch, files / 4, rounds));
    const { ownMs, realMs } = await inScratch((scratch) => timeAmong(scratch, files, rounds));
    return {
      figures: [{ what: "Deciding `git grep x`, 50,000 files", ownMs, peer: { name: "running it", ms: realMs } }],
      targets: [
        atMost("Deciding `git grep x`, relative to running it", 1, { "50,000 files": ownMs / realMs }),
        // Linear growth is fourfold, and quadratic sixteenfold.
        atMost("The same, relative to a quarter of the files", 6, { "50,000 files": ownMs / quarter.ownMs }),
      ],
    };
  },
};
