// Which rules no value can reach.
import type { Rule } from "../config/types.js";
import type { RuleTable } from "../policy/rules/rule-table.js";
import { type Alphabet, plainForms, type Spend, wordsOf } from "./words.js";

/** The later rules that together cover the rule at `index`, or undefined if some value reaches it. */
export function coveringRules(table: RuleTable, index: number, alphabet: Alphabet, spend: Spend): Rule[] | undefined {
  const covering = new Set<number>();
  for (const form of plainForms(table.patterns[index] ?? "")) {
    let isFirst = true;
    for (const word of wordsOf(form, alphabet)) {
      const winner = table.last(word);
      if (winner <= index) return undefined;
      covering.add(winner);
      // A rule that counts no characters and matches the first word matches them all.
      if (isFirst && !table.patterns[winner]?.includes("?")) break;
      isFirst = false;
      spend(1);
    }
  }
  return [...covering].sort((a, b) => a - b).flatMap((winner) => table.rules[winner] ?? []);
}
