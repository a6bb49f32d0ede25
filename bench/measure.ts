// Times the contenders on one workload. Rounds take turns between them and the median counts,
// so that a busy moment on the machine moves a ratio as little as possible.
import { type Compiled, type Contender, ENGINE, READER, RIVALS } from "./contenders.js";
import { type Shape, type Workload, workload } from "./workloads.js";

export type Cost = { nanosecondsPerValue: number; compileMilliseconds: number };
export type Measurement = { engine: Cost; reader: Cost; rivals: Cost[]; answersChecked: number };

const ROUNDS = 7;
const VALUES_PER_ROUND = 10_000;
/** A slow contender gets as many of a round's values as fit in this time. */
const ROUND_MILLISECONDS = 60;
const MIN_VALUES = 8;
/** Compiling is repeated, up to `ROUNDS` times, until it has taken this long. */
const COMPILE_MILLISECONDS = 300;

type Entry = { contender: Contender; compiled: Compiled; compileTimes: number[]; valueCount: number; times: number[] };

/** No seed is used twice: V8 keeps compiled regular expressions by their source, which would make compiling free. */
let lastSeed = 0;

export function measure(shape: Shape, ruleCount: number): Measurement {
  const nextWorkload = (): Workload => workload(shape, ruleCount, ++lastSeed);
  const { patterns, values } = nextWorkload();
  const prepare = (contender: Contender): Entry => warmUp(contender, patterns, values(VALUES_PER_ROUND));
  const engine = prepare(ENGINE);
  const reader = prepare(READER);
  const rivals = RIVALS.map(prepare);

  let answersChecked = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const fresh = values(VALUES_PER_ROUND);
    const expected = runRound(engine, fresh);
    runRound(reader, fresh);
    for (const rival of rivals) {
      const answers = runRound(rival, fresh);
      const wrong = answers.findIndex((answer, i) => answer !== expected[i]);
      if (wrong >= 0) {
        throw new Error(
          `For "${fresh[wrong]}", ${rival.contender.name} says ${answers[wrong]} and the engine ${expected[wrong]}`,
        );
      }
      answersChecked += answers.length;
    }
  }

  const compilers = [engine, ...rivals];
  for (let round = 1; round < ROUNDS && compilers.some(needsMoreCompiles); round++) {
    const fresh = nextWorkload().patterns;
    for (const { contender, compileTimes } of compilers.filter(needsMoreCompiles)) {
      const compiled = contender.compile(fresh);
      compileTimes.push(compiled.compileMilliseconds);
      compiled.dispose();
    }
  }
  return { engine: finish(engine), reader: finish(reader), rivals: rivals.map(finish), answersChecked };
}

function warmUp(contender: Contender, patterns: string[], values: string[]): Entry {
  const compiled = contender.compile(patterns);
  let valueCount = MIN_VALUES;
  while (
    compiled.run(values.slice(0, valueCount)).milliseconds < ROUND_MILLISECONDS / 2 &&
    valueCount < values.length
  ) {
    valueCount *= 2;
  }
  // The engine answers every value, because the others are checked against it.
  if (contender === ENGINE) valueCount = values.length;
  return { contender, compiled, compileTimes: [compiled.compileMilliseconds], valueCount, times: [] };
}

function runRound(entry: Entry, values: string[]): Int32Array {
  const { milliseconds, answers } = entry.compiled.run(values.slice(0, entry.valueCount));
  entry.times.push((milliseconds * 1e6) / answers.length);
  return answers;
}

function needsMoreCompiles({ compileTimes }: Entry): boolean {
  return compileTimes.reduce((sum, time) => sum + time) < COMPILE_MILLISECONDS;
}

function finish({ compiled, compileTimes, times }: Entry): Cost {
  compiled.dispose();
  return { nanosecondsPerValue: median(times), compileMilliseconds: median(compileTimes) };
}

function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[(samples.length - 1) >> 1] ?? Number.NaN;
}
