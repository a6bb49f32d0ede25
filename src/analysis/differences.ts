// Where two lists of rules answer differently.
//
// Such a value is won by some rule of the old list and some rule of the new, with different actions. So for each such
// pair, the words that stand for what both match are looked up in both lists. A rule that both lists have rules out
// nearly every pair, which keeps a small edit to a long list cheap.
import { type Action, isStricter } from "../config/types.js";
import type { MatchOptions } from "../engine/wildcard.js";
import { leadingLiteral } from "../policy/rules/patterns.js";
import type { Side } from "./answers.js";
import { type Alphabet, intersect, plainForms, type Spend, wordsOf } from "./words.js";

export type Search = {
  fold: MatchOptions;
  spend: Spend;
  alphabet: Alphabet;
  /** A witness matches this pattern too. */
  within?: string;
  /** Whether the value shows the change with all the layers applied. */
  shows(value: string, loosened: boolean): boolean;
  /** For each layer that may hide a change, the patterns under which it may not. */
  openings(loosened: boolean): string[][];
  /** The changes that have a witness already. */
  reported: Set<string>;
};

/** `winners` holds the indexes of the old and the new rule that match the value. */
export type Difference = { value: string; loosened: boolean; winners: [number, number] };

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
export function* differences(before: Side, after: Side, search: Search): Iterable<Difference> {
  const { fold, spend, alphabet, within, reported } = search;
  const spendSteps: Spend = (steps) => spend(steps * STEP_COST);

  function* meet(forms: Iterable<string>, others: readonly string[]): Iterable<string> {
    for (const form of forms) for (const other of others) yield* intersect(form, other, fold, spendSteps);
  }

  function witness(old: Entry, fresh: Entry, loosened: boolean): string | undefined {
    const isWon = (value: string): boolean =>
      before.table.last(value) === old.index && after.table.last(value) === fresh.index;

    function among(forms: Iterable<string>, openings?: string[][]): string | undefined {
      for (const form of forms) {
        let isHidden = false;
        for (const word of wordsOf(form, alphabet)) {
          spendSteps(1);
          if (!isWon(word)) continue;
          const plain = [..."xyz0"].map((letter) => word.replaceAll(alphabet.filler, letter));
          const found = [...plain, word].find((value) => isWon(value) && search.shows(value, loosened));
          if (found !== undefined) return found;
          isHidden = true;
        }
        // Another layer is stricter here, but may make an exception for a part of this form.
        const layers = isHidden ? (openings ?? search.openings(loosened)) : [];
        for (const [at, patterns] of layers.entries()) {
          const found = among(meet([form], patterns.flatMap(plainForms)), layers.slice(at + 1));
          if (found !== undefined) return found;
        }
      }
      return undefined;
    }
    const shared = meet(old.forms, fresh.forms);
    return among(within === undefined ? shared : meet(shared, [within]));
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
      const loosened = isStricter(old.action, fresh.action);
      const value = reported.has(key) ? undefined : witness(old, fresh, loosened);
      if (value === undefined) continue;
      reported.add(key);
      yield { value, loosened, winners: [old.index, fresh.index] };
    }
  }
}
