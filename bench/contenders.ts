// What is measured. A contender times itself, so one that runs in another process can leave out the cost of getting there.
import { compileWildcardSet } from "pi-permit";

export type Run = { milliseconds: number; answers: Int32Array };

export type Compiled = {
  compileMilliseconds: number;
  /** Finds the last matching rule for each value. */
  run(values: string[]): Run;
  dispose(): void;
};

export type Contender = { name: string; compile(patterns: string[]): Compiled };

type Lookup = { lastMatch(value: string): number; dispose?(): void };

export const ENGINE: Contender = inProcess("pi-permit", compileWildcardSet);

/** Each gets its own columns, and must give the engine's answers. */
export const RIVALS: Contender[] = [inProcess("RegExp list", compileRegExpList)];

/** The floor for anything that looks at the whole value: a loop that hashes it. */
export const READER: Contender = inProcess("read", () => ({ lastMatch: hash }));

function inProcess(name: string, compile: (patterns: string[]) => Lookup): Contender {
  return {
    name,
    compile(patterns) {
      const start = performance.now();
      const lookup = compile(patterns);
      return {
        compileMilliseconds: performance.now() - start,
        run: (values) => timeLookups(lookup, values),
        dispose: () => lookup.dispose?.(),
      };
    },
  };
}

function timeLookups(lookup: Lookup, values: string[]): Run {
  const answers = new Int32Array(values.length);
  const start = performance.now();
  for (let i = 0; i < values.length; i++) answers[i] = lookup.lastMatch(values[i] as string);
  return { milliseconds: performance.now() - start, answers };
}

function compileRegExpList(patterns: string[]): Lookup {
  const expressions = patterns.map(toRegExp);
  // V8 compiles an expression to bytecode on its first use, and to machine code on its second.
  for (const expression of expressions) {
    expression.test("");
    expression.test("");
  }
  return {
    lastMatch(value) {
      let index = expressions.length - 1;
      while (index >= 0 && !expressions[index]?.test(value)) index--;
      return index;
    },
  };
}

function toRegExp(pattern: string): RegExp {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("?", ".")
    .replaceAll("*", ".*")
    .replace(/ \.\*$/, "(?: .*)?");
  return new RegExp(`^${source}$`, "s");
}

function hash(value: string): number {
  let sum = 0;
  for (let i = 0; i < value.length; i++) sum = (Math.imul(sum, 31) + value.charCodeAt(i)) | 0;
  return sum;
}
