// Native RE2 and Hyperscan as contenders: builds native.cc for each, and talks to it through pipes.
import { spawn, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { type Compiled, type Contender, GaveUp, LABELS } from "./contender.js";
import { searchExpression } from "./expressions.js";

const SOURCE = fileURLToPath(new URL("../bench/native.cc", import.meta.url));
const ANSWER_SECONDS = 180;

type Library = Pick<Contender, "name" | "maxRules"> & { flags: string[]; debianPackage: string };

const LIBRARIES: Library[] = [
  {
    name: "re2",
    flags: ["-DUSE_RE2", "-lre2", "-pthread"],
    debianPackage: "libre2-dev",
    maxRules: (_which, full) => (full ? 100_000 : 10_000),
  },
  {
    name: "hyperscan",
    flags: ["-lhs"],
    debianPackage: "libhyperscan-dev",
    // It takes several seconds to compile this many.
    maxRules: () => 10_000,
  },
];

/** Those that build here. */
export function nativeContenders(note: (text: string) => void): Contender[] {
  return LIBRARIES.flatMap(({ name, flags, debianPackage, maxRules }): Contender[] => {
    const program = fileURLToPath(new URL(`../.cache/bench-${name}`, import.meta.url));
    const current = (statSync(program, { throwIfNoEntry: false })?.mtimeMs ?? 0) > statSync(SOURCE).mtimeMs;
    if (current || spawnSync("g++", ["-std=c++17", "-O3", SOURCE, "-o", program, ...flags]).status === 0) {
      return [{ name, maxRules, compile: (patterns, fold) => compile(program, patterns, fold) }];
    }
    note(`${LABELS[name]} was skipped: its driver needs g++ and the library (Debian's ${debianPackage}).`);
    return [];
  });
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
    if (reply === undefined) throw new GaveUp(child.killed ? `took over ${ANSWER_SECONDS} s` : "crashed");
    if (reply.startsWith("failed")) throw new GaveUp(reply);
    return reply.split(" ").map(Number);
  }

  const folded = fold ? patterns.map((pattern) => pattern.toLowerCase().replaceAll("\\", "/")) : patterns;
  const [compileMilliseconds = Number.NaN] = await ask(folded.map(searchExpression));
  return {
    compileMilliseconds,
    async run(values) {
      const reply = await ask(values);
      return { milliseconds: reply[0] ?? Number.NaN, answers: Int32Array.from(reply.slice(1)) };
    },
    dispose: () => child.kill(),
  };
}
