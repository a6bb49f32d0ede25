// What is measured. A contender times itself, so one in another process can leave out the cost of getting there.
import type { Shape } from "./workloads.js";

export type Name = "engine" | "batch" | "read" | "regexp" | "re2js" | "re2" | "hyperscan";

export const LABELS: Record<Name, string> = {
  engine: "pi-permit",
  batch: "In a batch",
  read: "Reading",
  regexp: "RegExp list",
  re2js: "re2js",
  re2: "RE2",
  hyperscan: "Hyperscan",
};

export const PEERS = ["regexp", "re2js", "re2", "hyperscan"] as const;

export type Case = { shape: Shape; rules: number; fold: boolean };

export type Run = { milliseconds: number; answers: Int32Array };

export type Compiled = {
  compileMilliseconds: number;
  /** Finds the last matching rule for each value. */
  run(values: string[]): Promise<Run>;
  dispose(): void;
};

export type Contender = {
  name: Name;
  /** The largest set that it gets through in reasonable time. */
  maxRules(which: Case, full: boolean): number;
  compile(patterns: string[], fold: boolean): Promise<Compiled>;
};

/** A peer could not finish a case. The benchmark notes that and goes on. */
export class GaveUp extends Error {}
