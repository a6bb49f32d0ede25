// What a section of the benchmark is, and what it gives back. Each one is a file in sections/.

export type Section = {
  /** Chooses it on the command line, and marks its rows in the manual. */
  name: string;
  /** What is timed, for the manual. */
  method: string;
  /** Whether the README shows its figures too. */
  inReadme?: boolean;
  /** The functions that it passes to `inNewProcess`. */
  jobs?: Job[];
  /** A quick run does the least work that shows that the section runs, so its figures mean nothing. */
  measure(quick: boolean): Promise<Outcome>;
};

export type Job = (input: never) => Promise<unknown>;

export type Outcome = {
  figures: Figure[];
  targets: Target[];
  /** Pictures for the manual, by their paths. */
  charts?: Record<string, string>;
  /** What could not be measured here. An outcome with gaps stays out of the manual. */
  gaps?: string[];
};

export type Figure = { what: string; ownMs: number; peer?: { name: string; ms: number } };

/** A ratio, under the name of its case. */
export type Ratios = Record<string, number>;

export type Target = { what: string; direction: "at least" | "at most"; bound: number; ratios: Ratios };

export function atLeast(what: string, bound: number, ratios: Ratios): Target {
  return { what, direction: "at least", bound, ratios };
}

export function atMost(what: string, bound: number, ratios: Ratios): Target {
  return { what, direction: "at most", bound, ratios };
}

/** This machine lacks what a section needs. The benchmark says so, and goes on. */
export class Skipped extends Error {}

/** A mistake of the user's, which needs no stack trace. */
export class BadInput extends Error {}
