import { CALLS, configOf, plantSources, sourceFile } from "../harness/calls.js";
import { importLibrary, importNodeLibrary } from "../harness/modules.js";
import { inScratch } from "../harness/scratch.js";
import { atMost, type Section } from "../harness/section.js";
import { median, millisecondsOf } from "../harness/statistics.js";
import { flatten } from "../workloads.js";

const [RULES, ROUNDS] = [10_000, 15];

export const load: Section = {
  name: "load",
  method: "From a config's text to the decision on a chain of four commands, in a warm process",
  async measure(quick) {
    const [{ createPolicy }, { nodeFileSystem: fs }] = [await importLibrary(), await importNodeLibrary()];
    let seed = 0;
    // Each timing has other rules, because V8 keeps the keys that it has seen.
    const newText = (): string => flatten([configOf(RULES, ++seed)])[0] as string;
    return inScratch(({ home, cwd }) => {
      plantSources(cwd, 1);
      const [own, parse]: [number[], number[]] = [[], []];
      for (let round = 0; round < (quick ? 1 : ROUNDS); round++) {
        const text = newText();
        const start = performance.now();
        const policy = createPolicy([{ scope: "global", text }], { platform: process.platform, home, cwd, fs });
        policy.decide(CALLS.chain(sourceFile(0), 0));
        own.push(performance.now() - start);
        const error = policy.diagnostics.find(({ severity }) => severity === "error");
        if (error) throw new Error(`The config did not load: ${error.message}`);
        policy.dispose();
        const other = newText();
        parse.push(millisecondsOf(() => JSON.parse(other)));
      }
      const [ownMs, ms] = [median(own), median(parse)];
      return {
        figures: [{ what: "Loading 10,000 rules and deciding once", ownMs, peer: { name: "`JSON.parse`", ms } }],
        targets: [atMost("Loading and deciding once, relative to `JSON.parse`", 12, { "10,000 rules": ownMs / ms })],
      };
    });
  },
};
