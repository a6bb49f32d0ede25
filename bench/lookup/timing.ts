// Times the contenders on one case. Rounds take turns between them and the median counts,
// so that a busy moment on the machine moves a ratio as little as possible.
import { mean, median } from "../harness/statistics.js";
import { inWindowsStyle, type Shape, workload } from "../workloads.js";
import { type Compiled, type Contender, LABELS, type Name } from "./contenders.js";

export type Case = { shape: Shape; rules: number; fold: boolean };
/** The nanoseconds of one lookup, for each contender that took part. */
export type Timing = Case & { ns: Partial<Record<Name, number>> };

type Effort = { sets: number; rounds: number; warmUpMs: number; values: number };

/** Chance decides whether a small set has a rule that begins with a star, which changes everyone's cost. */
const SMALL: Effort = { sets: 7, rounds: 3, warmUpMs: 40, values: 10_000 };
const LARGE: Effort = { sets: 1, rounds: 9, warmUpMs: 120, values: 10_000 };
const QUICK: Effort = { sets: 1, rounds: 1, warmUpMs: 1, values: 100 };
const SMALL_SET = 100;
/** A slow contender gets as many of a round's values as fit in this. */
const ROUND_MS = 12;
const MIN_VALUES = 2;
const WARM_UP_ROUNDS = 3;

/** The first contender's answers are the ones that the others must give. */
export async function timeCase(which: Case, contenders: Contender[], quick: boolean): Promise<Timing> {
  const effort = quick ? QUICK : which.rules > SMALL_SET ? LARGE : SMALL;
  const able = contenders.filter(({ maxRules }) => which.rules <= maxRules);
  const sets: number[][] = [];
  for (let seed = 1; seed <= effort.sets; seed++) sets.push(await timeSet(which, seed, able, effort));
  const ns = able.map(({ name }, i) => [name, mean(sets.map((set) => set[i] as number))]);
  return { ...which, ns: Object.fromEntries(ns) };
}

async function timeSet(which: Case, seed: number, contenders: Contender[], effort: Effort): Promise<number[]> {
  const plain = workload(which.shape, which.rules, seed);
  const { patterns, values } = which.fold ? inWindowsStyle(plain) : plain;
  const warmUpValues = values(effort.values * WARM_UP_ROUNDS);
  const entries: { name: Name; compiled: Compiled; count: number; times: number[] }[] = [];
  try {
    for (const { name, compile } of contenders) {
      const compiled = await compile(patterns, which.fold);
      const affordable = Math.round(ROUND_MS / (await warmUp(compiled, warmUpValues, effort.warmUpMs)));
      const count = entries.length === 0 ? effort.values : Math.max(affordable, MIN_VALUES);
      entries.push({ name, compiled, count, times: [] });
    }
    for (let round = 0; round < effort.rounds; round++) {
      const fresh = values(effort.values);
      let expected: Int32Array | undefined;
      for (const { name, compiled, count, times } of entries) {
        const given = fresh.slice(0, count);
        const { milliseconds, answers } = await compiled.run(given);
        times.push((milliseconds * 1e6) / given.length);
        expected ??= answers;
        check(name, given, answers, expected);
      }
    }
    return entries.map(({ times }) => median(times));
  } finally {
    for (const { compiled } of entries) compiled.dispose();
  }
}

/** Lets optimisers finish and lazy automata fill. Returns the milliseconds per value at the end. */
async function warmUp(compiled: Compiled, values: string[], budgetMs: number): Promise<number> {
  let perValue = 0;
  for (let used = 0, spent = 0; used < values.length && spent < budgetMs; ) {
    const affordable = Math.ceil((budgetMs - spent) / perValue);
    const next = values.slice(used, used + Math.min(used + 1, affordable));
    const { milliseconds } = await compiled.run(next);
    perValue = milliseconds / next.length;
    used += next.length;
    spent += milliseconds;
  }
  return perValue;
}

function check(name: Name, values: string[], answers: Int32Array, expected: Int32Array): void {
  const wrong = values.findIndex((_, i) => answers[i] !== expected[i]);
  if (wrong < 0) return;
  throw new Error(`For "${values[wrong]}", ${LABELS[name]} says ${answers[wrong]} and the engine ${expected[wrong]}`);
}
