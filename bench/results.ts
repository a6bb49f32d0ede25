// Everything that one run measured: what `--json` prints, and what the report is made from.
import type { Containment } from "./containment.js";
import type { Name } from "./contender.js";
import type { measureHook } from "./hook.js";
import type { HookInPi } from "./hook-in-pi.js";
import type { Cost, Matching } from "./matching.js";
import type { measureStartup } from "./startup.js";
import type { Walk } from "./walk.js";
import type { Shape } from "./workloads.js";

export type Results = {
  machine: string;
  full: boolean;
  matching: Matching[];
  memory: { shape: Shape; rules: number; megabytes: number }[];
  containment: Containment[];
  pi: HookInPi[];
  hook: Awaited<ReturnType<typeof measureHook>>;
  walk: Walk | undefined;
  startup: Exclude<Awaited<ReturnType<typeof measureStartup>>, string>;
  notes: string[];
};

/** Without the fold. NaN where it was not measured. */
export function costOf(
  results: Results,
  shape: Shape,
  rules: number,
  name: Name,
  cost: keyof Cost = "freshNs",
): number {
  const row = results.matching.find((row) => row.shape === shape && row.rules === rules && !row.fold);
  return row?.costs[name]?.[cost] ?? Number.NaN;
}

export function megabytesOf(results: Results, shape: Shape, rules: number): number {
  return results.memory.find((row) => row.shape === shape && row.rules === rules)?.megabytes ?? Number.NaN;
}
