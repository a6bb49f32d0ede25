// What lint finds, and the advice that it may give. Following advice never loosens a policy, so where the likely mend
// would, the problem only mentions it.
import type { Config } from "../config/parse.js";
import { FALLBACK } from "../config/rules.js";
import { surfaceNamed, undirected } from "../config/surfaces.js";
import { quote } from "../config/tree.js";
import type { Position, Rule } from "../config/types.js";
import type { Disk, Machine } from "../paths/disk.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { hasWildcard, isCatchAll } from "../policy/rules/patterns.js";
import type { RuleSet } from "../policy/rules/rule-set.js";

export type Problem = {
  problem: string;
  fix?: string;
  /** It does no harm, and does not fail a run. */
  isHint?: boolean;
  /** The problems of one file that have the same code and cause are one mistake, and are reported once. */
  cause?: string;
  /** The mistake is in the key that names the surface, and not in the rules below it. */
  isInKey?: boolean;
};

export type Finding = Problem & { code: string; at: Position; rules?: Rule[] };

/** `ruleSet` is the first list that holds the rule. */
export type Setting = { policy: CompiledPolicy; ruleSet: RuleSet; machine: Machine; disk: Disk };

export type Mistake = (rule: Rule, setting: Setting) => Problem | undefined;

/** The same for every copy of a rule. */
export const placeOf = ({ source, line, column }: Position): string => `${line}:${column}:${source}`;

export const refer = (rule: Rule, from: Position): string =>
  `${quote(rule.pattern)} (${rule.source === from.source ? "line " : `${rule.source}:`}${rule.line})`;

export const rulesOfFile = ({ source }: Rule, { composition }: CompiledPolicy): readonly Rule[] =>
  composition.files.find(({ config }) => config.name === source)?.config.rules ?? [];

/** Where the key stands that the rule is written under. */
export function keyOf(rule: Rule, { composition }: CompiledPolicy): Position {
  const keys = composition.files.find(({ config }) => config.name === rule.source)?.config.landmarks.surfaces;
  return keys?.findLast(({ line, column }) => (line - rule.line || column - rule.column) <= 0) ?? rule;
}

/** Where a setting stands, or a key or an item inside it. */
export function settingAt({ name: source, landmarks }: Config, ...path: string[]): Position {
  let found = { position: { source, line: 1, column: 1 }, inside: landmarks.settings };
  for (const step of path) found = found.inside.findLast(({ name }) => name === step) ?? found;
  return found.position;
}

/** The rules that rank before this one in its file. */
export function rulesBefore(rule: Rule, policy: CompiledPolicy): Rule[] {
  const rules = rulesOfFile(rule, policy);
  return rules.slice(
    0,
    rules.findIndex(({ line, column }) => line === rule.line && column === rule.column),
  );
}

/** Whether the rule, if it matched more, could turn a deny into an ask. */
function mayOverrideDeny(rule: Rule, { policy, ruleSet }: Setting): boolean {
  const { fallbackApplies, follows } = surfaceNamed(rule.surface);
  const isRival = ({ surface, action }: Rule): boolean =>
    action === "deny" &&
    surface !== FALLBACK &&
    (undirected(surface) === undirected(rule.surface) || surface === follows || hasWildcard(surface));
  // A rule that is only in its file's layer of locks meets no other file's.
  const isApart = policy.layers.some((layer) => layer.ruleSet === ruleSet && layer.counts === "locked");
  const others = policy.composition.files.filter(({ config }) => !isApart && config.name !== rule.source);
  const fallbacks = [ruleSet, ...policy.ruleSets].map(({ fallback }) => fallback.action);
  return (
    (fallbackApplies && fallbacks.includes("deny")) ||
    rulesBefore(rule, policy).some(isRival) ||
    others.some(({ config }) => config.rules.some(isRival))
  );
}

/** Why it is not safe for the rule to match more. Undefined if it is. */
export function riskOfWidening(rule: Rule, setting: Setting): string | undefined {
  if (rule.action === "allow") return "would allow more";
  return rule.action === "ask" && mayOverrideDeny(rule, setting) ? "could turn a deny into an ask" : undefined;
}

/** For a rule that was meant to match what `patterns` do. With `Add`, they go beside it, and with `Write` in its place. */
export function meant(
  problem: string,
  verb: "Add" | "Write",
  patterns: readonly string[],
  rule: Rule,
  setting: Setting,
): Problem {
  const list = patterns.map((pattern) => JSON.stringify(pattern)).join(" and ");
  // A mode may lift an ask from `*`, but not the earlier asks that it would override.
  const isDefaultAsk = rule.action === "ask" && patterns.some(isCatchAll);
  const risk = riskOfWidening(rule, setting) ?? (isDefaultAsk ? "overrides the rules before it" : undefined);
  if (risk) return { problem: `${problem} You may have meant ${list}, which ${risk}.` };
  return { problem, fix: verb === "Add" ? `Add ${list} after it.` : `Write ${list}.` };
}

/** A file of nothing but locked rules has the starter policy beneath it, so its last other rule has to stay. */
export function removal(rules: readonly Rule[], policy: CompiledPolicy): string | undefined {
  const all = rulesOfFile(rules[0] as Rule, policy);
  const isLast = all.some(({ locked }) => locked) && all.every(({ locked, action }) => locked || action === "allow");
  return isLast ? undefined : `Remove ${rules.length === 1 ? "it" : "them"}.`;
}
