// Locked rules. Each file that has some gets a layer of its own, which no other file's rules are part of.
import type { Config } from "../../config/parse.js";
import { FALLBACK } from "../../config/rules.js";
import { undirected } from "../../config/surfaces.js";
import type { Rule } from "../../config/types.js";
import { allowRule } from "./rule-table.js";

/** A layer that only tightens has nothing against what none of its rules matches. */
const NO_FALLBACK: Rule = allowRule(FALLBACK, "*");

/** Tells, rule by rule in one file, whether an earlier deny of that file might be what the rule is an exception to. */
function afterDeny(rules: readonly Rule[], counts: (deny: Rule) => boolean): boolean[] {
  const isDeny = (rule: Rule): boolean => rule.action === "deny" && counts(rule);
  const hasFallback = rules.some((rule) => rule.surface === FALLBACK && isDeny(rule));
  const denied = new Set<string>();
  return rules.map((rule) => {
    const isAfter = hasFallback || denied.has(undirected(rule.surface));
    if (isDeny(rule)) denied.add(undirected(rule.surface));
    return isAfter;
  });
}

/**
 * The rules that take their place among those of the other files. Locked ones are left to their own layer, or `guardrails`
 * would turn another file's deny of `git push --force` into an ask. An exception to the file's own plain deny has to stay.
 */
export function rankedRules({ rules, hasLocks }: Pick<Config, "rules" | "hasLocks">): readonly Rule[] {
  if (!hasLocks) return rules;
  const isException = afterDeny(rules, ({ locked }) => !locked);
  return rules.filter(({ locked, action }, at) => !locked || (action === "ask" && isException[at]));
}

/**
 * A locked ask that stays among the ranked rules would also override the denies of the files before its own. So for each
 * file that has one, this gives those files' rules, followed only by the later rules that may lift a deny.
 */
export function beforeLockedAsks(base: readonly Rule[], files: readonly (readonly Rule[])[]): Rule[][] {
  const mayLift = ({ locked, action }: Rule): boolean => !locked && action !== "deny";
  return files.flatMap((rules, at) =>
    rules.some(({ locked }) => locked)
      ? [base.concat(...files.slice(0, at), files.slice(at).flat().filter(mayLift))]
      : [],
  );
}

/** A file's locked rules, and the rules of that file which make exceptions to them. */
export function lockedRules(rules: readonly Rule[]): Rule[] {
  const isException = afterDeny(rules, ({ locked }) => Boolean(locked));
  const kept = [NO_FALLBACK];
  rules.forEach((rule, at) => {
    if (rule.locked || rule.action === "allow") kept.push(rule);
    // The ask itself is among the ranked rules. Here it only has to end the lock.
    else if (rule.action === "ask" && isException[at] && rule.surface !== FALLBACK)
      kept.push({ ...rule, action: "allow" });
  });
  return kept;
}

/** All of a managed file's asks and denies are locked. */
export const managedRules = (rules: readonly Rule[]): Rule[] => [
  NO_FALLBACK,
  ...rules.map((rule): Rule => (rule.action === "allow" ? rule : { ...rule, locked: true })),
];
