// The whole `tool_call` hook in a hot loop, behind a stand-in for Pi and on real files. Each call names another file,
// and is allowed. It takes turns with the incumbent's hook and with a replay of its own system calls, and the figure
// is the median of the rounds. For what a user sees, read hook-in-pi.ts.
import { setTimeout as sleep } from "node:timers/promises";
import { CALLS, type CallKind, configOf, plantSources, sourceFile } from "./calls.js";
import { loadIncumbent } from "./incumbent.js";
import { inScratch, type Scratch, write } from "./scratch.js";
import { eventOf, type Hook, openHook, openOwnHook } from "./stand-in.js";
import { median } from "./statistics.js";
import { recordSystemCalls } from "./system-calls.js";

export type WarmHook = { call: CallKind; rules: number; ownNs: number; systemNs: number; incumbentNs: number };

const FILES = 2000;
const REPLAYED_CALLS = 1000;

let issued = 0;

/** Nanoseconds a call, over at least `least` calls and `ms` milliseconds. */
async function time(hook: Hook, kind: CallKind, least: number, ms: number): Promise<number> {
  let [count, spent] = [0, 0];
  while (count < least || spent < ms) {
    const event = eventOf(CALLS[kind](sourceFile(++issued % FILES), issued));
    const start = performance.now();
    const blocked = await hook.blocks(event);
    spent += performance.now() - start;
    count++;
    if (blocked) throw new Error(`Blocked: ${JSON.stringify(event)}`);
  }
  return (spent / count) * 1e6;
}

async function compare(own: Hook, theirs: Hook, call: CallKind, rounds: number): Promise<Omit<WarmHook, "rules">> {
  for (const hook of [own, theirs]) {
    if (!(await hook.blocks(eventOf(CALLS[call]("src/.env", 0))))) throw new Error("A denied call was not blocked");
    await time(hook, call, 1, 1000);
  }
  const replay = await recordSystemCalls(() => time(own, call, REPLAYED_CALLS, 0));
  // Recording swapped functions, and so undid optimisations.
  await time(own, call, 1, 500);
  const [ownNs, systemNs, incumbentNs]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < rounds; round++) {
    ownNs.push(await time(own, call, REPLAYED_CALLS, 0));
    const start = performance.now();
    replay();
    systemNs.push(((performance.now() - start) / REPLAYED_CALLS) * 1e6);
    incumbentNs.push(await time(theirs, call, 1, 50));
  }
  return { call, ownNs: median(ownNs), systemNs: median(systemNs), incumbentNs: median(incumbentNs) };
}

async function measureIn(scratch: Scratch, full: boolean): Promise<WarmHook[]> {
  plantSources(scratch.cwd, FILES);
  const incumbent = await loadIncumbent();
  const results: WarmHook[] = [];
  for (const rules of full ? [30, 100, 1000, 10_000] : [30, 10_000]) {
    write(scratch.config, configOf(rules));
    // A config is seldom milliseconds old.
    await sleep(100);
    for (const call of ["read", "chain"] as const) {
      const [own, theirs] = [await openOwnHook(scratch), await openHook(scratch.cwd, incumbent)];
      results.push({ rules, ...(await compare(own, theirs, call, full ? 21 : 7)) });
      for (const hook of [own, theirs]) await hook.emit("session_shutdown");
    }
  }
  return results;
}

export function measureHook(full: boolean): Promise<WarmHook[]> {
  return inScratch(async (scratch) => {
    const saved = process.env.PI_CODING_AGENT_DIR;
    process.env.PI_CODING_AGENT_DIR = scratch.agentDir;
    try {
      return await measureIn(scratch, full);
    } finally {
      if (saved === undefined) delete process.env.PI_CODING_AGENT_DIR;
      else process.env.PI_CODING_AGENT_DIR = saved;
    }
  });
}
