// The `tool_call` hook inside a real Pi, beside the incumbent's. A scripted model on the loopback interface makes one
// call a turn, and Pi runs it, so the hook meets cold caches and code that the JIT has not seen, as it does for a user.
// The figure is the median of a new process's first 60 calls, and then the median over the processes, which take turns.
import { execFile } from "node:child_process";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { toTurns } from "../test/support/script.js";
import { startModel } from "../test/support/scripted-model.js";
import { CALLS, type Call, configOf, plantSources, sourceFile } from "./calls.js";
import { INCUMBENT_DIR } from "./incumbent.js";
import { findPi, readSpans, withStopwatch } from "./pi.js";
import { environmentOf, inScratch, type Scratch, write } from "./scratch.js";
import { median } from "./statistics.js";

export type HookInPi = { rules: number; ownMs: number; firstMs: number; incumbentMs: number; incumbentFirstMs: number };

export const CALLS_IN_PI = 60;

/** The milliseconds that the extension spent on each call that it let through. */
export async function timeInPi(scratch: Scratch, extension: string, calls: Call[]): Promise<number[]> {
  const { node, cli } = findPi();
  const model = await startModel(toTurns(calls));
  try {
    const provider = { baseUrl: model.url, api: "openai-completions", apiKey: "none", models: [{ id: "scripted" }] };
    write(join(scratch.agentDir, "models.json"), JSON.stringify({ providers: { scripted: provider } }));
    const args = [
      cli,
      "--no-session",
      "--model",
      "scripted/scripted",
      ...withStopwatch(scratch, extension),
      "-p",
      "Go",
    ];
    const run = promisify(execFile)(node, args, { cwd: scratch.cwd, env: environmentOf(scratch), timeout: 300_000 });
    run.child.stdin?.end();
    return readSpans((await run).stderr).tool_call;
  } finally {
    model.close();
  }
}

const typical = (sessions: number[][]): number => median(sessions.map(median));
const first = (sessions: number[][]): number => median(sessions.flatMap((times) => times.slice(0, 1)));

export function measureHookInPi(full: boolean): Promise<HookInPi[]> {
  const chains = Array.from({ length: CALLS_IN_PI }, (_, n) => CALLS.chain(sourceFile(n), n));
  return inScratch(async (scratch) => {
    async function time(extension: string): Promise<number[]> {
      // The last call shows that the rules were in force.
      const times = await timeInPi(scratch, extension, [...chains, CALLS.chain("src/.env", 0)]);
      if (times.length !== chains.length)
        throw new Error(`${extension} let ${times.length} calls through, and not ${chains.length}`);
      return times;
    }

    plantSources(scratch.cwd, CALLS_IN_PI);
    const results: HookInPi[] = [];
    for (const rules of [30, 10_000]) {
      write(scratch.config, configOf(rules));
      const [own, theirs]: [number[][], number[][]] = [[], []];
      for (let round = 0; round < (full ? 7 : 3); round++) {
        own.push(await time(resolve(".")));
        // With many rules, one session of the incumbent takes over ten seconds, and varies little.
        if (round === 0 || rules === 30 || full) theirs.push(await time(INCUMBENT_DIR));
      }
      results.push({
        rules,
        ownMs: typical(own),
        firstMs: first(own),
        incumbentMs: typical(theirs),
        incumbentFirstMs: first(theirs),
      });
    }
    return results;
  });
}
