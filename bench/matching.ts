// Times the contenders on one case. Rounds take turns between them and the median counts,
// so that a busy moment on the machine moves a ratio as little as possible.
import { type Case, type Compiled, type Contender, GaveUp, LABELS, type Name } from "./contender.js";
import { mean, median } from "./statistics.js";
import { inWindowsStyle, workload } from "./workloads.js";

export type Cost = { freshNs: number; repeatedNs: number; compileMs: number };
export type Matching = Case & { costs: Partial<Record<Name, Cost>>; answersChecked: number; notes: string[] };

/** A slow contender gets as many of a round's values as fit in `roundMs`. Compiling repeats until `compileMs`. */
const SHORT = { rounds: 9, roundMs: 12, warmUpMs: 120, warmUpValues: 30_000, compileMs: 100 };
const FULL = { rounds: 21, roundMs: 60, warmUpMs: 2000, warmUpValues: 200_000, compileMs: 1000 };
const VALUES_PER_ROUND = 10_000;
const SMALL_SET = 100;
const SMALL_SETS = 7;
const MIN_VALUES = 2;
const REPEATED_VALUES = 100;
const REPEATED_ROUNDS = 3;

type Entry = { compiled: Compiled; valueCount: number; fresh: number[]; repeated: number[]; compiles: number[] };

/** No seed is used twice: V8 keeps compiled regular expressions by their source, which would make compiling free. */
let lastSeed = 0;

/** The first contender's answers are the ones that the others must give. */
export async function measureMatching(which: Case, contenders: Contender[], full: boolean): Promise<Matching> {
  const effort = full ? FULL : SHORT;
  if (which.rules > SMALL_SET) return measureSet(which, contenders, full, effort);
  // Chance decides whether a small set has a rule that begins with a star, which changes everyone's cost.
  const share = {
    ...effort,
    rounds: effort.rounds / 3,
    warmUpMs: effort.warmUpMs / 3,
    compileMs: effort.compileMs / SMALL_SETS,
  };
  const sets: Matching[] = [];
  while (sets.length < SMALL_SETS) sets.push(await measureSet(which, contenders, full, share));
  const costs: Matching["costs"] = {};
  for (const { name } of contenders) {
    const all = sets.flatMap((set) => set.costs[name] ?? []);
    const over = (cost: keyof Cost): number => mean(all.map((each) => each[cost]));
    if (all.length === sets.length)
      costs[name] = { freshNs: over("freshNs"), repeatedNs: over("repeatedNs"), compileMs: over("compileMs") };
  }
  const answersChecked = sets.reduce((sum, set) => sum + set.answersChecked, 0);
  return { ...which, costs, answersChecked, notes: sets.flatMap((set) => set.notes) };
}

async function measureSet(
  which: Case,
  contenders: Contender[],
  full: boolean,
  effort: typeof SHORT,
): Promise<Matching> {
  const result: Matching = { ...which, costs: {}, answersChecked: 0, notes: [] };
  const entries = new Map<Contender, Entry>();
  const plain = workload(which.shape, which.rules, ++lastSeed);
  const { patterns, values } = which.fold ? inWindowsStyle(plain) : plain;

  async function unlessItGivesUp(contender: Contender, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof GaveUp)) throw error;
      entries.get(contender)?.compiled.dispose();
      entries.delete(contender);
      result.notes.push(`${LABELS[contender.name]}, ${which.rules} rules of ${which.shape}: ${error.message}.`);
    }
  }

  async function runRound(kind: "fresh" | "repeated", valuesFor: (count: number) => string[]): Promise<void> {
    let expected: Int32Array = new Int32Array(0);
    for (const [contender, entry] of entries) {
      await unlessItGivesUp(contender, async () => {
        const given = valuesFor(contender === contenders[0] ? VALUES_PER_ROUND : entry.valueCount);
        const { milliseconds, answers } = await entry.compiled.run(given);
        entry[kind].push((milliseconds * 1e6) / given.length);
        if (contender === contenders[0]) expected = answers;
        else if (contender.name !== "read") result.answersChecked += check(contender, given, answers, expected);
      });
    }
  }

  const warmUpValues = values(effort.warmUpValues);
  for (const contender of contenders.filter(({ maxRules }) => which.rules <= maxRules(which, full))) {
    await unlessItGivesUp(contender, async () => {
      const compiled = await contender.compile(patterns, which.fold);
      const perValue = await warmUp(compiled, warmUpValues, effort.warmUpMs);
      const valueCount = Math.min(Math.max(Math.round(effort.roundMs / perValue), MIN_VALUES), VALUES_PER_ROUND);
      entries.set(contender, {
        compiled,
        valueCount,
        fresh: [],
        repeated: [],
        compiles: [compiled.compileMilliseconds],
      });
    });
  }

  for (let round = 0; round < effort.rounds; round++) {
    const fresh = values(VALUES_PER_ROUND);
    await runRound("fresh", (count) => fresh.slice(0, count));
  }
  const few = values(REPEATED_VALUES);
  const repeated = Array.from({ length: VALUES_PER_ROUND }, (_, i) => few[i % few.length] as string);
  for (let round = 0; round < REPEATED_ROUNDS; round++) await runRound("repeated", (count) => repeated.slice(0, count));

  for (let round = 1; round < effort.rounds && !which.fold; round++) {
    const pending = [...entries].filter(
      ([{ name }, { compiles }]) =>
        name !== "read" && name !== "batch" && compiles.reduce((sum, time) => sum + time) < effort.compileMs,
    );
    if (pending.length === 0) break;
    const other = workload(which.shape, which.rules, ++lastSeed).patterns;
    for (const [contender, { compiles }] of pending) {
      await unlessItGivesUp(contender, async () => {
        const compiled = await contender.compile(other, which.fold);
        compiles.push(compiled.compileMilliseconds);
        compiled.dispose();
      });
    }
  }

  for (const [{ name }, entry] of entries) {
    entry.compiled.dispose();
    result.costs[name] = {
      freshNs: median(entry.fresh),
      repeatedNs: median(entry.repeated),
      compileMs: median(entry.compiles),
    };
  }
  return result;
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

function check({ name }: Contender, values: string[], answers: Int32Array, expected: Int32Array): number {
  const wrong = values.findIndex((_, i) => answers[i] !== expected[i]);
  if (wrong < 0) return values.length;
  throw new Error(`For "${values[wrong]}", ${LABELS[name]} says ${answers[wrong]} and the engine ${expected[wrong]}`);
}
