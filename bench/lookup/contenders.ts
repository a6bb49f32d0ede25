// What a contender is, and those that run in this process.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { WildcardSet } from "../../src/index.js";
import { importLibrary } from "../harness/modules.js";

export const LABELS = {
  engine: "pi-permit",
  batch: "pi-permit, in a batch",
  regexp: "RegExp list",
  re2js: "re2js",
  re2: "RE2",
  hyperscan: "Hyperscan",
};

export type Name = keyof typeof LABELS;

/** It times itself, so one in another process can leave out the cost of getting there. */
export type Compiled = {
  /** Finds the last matching rule for each value. */
  run(values: string[]): Promise<{ milliseconds: number; answers: Int32Array }>;
  dispose(): void;
};

export type Contender = {
  name: Name;
  /** The largest set that it gets through in reasonable time. */
  maxRules: number;
  /** Only the batch and the native contenders heed `fold`. */
  compile(patterns: string[], fold: boolean): Promise<Compiled>;
};

type Lookup = { lastMatches(values: string[]): Int32Array; dispose?(): void };

/** Declared here, so that the project type-checks without the peers installed. */
type Re2js = {
  RE2JS: { DOTALL: number };
  RE2Set: {
    ANCHOR_BOTH: number;
    new (
      anchor: number,
      flags: number,
      maxMemory: number,
    ): { add(source: string): number; compile(): void; match(value: string): number[] };
  };
};

const RE2JS_MEMORY = 256 * 2 ** 20;

/** The engine is first: the others are checked against it. */
export async function contendersInProcess(): Promise<Contender[]> {
  const { compileWildcardSet } = await importLibrary();
  const re2js: Re2js = createRequire(resolve("bench/package.json"))("re2js");
  return [
    inProcess("engine", Infinity, (patterns) => oneAtATime(compileWildcardSet(patterns))),
    inProcess("batch", Infinity, (patterns, fold) =>
      compileWildcardSet(patterns, { caseInsensitive: fold, windowsSeparators: fold }),
    ),
    inProcess("regexp", 10_000, compileRegExpList),
    inProcess("re2js", 1_000, (patterns) => compileRe2js(re2js, patterns)),
  ];
}

function inProcess(name: Name, maxRules: number, compile: (patterns: string[], fold: boolean) => Lookup): Contender {
  return {
    name,
    maxRules,
    async compile(patterns, fold) {
      const lookup = compile(patterns, fold);
      return {
        async run(values) {
          const start = performance.now();
          const answers = lookup.lastMatches(values);
          return { milliseconds: performance.now() - start, answers };
        },
        dispose: () => lookup.dispose?.(),
      };
    },
  };
}

/** A wildcard pattern as the source of a regular expression, for an engine that anchors both ends. */
export function wholeExpression(pattern: string): string {
  return pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("?", ".")
    .replaceAll("*", ".*")
    .replace(/ \.\*$/, "(?: .*)?");
}

// Each contender has a loop of its own, because V8 would optimise a shared one for whichever came first.

function oneAtATime(set: WildcardSet): Lookup {
  return {
    lastMatches(values) {
      const answers = new Int32Array(values.length);
      for (let i = 0; i < values.length; i++) answers[i] = set.lastMatch(values[i] as string);
      return answers;
    },
    dispose: set.dispose,
  };
}

function compileRegExpList(patterns: string[]): Lookup {
  const expressions = patterns.map((pattern) => new RegExp(`^${wholeExpression(pattern)}$`, "s"));
  // V8 compiles an expression to bytecode on its first use, and to machine code on its second.
  for (const expression of expressions) {
    expression.test("");
    expression.test("");
  }
  return {
    lastMatches(values) {
      const answers = new Int32Array(values.length);
      for (let i = 0; i < values.length; i++) {
        let index = expressions.length - 1;
        while (index >= 0 && !expressions[index]?.test(values[i] as string)) index--;
        answers[i] = index;
      }
      return answers;
    },
  };
}

function compileRe2js({ RE2JS, RE2Set }: Re2js, patterns: string[]): Lookup {
  const set = new RE2Set(RE2Set.ANCHOR_BOTH, RE2JS.DOTALL, RE2JS_MEMORY);
  for (const pattern of patterns) set.add(wholeExpression(pattern));
  set.compile();
  return { lastMatches: (values) => Int32Array.from(values, (value) => Math.max(-1, ...set.match(value))) };
}
