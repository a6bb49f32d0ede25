// Native RE2 and Hyperscan as contenders: builds native.cc for each, and talks to it through pipes.
import { buildDriver, startDriver } from "../harness/driver.js";
import { type Compiled, type Contender, LABELS, wholeExpression } from "./contenders.js";

const SOURCE = "bench/lookup/native.cc";
/** Hyperscan takes several seconds to compile this many. */
const MAX_RULES = 10_000;

const LIBRARIES = [
  { name: "re2", flags: ["-DUSE_RE2", "-lre2", "-pthread"], debianPackage: "libre2-dev" },
  { name: "hyperscan", flags: ["-lhs"], debianPackage: "libhyperscan-dev" },
] as const;

/** Those that build here. */
export function nativeContenders(note: (text: string) => void): Contender[] {
  return LIBRARIES.flatMap(({ name, flags, debianPackage }): Contender[] => {
    const program = `.cache/bench-${name}`;
    if (buildDriver(SOURCE, program, flags)) {
      return [{ name, maxRules: MAX_RULES, compile: (patterns, fold) => compile(program, patterns, fold) }];
    }
    note(`${LABELS[name]} was skipped: its driver needs g++ and the library (Debian's ${debianPackage}).`);
    return [];
  });
}

/** For an engine that searches. An outer star becomes a missing anchor, which spares an automaton many states. */
function searchExpression(pattern: string): string {
  if (pattern === "*") return "^";
  const start = pattern.startsWith("*") ? "" : "^";
  const end = pattern.endsWith(" *") ? "(?: |\\z)" : pattern.endsWith("*") ? "" : "\\z";
  return start + wholeExpression(pattern.replace(/^\*| ?\*$/g, "")) + end;
}

async function compile(program: string, patterns: string[], fold: boolean): Promise<Compiled> {
  const driver = startDriver(program, [fold ? "1" : "0"]);
  const ask = (lines: string[]): Promise<number[]> => driver.ask(`${lines.length}\n${lines.join("\n")}\n`);
  const folded = fold ? patterns.map((pattern) => pattern.toLowerCase().replaceAll("\\", "/")) : patterns;
  await ask(folded.map(searchExpression));
  return {
    async run(values) {
      const reply = await ask(values);
      return { milliseconds: reply[0] ?? Number.NaN, answers: Int32Array.from(reply.slice(1)) };
    },
    dispose: driver.dispose,
  };
}
