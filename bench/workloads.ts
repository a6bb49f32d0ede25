// Seeded rule sets and values.
// `commands` and `paths` follow the pattern shapes of 25 public configs (993 rules):
// mostly `prefix*`, then exact, `*suffix`, several stars and `*infix*`.
// `stars` is the bad case for an automaton: three floating literals in every rule.

export const SHAPES = ["commands", "paths", "stars"] as const;
export type Shape = (typeof SHAPES)[number];

export type Workload = {
  patterns: string[];
  /** New values on every call. Half are made from a rule. */
  values(count: number): string[];
};

type Maker = () => string;

export function workload(shape: Shape, ruleCount: number, seed = 1): Workload {
  let state = seed >>> 0;
  const below = (n: number): number => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % n;
  };
  const oneOf = (items: string[]): string => items[below(items.length)] ?? "";
  const letter: Maker = () => String.fromCharCode(97 + below(26));
  const words = Array.from({ length: 4000 }, () => Array.from({ length: 3 + below(6) }, letter).join(""));
  const w: Maker = () => oneOf(words);
  const pick = (weighted: [percent: number, make: Maker][]): string => {
    let roll = below(100);
    for (const [percent, make] of weighted) {
      roll -= percent;
      if (roll < 0) return make();
    }
    throw new Error("The weights must add up to 100");
  };

  const shapes: Record<Shape, { rule: Maker; stranger: Maker; filler: Maker }> = {
    commands: {
      rule: () =>
        pick([
          [92, () => `${w()} ${w()} *`],
          [4, () => `${w()} ${w()} --${w()}`],
          [4, () => `${w()} * --${w()}*`],
        ]),
      stranger: () => `${w()} ${w()} --${w()} ${w()}/${w()}.${w()}`,
      filler: () => `${w()} ${w()}`,
    },
    paths: {
      rule: () =>
        pick([
          [55, () => `/home/u/${w()}/${w()}/*`],
          [15, () => `/home/u/${w()}/${w()}.${w()}`],
          [12, () => `*.${w()}`],
          [10, () => `*/${w()}/*`],
          [8, () => `/home/u/${w()}/*/${w()}*.${w()}`],
        ]),
      stranger: () => `/home/u/${w()}/${w()}/${w()}/${w()}.${w()}`,
      filler: () => `${w()}/${w()}`,
    },
    stars: {
      rule: () => `*${w()}*${w()}*${w()}*`,
      stranger: () => `/home/u/${w()}/${w()}/${w()}/${w()}.${w()}`,
      filler: () => `${w()}/${w()}`,
    },
  };
  const { rule, stranger, filler } = shapes[shape];

  const patterns = ["*", ...Array.from({ length: ruleCount - 1 }, rule)];
  const value: Maker = () => (below(2) ? oneOf(patterns).replaceAll("*", filler) : stranger());
  return { patterns: flatten(patterns), values: (count) => flatten(Array.from({ length: count }, value)) };
}

/** The same rules, with values that match them only under the win32 fold. */
export function inWindowsStyle({ patterns, values }: Workload): Workload {
  const restyle = (value: string): string => value.replaceAll("/", "\\").replaceAll("e", "E");
  return { patterns, values: (count) => flatten(values(count).map(restyle)) };
}

/** Concatenated strings are ropes until first read. Those parsed from a config or a tool call are not. */
export function flatten(strings: string[]): string[] {
  return JSON.parse(JSON.stringify(strings));
}
