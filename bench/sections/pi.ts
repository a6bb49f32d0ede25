import { CALLS, configOf, plantSources, sourceFile } from "../harness/calls.js";
import { EXTENSIONS, timeInPi } from "../harness/pi.js";
import { inScratch, type Scratch, write } from "../harness/scratch.js";
import { atLeast, type Outcome, type Section } from "../harness/section.js";
import { median } from "../harness/statistics.js";
import { format } from "../report/markdown.js";

const [CALL_COUNT, SESSIONS] = [60, 3];

/** With many rules, one session of the incumbent takes over ten seconds, and varies little. */
const CONFIGS = [
  { rules: 30, bound: 2, incumbentSessions: SESSIONS },
  { rules: 10_000, bound: 120, incumbentSessions: 1 },
];

async function timeChains(scratch: Scratch, extension: string, count: number): Promise<number> {
  const chains = Array.from({ length: count }, (_, n) => CALLS.chain(sourceFile(n), n));
  // The last call shows that the rules were in force.
  const times = await timeInPi(scratch, extension, [...chains, CALLS.chain("src/.env", 0)]);
  if (times.length !== count) throw new Error(`${extension} let ${times.length} calls through, and not ${count}`);
  return median(times);
}

export const pi: Section = {
  name: "pi",
  method: `The \`tool_call\` hook in a real Pi with a scripted model, over a new process's first ${CALL_COUNT} calls`,
  inReadme: true,
  measure: (quick) =>
    inScratch(async (scratch) => {
      const count = quick ? 2 : CALL_COUNT;
      plantSources(scratch.cwd, count);
      const outcome: Outcome = { figures: [], targets: [] };
      for (const { rules, bound, incumbentSessions } of quick ? CONFIGS.slice(0, 1) : CONFIGS) {
        write(scratch.config, configOf(rules));
        const [own, theirs]: [number[], number[]] = [[], []];
        for (let session = 0; session < (quick ? 1 : SESSIONS); session++) {
          own.push(await timeChains(scratch, EXTENSIONS.own, count));
          if (session < incumbentSessions) theirs.push(await timeChains(scratch, EXTENSIONS.incumbent, count));
        }
        const [ownMs, ms, size] = [median(own), median(theirs), `${format(rules)} rules`];
        const peer = { name: "incumbent", ms };
        outcome.figures.push({ what: `A chain of four commands in Pi, ${size}`, ownMs, peer });
        outcome.targets.push(atLeast("The hook: speed-up over the incumbent", bound, { [size]: ms / ownMs }));
      }
      return outcome;
    }),
};
