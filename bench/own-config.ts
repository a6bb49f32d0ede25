// What one config of the user's costs. The file is only read, through a scratch config that extends it.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { CALLS, type Call, plantSources, sourceFile } from "./harness/calls.js";
import { importNodeLibrary } from "./harness/modules.js";
import { EXTENSIONS, timeInPi } from "./harness/pi.js";
import { inNewProcess, inScratch, write } from "./harness/scratch.js";
import { BadInput, type Figure, type Outcome, Skipped } from "./harness/section.js";
import { median, millisecondsOf } from "./harness/statistics.js";

type Place = { home: string; cwd: string; agentDir: string };

const [CALL_COUNT, PROCESSES] = [60, 7];
const KINDS = { read: "a read", chain: "a chain of four commands" };

export async function timeFirstDecision(place: Place): Promise<number> {
  const { loadPolicy } = await importNodeLibrary();
  return millisecondsOf(() => loadPolicy(place).decide(CALLS.chain(sourceFile(0), 0)));
}

export function measureOwnConfig(file: string, quick: boolean): Promise<Outcome> {
  // npm runs a script in the package's folder, and says in `INIT_CWD` where it was started.
  const path = resolve(process.env.INIT_CWD ?? "", file);
  if (!existsSync(path)) throw new BadInput(`${path} does not exist.`);
  return inScratch(async (scratch) => {
    plantSources(scratch.cwd, CALL_COUNT);
    write(scratch.config, JSON.stringify({ extends: [path] }));
    const place = { home: homedir(), cwd: scratch.cwd, agentDir: scratch.agentDir };
    const policy = (await importNodeLibrary()).loadPolicy(place);
    if (policy.diagnostics.some(({ severity }) => severity === "error"))
      throw new BadInput(`${path} has errors. \`pi-permit lint --config FILE\` lists them.`);

    const firsts = Array.from({ length: quick ? 1 : PROCESSES }, () => inNewProcess(scratch, timeFirstDecision, place));
    const figures: Figure[] = [{ what: "Loading it and deciding once, in a new process", ownMs: median(firsts) }];
    const gaps: string[] = [];
    for (const kind of ["read", "chain"] as const) {
      const calls: Call[] = Array.from({ length: quick ? 2 : CALL_COUNT }, (_, n) => CALLS[kind](sourceFile(n), n));
      const decisions = calls.map((call) => millisecondsOf(() => policy.decide(call)));
      figures.push({ what: `Deciding ${KINDS[kind]}`, ownMs: median(decisions) });
      try {
        const times = await timeInPi(scratch, EXTENSIONS.own, calls);
        if (times.length === 0) throw new Skipped(`${JSON.stringify(calls[0])} is not allowed there unasked.`);
        figures.push({ what: `The hook in Pi: ${KINDS[kind]}`, ownMs: median(times) });
      } catch (error) {
        if (!(error instanceof Skipped)) throw error;
        gaps.push(`In Pi, ${KINDS[kind]} was not timed: ${error.message}`);
      }
    }
    return { figures, targets: [], gaps };
  });
}
