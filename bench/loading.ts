// From a config's text to the decision on a chain of four commands, beside `JSON.parse` of such a text. Each timing has
// other rules, because V8 keeps the keys that it has seen. The first decision is timed in new processes, after the import.
import type { PolicySource } from "../src/index.js";
import { CALLS, configOf, plantSources, sourceFile } from "./calls.js";
import { importLibrary, type OpenPolicy, type Place } from "./library.js";
import { inNewProcess } from "./new-process.js";
import { inScratch, type Scratch } from "./scratch.js";
import { median } from "./statistics.js";
import { flatten } from "./workloads.js";

export type Loading = { firstMs: number; sizes: { rules: number; ownMs: number; parseMs: number }[] };

type Job = { source: PolicySource; place: Place };

function timeLoading(open: OpenPolicy, { source, place }: Job): number {
  const start = performance.now();
  const policy = open([source], place);
  policy.decide(CALLS.chain(sourceFile(0), 0));
  const spent = performance.now() - start;
  const error = policy.diagnostics.find(({ severity }) => severity === "error");
  if (error) throw new Error(`The config did not load: ${error.message}`);
  policy.dispose();
  return spent;
}

export async function timeFirstDecision(job: Job): Promise<number> {
  return timeLoading(await importLibrary(), job);
}

export function measureFirstDecision(scratch: Scratch, job: Job): number {
  return median(Array.from({ length: 7 }, () => inNewProcess(scratch, "firstDecision", job)));
}

export async function measureLoading(full: boolean): Promise<Loading> {
  const open = await importLibrary();
  let seed = 0;
  const newText = (rules: number): string => flatten([configOf(rules, ++seed)])[0] as string;
  return inScratch((place) => {
    plantSources(place.cwd, 1);
    const sizes = [10_000, 100_000].map((rules) => {
      const [own, parse]: [number[], number[]] = [[], []];
      for (let round = 0; round < (rules > 10_000 ? 7 : 15) * (full ? 3 : 1); round++) {
        own.push(timeLoading(open, { source: { scope: "global", text: newText(rules) }, place }));
        const text = newText(rules);
        const start = performance.now();
        JSON.parse(text);
        parse.push(performance.now() - start);
      }
      return { rules, ownMs: median(own), parseMs: median(parse) };
    });
    return { sizes, firstMs: measureFirstDecision(place, { source: { scope: "global", text: configOf(30) }, place }) };
  });
}
