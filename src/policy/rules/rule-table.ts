// The rules of one surface, compiled.
import { isPathSurface, surfaceNamed, undirected } from "../../config/surfaces.js";
import type { Action, Rule } from "../../config/types.js";
import { compileMatcher, type MatchOptions } from "../../engine/wildcard.js";
import type { Machine } from "../../paths/disk.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import { GROUPS } from "../../programs/groups.js";
import type { Effect, Group } from "../../programs/spec.js";
import type { CommandReading } from "../../shell/types.js";
import { splitEffect } from "./effect-rules.js";
import { hasStandIn, withLiteralDirectories, withStandIns } from "./literal-wildcards.js";
import { compileMeanings, type MeaningIndex, type MeaningMatch } from "./meaning-index.js";
import { foldOf, hasWildcard, isCatchAll, leadingLiteral, matchedAs, readingsOf } from "./patterns.js";
import { compileRest } from "./rest-of-repository.js";

export type RuleTable = {
  /** One with `{repo}` is here once for each worktree. */
  rules: readonly Rule[];
  machine: Machine;
  /**
   * The rules' patterns as they are matched. A rule on an effect keeps its `@name`, except in that effect's table. One on
   * a path may hold the stand-ins of `literal-wildcards.ts`.
   */
  patterns: readonly string[];
  /** What a search must also look for, since asks and denies hold in the rest of the repository too. */
  alsoSought: readonly string[];
  /** The index of the last rule below `below` that matches, or -1. */
  last(value: string, below?: number): number;
  /** The ask and deny rules that go on from `prefix`. For `git ` that includes `git push *`, with the rest `push `. */
  guardsAfter(prefix: string): { index: number; rest: string }[];
  /** Whether any ask or deny is more specific than `*`. */
  hasSpecificGuards(): boolean;
  /** False if no ask or deny could match a command that starts with this word. */
  mayGuard(firstWord: string): boolean;
  /** The asks and denies that match one reading of a command by its meaning. */
  matchMeaning(reading: CommandReading): MeaningMatch[];
  /** The same rules, where those on this effect and on the command's group match too. In the table itself, no rule on an effect matches. */
  forEffect(effect: EffectOrUnknown | Group, groupOf?: () => Group | undefined): RuleTable;
  dispose(): void;
};

/** A rule that is in no file, for matching approvals and the like as rules are matched. */
export const allowRule = (surface: string, pattern: string): Rule => ({
  surface,
  pattern,
  action: "allow",
  source: "",
  line: 0,
  column: 0,
});

/** Finds the asks and denies by their leading text. */
function guardFinder(
  indexes: readonly number[],
  patterns: readonly string[],
  fold: MatchOptions,
): RuleTable["guardsAfter"] {
  const keyOf = (text: string): string => (fold.caseInsensitive ? text.toLowerCase() : text);
  const guards = indexes
    .map((index) => ({ index, literal: keyOf(leadingLiteral(patterns[index] ?? "")) }))
    .sort((a, b) => (a.literal < b.literal ? -1 : 1));
  return (text) => {
    const prefix = keyOf(text);
    let low = 0;
    for (let high = guards.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((guards[middle]?.literal ?? "") < prefix) low = middle + 1;
      else high = middle;
    }
    const found = [];
    for (let guard = guards[low]; guard?.literal.startsWith(prefix); guard = guards[++low]) {
      // A rule that ends here matches if nothing more comes. One with a wildcard here has been matched as the text stands.
      if (guard.literal === prefix && hasWildcard(patterns[guard.index] ?? "")) continue;
      found.push({ index: guard.index, rest: guard.literal.slice(prefix.length) });
    }
    return found;
  };
}

/** `spell` gives the form in which a written pattern is matched. */
export function compileTable(
  given: readonly Rule[],
  surface: string,
  machine: Machine,
  spell = (pattern: string, action?: Action, on = machine): string => matchedAs(pattern, surface, on, action),
): RuleTable {
  const fold = foldOf(surface, machine.platform);
  const isOnPaths = isPathSurface(surface);
  const readings = isOnPaths
    ? given.flatMap((rule) => readingsOf(rule.pattern, machine).map((on) => ({ rule, on })))
    : undefined;
  const rules = readings?.map(({ rule }) => rule) ?? given;
  const spelled = rules.map(({ pattern, action }, index) => spell(pattern, action, readings?.[index]?.on));
  const rest =
    isOnPaths && undirected(surface) !== "external_directory" ? compileRest(rules, spelled, machine, fold) : undefined;
  const hasStandIns = withLiteralDirectories(machine) !== machine && spelled.some(hasStandIn);
  const mayHaveEffects = surfaceNamed(surface).matches === "command" && spelled.some((pattern) => pattern[0] === "@");
  const patterns = mayHaveEffects ? [...spelled] : spelled;
  const effects = new Map<number, Effect | Group>();
  for (const [index, written] of mayHaveEffects ? spelled.entries() : []) {
    const { effect, pattern } = splitEffect(written);
    if (!effect) continue;
    patterns[index] = spell(pattern);
    effects.set(index, effect);
  }
  // One automaton serves every effect. Each effect's table passes over the rules on the others.
  const matcher = rules.length > 0 ? compileMatcher(patterns, fold) : undefined;
  const named = new Set<EffectOrUnknown | Group>(effects.values());
  const namesGroup = GROUPS.some((group) => named.has(group));
  const tables = new Map<string, RuleTable>();
  let guardsAfter: RuleTable["guardsAfter"] | undefined;
  let meanings: MeaningIndex | undefined;
  let hasGuards: boolean | undefined;
  const isGuard = (index: number): boolean => rules[index]?.action !== "allow" && !isCatchAll(patterns[index] ?? "");

  function tableFor(effect: EffectOrUnknown | Group, group?: Group): RuleTable {
    const applies = (index: number): boolean =>
      (effects.get(index) ?? effect) === effect || (group !== undefined && effects.get(index) === group);
    return {
      rules,
      machine,
      patterns:
        named.has(effect) || group
          ? spelled.map((written, index) => (applies(index) ? (patterns[index] ?? "") : written))
          : spelled,
      alsoSought: rest?.sought ?? [],
      last(text, below) {
        const value = hasStandIns ? withStandIns(text) : text;
        let index = matcher?.lastMatch(value, below) ?? -1;
        while (effects.size > 0 && !applies(index)) index = matcher?.lastMatch(value, index) ?? -1;
        return rest ? rest.last(text, index, below) : index;
      },
      guardsAfter(prefix) {
        guardsAfter ??= guardFinder([...rules.keys()].filter(isGuard), patterns, fold);
        return guardsAfter(prefix).filter(({ index }) => applies(index));
      },
      hasSpecificGuards() {
        hasGuards ??= rules.some((_, index) => isGuard(index));
        return hasGuards;
      },
      mayGuard(firstWord) {
        meanings ??= compileMeanings(rules, patterns, fold);
        return meanings.mayStartWith(firstWord);
      },
      matchMeaning(reading) {
        meanings ??= compileMeanings(rules, patterns, fold);
        return meanings.matches(reading).filter(({ index }) => applies(index));
      },
      forEffect(other, groupOf) {
        const itsGroup = namesGroup ? groupOf?.() : undefined;
        if (!itsGroup && !named.has(other)) return plain;
        const key = itsGroup ? `${other} ${itsGroup}` : other;
        return tables.get(key) ?? (tables.set(key, tableFor(other, itsGroup)).get(key) as RuleTable);
      },
      dispose() {
        matcher?.dispose();
        meanings?.dispose();
        rest?.dispose();
      },
    };
  }
  const plain = tableFor("unknown");
  return plain;
}

/** The last rule that matches any of the values, or -1. */
export const lastOfAny = (table: RuleTable, values: readonly string[], below?: number): number =>
  values.reduce((last, value) => Math.max(last, table.last(value, below)), -1);

/** The last rule that matches, passing over each allow that does not count. */
export function lastCounting(
  table: RuleTable,
  value: string,
  counts: (index: number, value: string) => boolean,
): number {
  let index = table.last(value);
  while (table.rules[index]?.action === "allow" && !counts(index, value)) index = table.last(value, index);
  return index;
}
