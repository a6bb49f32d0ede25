// The few allow rules that would remove the most prompts.
import { tablesOf } from "../config/surfaces.js";
import { wildcardMatch } from "../engine/wildcard.js";
import { splitEffect } from "../policy/rules/effect-rules.js";

/** An allow rule, and how many more prompts go once it joins the ones before it. */
export type Suggestion = { surface: string; pattern: string; removes: number };

const MOST_SUGGESTIONS = 8;

type Allow = Omit<Suggestion, "removes">;

/** `~/lib/*` also removes the prompts that `~/lib/a/*` would. */
function covers(wide: Allow, narrow: Allow): boolean {
  const [a, b] = [splitEffect(wide.pattern), splitEffect(narrow.pattern)];
  return (
    tablesOf(narrow.surface).every((table) => tablesOf(wide.surface).includes(table)) &&
    (a.effect === undefined || a.effect === b.effect) &&
    wildcardMatch(a.pattern, b.pattern)
  );
}

/** `needs` counts the prompts by the rules that would remove them, written one a line as JSON. */
export function bestRules(needs: ReadonlyMap<string, number>): Suggestion[] {
  let open = [...needs].map(([key, count]) => ({ rules: key.split("\n"), count }));
  const chosen: Suggestion[] = [];
  while (open.length > 0 && chosen.length < MOST_SUGGESTIONS) {
    // A prompt that needs several rules gives each a share, or none of them would ever be picked.
    const shares = new Map<string, number>();
    for (const { rules, count } of open)
      for (const rule of rules) shares.set(rule, (shares.get(rule) ?? 0) + count / rules.length);
    const [best] = [...shares].reduce((a, b) => (b[1] > a[1] ? b : a));
    const allow: Allow = JSON.parse(best);
    const met = new Set([...shares.keys()].filter((rule) => rule === best || covers(allow, JSON.parse(rule))));
    const rest = open.map(({ rules, count }) => ({ rules: rules.filter((rule) => !met.has(rule)), count }));
    open = rest.filter(({ rules }) => rules.length > 0);
    chosen.push({
      ...allow,
      removes: rest.reduce((sum, { rules, count }) => sum + (rules.length === 0 ? count : 0), 0),
    });
  }
  return chosen.slice(0, chosen.findLastIndex(({ removes }) => removes > 0) + 1);
}
