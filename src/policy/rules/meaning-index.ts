// The asks and denies on known programs, compiled so that a command can be matched by its meaning.
import type { Rule } from "../../config/types.js";
import { compileMatcher, type Matcher, type MatchOptions, wildcardMatch } from "../../engine/wildcard.js";
import type { CanonicalOption } from "../../programs/canonical.js";
import { findCmdlet, findProgram } from "../../programs/catalog.js";
import type { NamedRow } from "../../programs/names.js";
import { isWantedOption, type RuleMeaning, readRuleMeaning, type WantedOption } from "../../programs/rule-meaning.js";
import { ANY_MANAGER, runsScripts } from "../../programs/scripts.js";
import type { CommandReading, Spelling } from "../../shell/types.js";
import { hasWildcard, isCatchAll } from "./patterns.js";

/** `hasOptions`: the command has all of the rule's options. If not, only the rest of the rule matches. */
export type MeaningMatch = { index: number; spelling: Spelling; hasOptions: boolean };

export type MeaningIndex = {
  matches(reading: CommandReading): MeaningMatch[];
  /** Whether some ask or deny other than `*` could match a text with this first word. */
  mayStartWith(word: string): boolean;
  dispose(): void;
};

type Written = { index: number; row: NamedRow };
type Compiled = { rules: { index: number; meaning: RuleMeaning }[]; matcher: Matcher };

function firstWord(text: string): string {
  const space = text.indexOf(" ");
  return space < 0 ? text : text.slice(0, space);
}

/** The rules by their program. Reading each of 100,000 rules would take long, so that waits until its program is run. */
function groupByProgram(
  rules: readonly Rule[],
  patterns: readonly string[],
  fold: MatchOptions,
): { groups: Map<string, Written[]>; firstWords: Set<string> } {
  const groups = new Map<string, Written[]>();
  const firstWords = new Set<string>();
  function add(index: number, name: string, row: NamedRow | undefined): void {
    if (!row || hasWildcard(name)) return;
    const program = firstWord(row.command.sameAs ?? row.name);
    for (const key of runsScripts(row.command) ? [program, ANY_MANAGER] : [program])
      if (!groups.get(key)?.push({ index, row })) groups.set(key, [{ index, row }]);
  }
  patterns.forEach((pattern, index) => {
    if (rules[index]?.action === "allow") return;
    const name = firstWord(pattern);
    if (!isCatchAll(pattern)) firstWords.add(name);
    // Only PowerShell's rules ignore letter case.
    add(index, name, findProgram(fold.caseInsensitive ? name.toLowerCase() : name));
    if (fold.caseInsensitive) add(index, name, findCmdlet(name));
  });
  return { groups, firstWords };
}

export function compileMeanings(rules: readonly Rule[], patterns: readonly string[], fold: MatchOptions): MeaningIndex {
  const { groups, firstWords } = groupByProgram(rules, patterns, fold);
  const startsAnyhow = fold.caseInsensitive || [...firstWords].some(hasWildcard);
  const compiled = new Map<string, Compiled>();

  function compiledFor(program: string): Compiled | undefined {
    const group = groups.get(program);
    if (!group || compiled.has(program)) return compiled.get(program);
    const meanings = group.flatMap(({ index, row }) => {
      const meaning = readRuleMeaning(patterns[index] ?? "", row);
      if (program !== ANY_MANAGER) return meaning ? [{ index, meaning }] : [];
      if (meaning?.script === undefined) return [];
      return [{ index, meaning: { ...meaning, withoutOptions: meaning.script, options: meaning.scriptOptions } }];
    });
    const matcher = compileMatcher(
      meanings.map(({ meaning }) => meaning.withoutOptions),
      fold,
    );
    return compiled.set(program, { rules: meanings, matcher }).get(program);
  }

  const isGiven = (wanted: WantedOption, options: readonly CanonicalOption[]): boolean =>
    options.some(
      (given) =>
        isWantedOption(wanted, given) &&
        (wanted.value === undefined || wildcardMatch(wanted.value, given.value ?? "", fold)),
    );

  function matches({ programs, options, dryRun, withoutOptions, isAnyScript }: CommandReading): MeaningMatch[] {
    const found: MeaningMatch[] = [];
    for (const { rules: own, matcher } of programs.map(compiledFor).filter((each) => each !== undefined)) {
      for (const spelling of withoutOptions()) {
        for (const { index } of isAnyScript ? own : []) found.push({ index, spelling, hasOptions: false });
        for (let at = matcher.lastMatch(spelling.text); at >= 0; at = matcher.lastMatch(spelling.text, at)) {
          const { index, meaning } = own[at] as Compiled["rules"][number];
          if (dryRun && !meaning.options.some((option) => isWantedOption(option, dryRun))) continue;
          found.push({ index, spelling, hasOptions: meaning.options.every((option) => isGiven(option, options)) });
        }
      }
    }
    return found;
  }

  return {
    matches,
    mayStartWith: (word) => startsAnyhow || firstWords.has(word),
    dispose() {
      for (const { matcher } of compiled.values()) matcher.dispose();
    },
  };
}
