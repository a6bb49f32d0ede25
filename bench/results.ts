// Everything that one run measured: what `--json` prints, and what the report is made from.
import type { Accents } from "./accents.js";
import type { Containment } from "./containment.js";
import type { Name } from "./contender.js";
import type { Decisions } from "./decisions.js";
import type { GitGrep } from "./git.js";
import type { WarmHook } from "./hook.js";
import type { HookInPi } from "./hook-in-pi.js";
import type { Loading } from "./loading.js";
import type { Cost, Matching } from "./matching.js";
import type { OwnConfig } from "./own-config.js";
import type { Confined } from "./sandbox.js";
import type { Extension, Startup } from "./startup.js";
import type { Walk } from "./walk.js";
import type { Shape } from "./workloads.js";

/** What each part gives. */
export type Parts = {
  match: Matching[];
  fold: Matching[];
  accents: Accents[];
  memory: { shape: Shape; rules: number; megabytes: number }[];
  containment: Containment[];
  load: Loading;
  decide: Decisions;
  hook: WarmHook[];
  pi: HookInPi[];
  startup: Startup[];
  walk: Walk;
  git: GitGrep[];
  sandbox: Confined[];
};

export type Results = Partial<Parts> & {
  machine: string;
  full: boolean;
  /** The name of the file of commands, if one was given. */
  commands?: string;
  config?: OwnConfig;
  notes: string[];
};

// Each of these gives NaN for what was not measured.

export function costOf(
  rows: Matching[] | undefined,
  shape: Shape,
  rules: number,
  name: Name,
  cost: keyof Cost = "freshNs",
): number {
  return rows?.find((row) => row.shape === shape && row.rules === rules)?.costs[name]?.[cost] ?? Number.NaN;
}

export function megabytesOf({ memory }: Results, shape: Shape, rules: number): number {
  return memory?.find((row) => row.shape === shape && row.rules === rules)?.megabytes ?? Number.NaN;
}

export function startOf(
  { startup }: Results,
  cache: Startup["cache"],
  extension: Extension,
  cost: "cpuMs" | "waitMs",
): number {
  return startup?.find((row) => row.cache === cache && row.extension === extension)?.[cost] ?? Number.NaN;
}
