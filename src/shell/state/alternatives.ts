// We do not know which branches a script takes, so each thing that the shell keeps is a list of alternatives: after
// `if …; then a=1; else a=2; fi`, the values of `a` are ["1", "2"]. One alternative may be "unknown".
import { UNKNOWN } from "../../basics/unknown.js";

const MOST_ALTERNATIVES = 32;
const MOST_CHARACTERS = 65_536;

/** The operations on the alternatives for one type of thing. Each returns its input itself if nothing changes. */
export class Alternatives<T> {
  /** The alternatives for something of which nothing is known. */
  readonly unknown: readonly [T];
  readonly #same: (a: T, b: T) => boolean;
  readonly #characters: (one: T) => number;

  constructor(unknown: T, same: (a: T, b: T) => boolean, characters: (one: T) => number) {
    this.unknown = [unknown];
    this.#same = same;
    this.#characters = characters;
  }

  #has(all: readonly T[], one: T): boolean {
    for (const other of all) if (other === one || this.#same(other, one)) return true;
    return false;
  }

  mayBeUnknown(all: readonly T[]): boolean {
    return this.#has(all, this.unknown[0]);
  }

  distinct(all: readonly T[], most = Number.POSITIVE_INFINITY): T[] {
    const found: T[] = [];
    for (const one of all) if (found.length < most && !this.#has(found, one)) found.push(one);
    return found;
  }

  /** Past the limit, "unknown" stands for the alternatives that are dropped. */
  union(a: readonly T[], b: readonly T[]): readonly T[] {
    if (a === b || b.every((one) => this.#has(a, one))) return a;
    const all = this.distinct([...a, ...b], MOST_ALTERNATIVES + 1);
    return all.length > MOST_ALTERNATIVES ? this.distinct([...this.unknown, ...all], MOST_ALTERNATIVES) : all;
  }

  orUnknown(all: readonly T[]): readonly T[] {
    return this.union(all, this.unknown);
  }

  /** Where two branches meet. What only one of them set may still be whatever it was before. */
  join(a: readonly T[] | undefined, b: readonly T[] | undefined): readonly T[] | undefined {
    return a ? this.union(a, b ?? this.unknown) : b && this.orUnknown(b);
  }

  /** What to store in place of `old`. An alternative that is too long to keep becomes unknown. */
  replace(old: readonly T[] | undefined, now: readonly T[] | undefined): readonly T[] | undefined {
    if (old === now || (old?.length === 1 && now?.length === 1 && this.#has(old, now[0] as T))) return old;
    return now?.map((one) => (this.#characters(one) > MOST_CHARACTERS ? this.unknown[0] : one));
  }
}

export type Values = readonly string[];

export const VALUES = new Alternatives<string>(
  UNKNOWN,
  (a, b) => a === b,
  (value) => value.length,
);

export const UNKNOWN_VALUES: Values = VALUES.unknown;
