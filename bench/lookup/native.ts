// Native RE2 and Hyperscan as contenders: builds native.cc for each, and talks to it through pipes.
import { spawn, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { createInterface } from "node:readline";
import { type Compiled, type Contender, LABELS, wholeExpression } from "./contenders.js";

const SOURCE = "bench/lookup/native.cc";
const ANSWER_SECONDS = 180;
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
    const current = (statSync(program, { throwIfNoEntry: false })?.mtimeMs ?? 0) > statSync(SOURCE).mtimeMs;
    if (current || spawnSync("g++", ["-std=c++17", "-O3", SOURCE, "-o", program, ...flags]).status === 0) {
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
  const child = spawn(program, [fold ? "1" : "0"], { stdio: ["pipe", "pipe", "inherit"] });
  // A driver that has died shows as a missing reply.
  child.stdin.on("error", () => {});
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function ask(lines: string[]): Promise<number[]> {
    const timer = setTimeout(() => child.kill(), ANSWER_SECONDS * 1000);
    child.stdin.write(`${lines.length}\n${lines.join("\n")}\n`);
    const reply: string | undefined = (await replies.next()).value;
    clearTimeout(timer);
    if (reply === undefined) throw new Error(`${program} crashed, or took over ${ANSWER_SECONDS} s`);
    if (reply.startsWith("failed")) throw new Error(`${program} ${reply}`);
    return reply.split(" ").map(Number);
  }

  const folded = fold ? patterns.map((pattern) => pattern.toLowerCase().replaceAll("\\", "/")) : patterns;
  await ask(folded.map(searchExpression));
  return {
    async run(values) {
      const reply = await ask(values);
      return { milliseconds: reply[0] ?? Number.NaN, answers: Int32Array.from(reply.slice(1)) };
    },
    dispose: () => child.kill(),
  };
}
