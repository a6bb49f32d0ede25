import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { buildDriver, startDriver } from "../harness/driver.js";
import { importLibrary } from "../harness/modules.js";
import { atLeast, type Figure, type Ratios, type Section, Skipped } from "../harness/section.js";
import { millisecondsOf } from "../harness/statistics.js";
import { format } from "../report/markdown.js";
import { flatten } from "../workloads.js";

const VALUE_COUNTS = [10, 100, 1_000, 10_000];
const [TEXT_LENGTH, VALUE_LENGTH, RUN, PLANTED] = [1_000_000, 40, 12, 10];
/** The contenders take this many turns, and each turn is this many scans. */
const [TURNS, SCANS] = [30, 5];
/** The alternation scans as much of the text as makes this many comparisons of a run with a place. */
const REGEXP_WORK = 3e8;
const DRIVER = ".cache/bench-hyperscan-literals";

/** Each prints an equal share of the text, in this repository. */
const GIT_COMMANDS = [
  ["log", "--patch", "--no-color"],
  ["log", "--stat", "--no-color"],
  ["grep", "--line-number", "--no-color", "-I", "e", "src", "test"],
  ["show", "HEAD:package-lock.json"],
];

type Case = { values: string[]; runs: string[]; text: string };
type Timing = { count: number; own: number; hyperscan?: number; regExp: number };

function realOutput(): string {
  const share = TEXT_LENGTH / GIT_COMMANDS.length;
  const outputs = GIT_COMMANDS.map((args) => {
    const { stdout } = spawnSync("git", args, { encoding: "utf8", maxBuffer: share * 2 });
    if (!stdout) throw new Skipped("its text is what git prints in a clone of the repository.");
    return stdout.slice(0, share).padEnd(share, stdout);
  });
  return outputs.join("");
}

function caseOf(count: number, output: string): Case {
  const digestOf = (index: number): string => createHash("sha512").update(`${index}`).digest("base64");
  const values = Array.from({ length: count }, (_, i) => digestOf(i).replace(/\W/g, "").slice(0, VALUE_LENGTH));
  const runsOf = (value: string): string[] =>
    Array.from({ length: VALUE_LENGTH - RUN + 1 }, (_, at) => value.slice(at, at + RUN));
  const gap = TEXT_LENGTH / PLANTED;
  const pieces = values.slice(0, PLANTED).map((value, i) => `${value} ${output.slice(i * gap, (i + 1) * gap)}`);
  return { values, runs: values.flatMap(runsOf), text: flatten([pieces.join("")])[0] as string };
}

function expectCount(who: string, found: number | undefined, expected: number): void {
  if (found !== expected) throw new Error(`${who} found ${found} matches, and not ${expected}`);
}

function timeRegExp({ runs, text }: Case, rounds: number): number {
  const expression = new RegExp(runs.join("|"), "g");
  const part = text.slice(0, REGEXP_WORK / runs.length);
  // The first use compiles the expression.
  if (part.search(expression) !== 0) throw new Error("The RegExp missed the first value");
  const times = Array.from({ length: rounds }, () => millisecondsOf(() => part.replace(expression, "[secret]")));
  return (Math.min(...times) * text.length) / part.length;
}

async function timeCase(which: Case, hasHyperscan: boolean, quick: boolean): Promise<Timing> {
  const { values, runs, text } = which;
  const { compileSecrets } = await importLibrary();
  const { mask, dispose } = compileSecrets(Object.fromEntries(values.map((value, i) => [`PLANTED_${i}`, value])));
  const driver = hasHyperscan ? startDriver(DRIVER) : undefined;
  try {
    expectCount("pi-permit", mask(text).match(/\[secret:PLANTED_\d+\]/g)?.length, PLANTED);
    const reply = await driver?.ask(`${runs.length}\n${runs.join("\n")}\n${Buffer.byteLength(text)}\n${text}\n`);
    if (reply) expectCount("Hyperscan", reply[1], (PLANTED * runs.length) / values.length);
    const [own, native]: [number[], number[]] = [[], []];
    for (let turn = 0; turn < (quick ? 1 : TURNS); turn++) {
      for (let scan = 0; scan < SCANS; scan++) own.push(millisecondsOf(() => mask(text)));
      for (let scan = 0; driver && scan < SCANS; scan++) native.push((await driver.ask("\n"))[0] as number);
    }
    const hyperscan = driver && Math.min(...native);
    return { count: values.length, own: Math.min(...own), hyperscan, regExp: timeRegExp(which, quick ? 1 : SCANS) };
  } finally {
    dispose();
    driver?.dispose();
  }
}

function figuresOf({ count, own, hyperscan, regExp }: Timing): Figure[] {
  const what = `Masking 1 MB, ${format(count)} values`;
  const peers = [...(hyperscan ? [{ name: "Hyperscan", ms: hyperscan }] : []), { name: "RegExp", ms: regExp }];
  return peers.map((peer) => ({ what, ownMs: own, peer }));
}

function speedUps(timings: Timing[]): Ratios {
  return Object.fromEntries(
    timings.map(({ count, own, hyperscan = 0 }) => [`${format(count)} values`, hyperscan / own]),
  );
}

export const mask: Section = {
  name: "mask",
  method: "`mask` on 1 MB of git's output, with the copy into WASM. See [Masks](#masks)",
  async measure(quick) {
    const output = realOutput();
    const hasHyperscan = buildDriver("bench/mask/native.cc", DRIVER, ["-lhs"]);
    const timings: Timing[] = [];
    for (const count of quick ? [10, 1_000] : VALUE_COUNTS) {
      timings.push(await timeCase(caseOf(count, output), hasHyperscan, quick));
    }
    const figures = timings.flatMap(figuresOf);
    if (!hasHyperscan) {
      const gap = "Hyperscan was skipped: its driver needs g++ and the library (Debian's libhyperscan-dev).";
      return { figures, targets: [], gaps: [gap] };
    }
    const [few, many] = [timings.filter(({ count }) => count < 1_000), timings.filter(({ count }) => count >= 1_000)];
    const what = "`mask`: speed-up over Hyperscan";
    return { figures, targets: [atLeast(what, 0.5, speedUps(few)), atLeast(what, 1, speedUps(many))] };
  },
};
