// A set of patterns in WASM memory, and the calls that search it.
import { expectArray, expectString, expectStrings } from "./arguments.js";
import { BATCH_SIZE, batchSlots, engine, MIN_INPUT_LENGTH, recover, write } from "./wasm.js";

/** A batch ends once it is this long, and then mostly fits the room that the input buffer always has. */
const BATCH_LENGTH = MIN_INPUT_LENGTH - 512;

const undisposed = new FinalizationRegistry<number>((address) => engine().freeSet(address));

/** Adds as many patterns as share one copy and one call, and returns how many those are. */
function addBatch(patterns: readonly string[], first: number): number {
  const lengths = batchSlots();
  const most = Math.min(patterns.length - first, BATCH_SIZE);
  let joined = "";
  let count = 0;
  for (; count < most && joined.length < BATCH_LENGTH; count++) {
    const pattern = patterns[first + count] as string;
    lengths[count] = pattern.length;
    joined += pattern;
  }
  engine().addPatterns(count, write(joined));
  return count;
}

function compile(patterns: readonly string[], folds: number): number {
  const wasm = engine();
  try {
    const length = patterns.reduce((sum, pattern) => sum + pattern.length, 0);
    wasm.beginSet(folds, patterns.length, length);
    for (let next = 0; next < patterns.length; ) next += addBatch(patterns, next);
    return wasm.finishSet();
  } catch (error) {
    throw recover(error);
  }
}

function search(address: number, value: string, below: number): number {
  try {
    return engine().lastMatch(address, write(value), below);
  } catch (error) {
    throw recover(error);
  }
}

export function matchesOnce(pattern: string, value: string, folds: number): boolean {
  expectString(value, "value");
  const address = compile([pattern], folds);
  try {
    return search(address, value, 1) === 0;
  } finally {
    engine().freeSet(address);
  }
}

/** The collector watches this and not the object that a caller gets, because a method may outlive that object. */
export class CompiledSet {
  readonly count: number;
  private block: number;
  /** As in assembly/openings.ts. There are no `openings` if a value may open in any way. */
  private readonly catchAll: number;
  private readonly openings: Int32Array | undefined;

  constructor(patterns: readonly string[], folds: number) {
    const checked = expectStrings(patterns, "patterns");
    this.count = checked.length;
    this.block = compile(checked, folds);
    undisposed.register(this, this.block, this);
    const { memory, openingsOf } = engine();
    const address = openingsOf(this.block);
    const words = new Int32Array(memory.buffer.slice(address, address + 33 * 4));
    this.catchAll = words[0] as number;
    this.openings = words.subarray(1).every((word) => word === -1) ? undefined : words.subarray(1);
  }

  private address(): number {
    if (this.block === 0) throw new Error("This wildcard set has been disposed of");
    return this.block;
  }

  /** Whether the value's first two characters rule out every pattern but a catch-all. */
  private opensWithNoRule(value: string): boolean {
    if (this.openings === undefined || value.length < 2) return false;
    const first = value.charCodeAt(0);
    const second = value.charCodeAt(1);
    return (first | second) < 0x80 && (((this.openings[first & 31] as number) >> second) & 1) === 0;
  }

  lastMatch(value: string, below: number): number {
    const address = this.address();
    expectString(value, "value");
    return this.catchAll < below && this.opensWithNoRule(value) ? this.catchAll : search(address, value, below);
  }

  /** A copy or a call into WASM costs much the same whatever its size, so many values share one of each. */
  lastMatches(values: readonly string[]): Int32Array {
    expectArray(values, "values");
    const matches = new Int32Array(values.length);
    const lengths = new Int32Array(Math.min(matches.length, BATCH_SIZE));
    const indexes = new Int32Array(lengths.length);
    let index = 0;
    do {
      let joined = "";
      let count = 0;
      for (; index < matches.length && count < BATCH_SIZE && joined.length < BATCH_LENGTH; index++) {
        const value = values[index] as string;
        if (typeof value !== "string") expectString(value, `values[${index}]`);
        if (this.opensWithNoRule(value)) matches[index] = this.catchAll;
        else {
          lengths[count] = value.length;
          indexes[count++] = index;
          joined += value;
        }
      }
      const answers = this.searchJoined(joined, lengths, count);
      for (let at = 0; at < count; at++) matches[indexes[at] as number] = answers[at] as number;
    } while (index < matches.length);
    return matches;
  }

  private searchJoined(joined: string, lengths: Int32Array, count: number): Int32Array {
    const address = this.address();
    try {
      batchSlots().set(lengths);
      engine().lastMatches(address, count, write(joined), this.count);
    } catch (error) {
      throw recover(error);
    }
    // Memory may have grown, so the view is asked for again.
    return batchSlots();
  }

  mayMatchAfter(prefix: string): boolean {
    const address = this.address();
    try {
      return engine().mayMatchPrefix(address, write(prefix)) !== 0;
    } catch (error) {
      throw recover(error);
    }
  }

  dispose(): void {
    if (undisposed.unregister(this)) engine().freeSet(this.block);
    this.block = 0;
  }
}
