// The contenders that run in this process.
import { createRequire } from "node:module";
import { compileWildcardSet, type WildcardSet } from "../src/index.js";
import type { Contender, Name } from "./contender.js";
import { wholeExpression } from "./expressions.js";

type Lookup = { lastMatches(values: string[]): Int32Array; dispose?(): void };

/** Declared here, so that the project type-checks without the peers installed. */
type Re2js = {
  RE2JS: { DOTALL: number; CASE_INSENSITIVE: number };
  RE2Set: {
    ANCHOR_BOTH: number;
    new (
      anchor: number,
      flags: number,
      maxMemory: number,
    ): { add(source: string): number; compile(): void; match(value: string): number[] };
  };
};

const { RE2JS, RE2Set }: Re2js = createRequire(new URL("../bench/package.json", import.meta.url))("re2js");
const RE2JS_MEMORY = 256 * 2 ** 20;

/** The engine is first: the others are checked against it. */
export const IN_PROCESS: Contender[] = [
  inProcess("engine", compileOneAtATime),
  inProcess("batch", compileEngine),
  inProcess("read", () => ({ lastMatches: hashEach })),
  inProcess("regexp", compileRegExpList, (_which, full) => (full ? 100_000 : 10_000)),
  inProcess("re2js", compileRe2js, ({ fold }, full) => (full ? 10_000 : fold ? 100 : 1_000)),
];

function inProcess(
  name: Name,
  compile: (patterns: string[], fold: boolean) => Lookup,
  maxRules: Contender["maxRules"] = () => Number.POSITIVE_INFINITY,
): Contender {
  return {
    name,
    maxRules,
    async compile(patterns, fold) {
      const compileStart = performance.now();
      const lookup = compile(patterns, fold);
      return {
        compileMilliseconds: performance.now() - compileStart,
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

function compileEngine(patterns: string[], fold: boolean): WildcardSet {
  return compileWildcardSet(patterns, { caseInsensitive: fold, windowsSeparators: fold });
}

// Each contender has a loop of its own, because V8 would optimise a shared one for whichever came first.

function compileOneAtATime(patterns: string[], fold: boolean): Lookup {
  const set = compileEngine(patterns, fold);
  return {
    lastMatches(values) {
      const answers = new Int32Array(values.length);
      for (let i = 0; i < values.length; i++) answers[i] = set.lastMatch(values[i] as string);
      return answers;
    },
    dispose: set.dispose,
  };
}

function compileRegExpList(patterns: string[], fold: boolean): Lookup {
  const expressions = patterns.map((pattern) => new RegExp(`^${wholeExpression(pattern, fold)}$`, fold ? "si" : "s"));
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

function compileRe2js(patterns: string[], fold: boolean): Lookup {
  const set = new RE2Set(RE2Set.ANCHOR_BOTH, RE2JS.DOTALL | (fold ? RE2JS.CASE_INSENSITIVE : 0), RE2JS_MEMORY);
  for (const pattern of patterns) set.add(wholeExpression(pattern, fold));
  set.compile();
  return { lastMatches: (values) => Int32Array.from(values, (value) => Math.max(-1, ...set.match(value))) };
}

/** The floor for anything that looks at the whole value. */
function hashEach(values: string[]): Int32Array {
  const sums = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const value = values[i] as string;
    let sum = 0;
    for (let at = 0; at < value.length; at++) sum = (Math.imul(sum, 31) + value.charCodeAt(at)) | 0;
    sums[i] = sum;
  }
  return sums;
}
