// The CPU time, user and system, of finding the denied files among 100,000: ours with the starter policy, and that of
// `fd -HI` with the same names. Each round moves the tree, so that no listing is kept from the round before.
// The figures are the rounds' medians. The first round also pays for the JIT's threads, and is given apart.
import { spawnSync } from "node:child_process";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadPolicy } from "../src/node/index.js";
import { inScratch } from "./scratch.js";
import { Skipped } from "./skipped.js";
import { median } from "./statistics.js";

type Round = { ownMs: number; againMs: number; fdMs: number };
export type Walk = Round & { coldMs: number };

/** The listing of a directory that changed within the last two seconds is not kept. */
export const SETTLING_MS = 2100;

/** One repeat is short enough for a single garbage collection to double it, so the mean of several is taken. */
const REPEATS = 4;

const [PACKAGES, FOLDERS, FILES] = [50, 100, 20];

export function plantTree(root: string): void {
  for (let at = 0; at < PACKAGES * FOLDERS; at++) {
    const folder = join(root, `package-${at % PACKAGES}`, "src", `module-${at}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < FILES; file++)
      writeFileSync(join(folder, at % 500 === 0 && file === 0 ? ".env" : `part-${file}.ts`), "");
  }
}

function cpuMs(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function runFd(fd: string, cwd: string): { ms: number; found: number } {
  const script = `TIMEFORMAT='%U %S'; time ${fd} -HI '\\.(env|pem|key)$'`;
  const { stdout, stderr } = spawnSync("bash", ["-c", script], { cwd, encoding: "utf8" });
  const [user = 0, system = 0] = stderr.split(" ").map(Number);
  return { ms: (user + system) * 1000, found: stdout.trim().split("\n").length };
}

export async function measureWalk(full: boolean): Promise<Walk> {
  const fd = ["fd", "fdfind"].find((name) => spawnSync(name, ["--version"]).status === 0);
  if (!fd) throw new Skipped("fd is not installed.");
  return inScratch(async ({ home }) => {
    plantTree(join(home, "0"));
    const rounds: Round[] = [];
    for (let round = 1; round <= (full ? 21 : 7); round++) {
      const cwd = join(home, String(round));
      renameSync(join(home, String(round - 1)), cwd);
      await sleep(SETTLING_MS);
      const policy = loadPolicy({ home, cwd, agentDir: join(home, "agent") });
      const theirs = runFd(fd, cwd);
      const walk = (): void => {
        const { checks } = policy.decide({ tool: "bash", input: { command: "cp -r . ../copy" } });
        if (checks.filter(({ action }) => action === "deny").length !== theirs.found)
          throw new Error("The walk and fd found different files");
      };
      const repeat = (): void => {
        for (let again = 0; again < REPEATS; again++) walk();
      };
      rounds.push({ ownMs: cpuMs(walk), againMs: cpuMs(repeat) / REPEATS, fdMs: theirs.ms });
    }
    const middle = (key: keyof Round): number => median(rounds.map((round) => round[key]));
    const coldMs = rounds[0]?.ownMs ?? Number.NaN;
    return { ownMs: middle("ownMs"), againMs: middle("againMs"), fdMs: middle("fdMs"), coldMs };
  });
}
