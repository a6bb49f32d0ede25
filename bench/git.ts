// Deciding `git grep x` under the starter policy, beside running it, in a repository of small files. Each round
// touches the index, so that git has to be asked. The figures are the rounds' medians. CPU time includes that of git.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadPolicy } from "../src/node/index.js";
import { environmentOf, inScratch, type Scratch } from "./scratch.js";
import { Skipped } from "./skipped.js";
import { median } from "./statistics.js";
import { SETTLING_MS } from "./walk.js";

type Spent = { waitMs: number; cpuMs: number };
type Round = { asked: Spent; kept: Spent; real: Spent };
/** `first` is the first round's `asked`, which the JIT has not seen. */
export type GitGrep = Round & { files: number; first: Spent };

const TRACKED_FILES = [50_000, 200_000] as const;
const FILES_IN_A_FOLDER = 20;

function plant(scratch: Scratch, files: number): void {
  for (let at = 0; at < files / FILES_IN_A_FOLDER; at++) {
    const folder = join(scratch.cwd, `package-${at % 50}`, "src", `module-${at}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < FILES_IN_A_FOLDER; file++) writeFileSync(join(folder, `part-${file}.ts`), "let a = 1;\n");
  }
  for (const args of [["init"], ["add", "."]])
    execFileSync("git", args, { cwd: scratch.cwd, env: environmentOf(scratch), stdio: "ignore" });
  writeFileSync(join(scratch.cwd, ".env"), "");
}

/** Of this process, and of the children that it has waited for. Linux counts the latter in hundredths of a second. */
function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  const fields = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return (user + system) / 1000 + (Number(fields[13]) + Number(fields[14])) * 10;
}

function spent(work: () => void): Spent {
  const [cpu, start] = [cpuMs(), performance.now()];
  work();
  return { waitMs: performance.now() - start, cpuMs: cpuMs() - cpu };
}

async function measureAmong(files: number, scratch: Scratch, full: boolean): Promise<GitGrep> {
  plant(scratch, files);
  const { cwd, home, agentDir } = scratch;
  const policy = loadPolicy({ home, cwd, agentDir });
  function decide(command = "git grep x"): void {
    // Had git not answered, the untracked `.env` would be reached.
    if (policy.decide({ tool: "bash", input: { command } }).action !== "allow")
      throw new Error(`${command} is not allowed`);
  }
  function run(): void {
    if (spawnSync("git", ["grep", "x"], { cwd, env: environmentOf(scratch) }).status !== 1)
      throw new Error("git grep failed");
  }
  decide("git status");
  const rounds: Round[] = [];
  for (let round = 0; round < (full ? 15 : 5); round++) {
    utimesSync(join(cwd, ".git", "index"), new Date(), new Date());
    await sleep(SETTLING_MS);
    rounds.push({ asked: spent(decide), kept: spent(decide), real: spent(run) });
  }
  const middle = (key: keyof Round): Spent => ({
    waitMs: median(rounds.map((round) => round[key].waitMs)),
    cpuMs: median(rounds.map((round) => round[key].cpuMs)),
  });
  return {
    files,
    first: (rounds[0] as Round).asked,
    asked: middle("asked"),
    kept: middle("kept"),
    real: middle("real"),
  };
}

export async function measureGitGrep(full: boolean): Promise<GitGrep[]> {
  if (process.platform !== "linux") throw new Skipped("it reads the CPU time of git from Linux's /proc.");
  if (spawnSync("git", ["--version"]).status !== 0) throw new Skipped("git is not installed.");
  const rows: GitGrep[] = [];
  for (const files of TRACKED_FILES) rows.push(await inScratch((scratch) => measureAmong(files, scratch, full)));
  return rows;
}
