// What one config of the user's costs. The file is only read, and Pi runs in a scratch home whose config extends it.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { CALLS, type CallKind, plantSources, sourceFile } from "./calls.js";
import { type Decisions, measureDecisions } from "./decisions.js";
import { CALLS_IN_PI, timeInPi } from "./hook-in-pi.js";
import type { Command, NamedSource } from "./inputs.js";
import { measureFirstDecision } from "./loading.js";
import { inScratch, write } from "./scratch.js";
import { unlessSkipped } from "./skipped.js";
import { median } from "./statistics.js";

export type OwnConfig = {
  path: string;
  firstMs: number;
  decisions: Decisions;
  piMs: Partial<Record<CallKind, number>>;
};

export function measureOwnConfig(source: NamedSource, commands: Command[], notes: Set<string>): Promise<OwnConfig> {
  const home = homedir();
  return inScratch(async (scratch) => {
    plantSources(scratch.cwd, CALLS_IN_PI);
    write(scratch.config, JSON.stringify({ extends: [source.name] }));
    const firstMs = measureFirstDecision(scratch, { source, place: { home, cwd: scratch.cwd } });
    const decisions = await measureDecisions(commands, { config: { source, home } });
    const piMs: OwnConfig["piMs"] = {};
    await unlessSkipped("The hook in Pi", notes, async () => {
      for (const kind of ["read", "chain"] as const) {
        const calls = Array.from({ length: CALLS_IN_PI }, (_, n) => CALLS[kind](sourceFile(n), n));
        const times = await timeInPi(scratch, resolve("."), calls);
        if (times.length > 0) piMs[kind] = median(times);
        else notes.add(`Not timed in Pi, as it was not allowed there unasked: ${JSON.stringify(calls[0])}.`);
      }
    });
    return { path: source.name, firstMs, decisions, piMs };
  });
}
