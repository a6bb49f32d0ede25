// Where two lists of rules answer differently.
//
// Such a value is won by some rule of the old list and some rule of the new, with different actions. So for each such
// pair, the words that stand for what both match are looked up in both lists. A rule that both lists have rules out
// nearly every pair, which keeps a small edit to a long list cheap.
import type { Action } from "../config/types.js";
import type { MatchOptions } from "../engine/wildcard.js";
import { leadingLiteral } from "../policy/patterns.js";
import type { RuleTable } from "../policy/rule-table.js";
import { alphabetOf, intersect, plainForms, type Spend, wordsOf } from "./words.js";

export type Side = { table: RuleTable; otherwise: Action };

export type Difference = { value: string; before: Action; after: Action };

/** The fallback has index -1. `twin` is the last place of the same pattern in the other list, or less than any. */
type Entry = { index: number; action: Action; forms: string[]; start: string; twin: number };

const NOWHERE = -2;
/** What a step of `intersect` costs, in looks at a pair. */
const STEP_COST = 40;

function entriesOf(side: Side, other: Side, fold: MatchOptions): Entry[] {
  const places = new Map(other.table.patterns.map((pattern, index) => [pattern, index]));
  const entries = side.table.patterns.map((pattern, index) => {
    const forms = plainForms(pattern);
    // Only a quick test, so under a fold it keeps to the characters whose cases are plain.
    const literal = leadingLiteral(forms[0] ?? "");
    const start = fold.caseInsensitive
      ? literal
          .replace(/[^ -~].*/s, "")
          .toLowerCase()
          .replaceAll("\\", "/")
      : literal;
    return {
      index,
      action: side.table.rules[index]?.action ?? side.otherwise,
      forms,
      start,
      twin: places.get(pattern) ?? NOWHERE,
    };
  });
  return [{ index: -1, action: side.otherwise, forms: ["*"], start: "", twin: -1 }, ...entries];
}

/** One for each rule that changes an answer, and each way in which it does. */
export function* differences(before: Side, after: Side, fold: MatchOptions, spend: Spend): Iterable<Difference> {
  const alphabet = alphabetOf([...before.table.patterns, ...after.table.patterns]);
  const spendSteps: Spend = (steps) => spend(steps * STEP_COST);

  function witness(old: Entry, fresh: Entry): string | undefined {
    const isWon = (value: string): boolean =>
      before.table.last(value) === old.index && after.table.last(value) === fresh.index;
    for (const [a, b] of old.forms.flatMap((x) => fresh.forms.map((y) => [x, y] as const))) {
      for (const form of intersect(a, b, fold, spendSteps)) {
        for (const word of wordsOf(form, alphabet)) {
          spendSteps(1);
          if (isWon(word))
            return [..."xyz0"].map((plain) => word.replaceAll(alphabet.filler, plain)).find(isWon) ?? word;
        }
      }
    }
    return undefined;
  }

  const olds = entriesOf(before, after, fold);

  const freshes = entriesOf(after, before, fold);
  const byTwin = freshes.toSorted((a, b) => a.twin - b.twin || a.index - b.index);
  // For each prefix of `byTwin`, the highest index in it.
  let highest = NOWHERE;
  const reach = byTwin.map(({ index }) => {
    highest = Math.max(highest, index);
    return highest;
  });
  const added = byTwin.filter(({ twin }) => twin === NOWHERE);
  const reported = new Set<string>();
  let end = added.length;
  for (const old of olds) {
    // A new rule that the old list has after `old` would win there too, and likewise the other way round.
    while ((byTwin[end]?.twin ?? Number.POSITIVE_INFINITY) <= old.index) end++;
    let start = end;
    while (start > added.length && (reach[start - 1] ?? NOWHERE) >= old.twin) start--;
    spend(added.length + end - start);
    for (const fresh of added.concat(byTwin.slice(start, end))) {
      const mayMeet = old.start.startsWith(fresh.start) || fresh.start.startsWith(old.start);
      if (fresh.action === old.action || fresh.index < old.twin || !mayMeet) continue;
      const isRemoval = old.twin === NOWHERE && fresh.twin !== NOWHERE;
      const key = `${isRemoval ? `old ${old.index}` : fresh.index} ${old.action} ${fresh.action}`;
      const value = reported.has(key) ? undefined : witness(old, fresh);
      if (value === undefined) continue;
      reported.add(key);
      yield { value, before: old.action, after: fresh.action };
    }
  }
}
