// The rules that later ones cover. All that one later rule covers is one mistake.
import { isFromPreset } from "../config/presets.js";
import { FALLBACK } from "../config/rules.js";
import { tablesOf, undirected } from "../config/surfaces.js";
import { quote } from "../config/tree.js";
import { isStricter, type Rule } from "../config/types.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { splitEffect } from "../policy/rules/effect-rules.js";
import { isCatchAll } from "../policy/rules/patterns.js";
import type { RuleSet } from "../policy/rules/rule-set.js";
import type { RuleTable } from "../policy/rules/rule-table.js";
import { type Finding, type Problem, placeOf, refer, removal, rulesBefore } from "./advice.js";
import { coveringRules } from "./shadows.js";
import { alphabetOf, budget, OutOfSteps } from "./words.js";

/** Words tried for one rule. Only many stars under a later rule with `?` come near it. */
const STEPS = 50_000;
/** The rules that a message names. */
const MOST_NAMED = 3;

/** `culprit` is the one of `covering` that matters most, and `table` holds both it and the rule. */
type Covered = { rule: Rule; covering: Rule[]; culprit: Rule; table: RuleTable };

type Shadows = Map<Rule, Rule[] | "reached" | "unknown">;

function passingOver(table: RuleTable, gone: Rule): RuleTable {
  function last(value: string, below?: number): number {
    const index = table.last(value, below);
    return table.rules[index] === gone ? last(value, index) : index;
  }
  return { ...table, last };
}

/** With `gone`, as if that rule were not there. */
function shadowsIn(table: RuleTable, gone?: Rule): Shadows {
  const alphabet = alphabetOf(table.patterns);
  const covering = (index: number): Rule[] | "reached" | "unknown" => {
    // A plain rule is still reached by the commands whose effects are unknown, whatever rules on effects follow it.
    const { effect = "unknown" } = splitEffect(table.patterns[index] ?? "");
    const met = table.forEffect(effect);
    try {
      return coveringRules(gone ? passingOver(met, gone) : met, index, alphabet, budget(STEPS)) ?? "reached";
    } catch (error) {
      if (error instanceof OutOfSteps) return "unknown";
      throw error;
    }
  };
  return new Map(table.rules.map((rule, index) => [rule, covering(index)]));
}

function coverOf(rule: Rule, ruleSet: RuleSet, known: Map<RuleTable, Shadows>): Covered | "unknown" | undefined {
  const tables = tablesOf(rule.surface).map((surface) => ruleSet.table(surface));
  const results = tables.map((table) => {
    if (!known.has(table)) known.set(table, shadowsIn(table));
    return known.get(table)?.get(rule) ?? "reached";
  });
  const covering = [...new Set(results.flatMap((result) => (Array.isArray(result) ? result : [])))];
  const looser = covering.findLast(({ action }) => isStricter(rule.action, action));
  if (results.includes("reached")) {
    // `"path_write": "ask"` ranks after the denies in `path`, and cancels them for writing. That is easy to miss.
    if (!looser || !isCatchAll(looser.pattern) || isCatchAll(rule.pattern)) return undefined;
  } else if (results.includes("unknown")) return "unknown";
  // Overriding is what a later file is for, and the rule still holds where that file does not apply.
  if (!looser && covering.some(({ source }) => source !== rule.source)) return undefined;
  // `$TMPDIR` is `/tmp` on this machine only, so neither rule is spare.
  const isTemporary = ({ pattern }: Rule): boolean => /^\$\{?TMPDIR\b/.test(pattern);
  const isAlias = (other: Rule): boolean => other.action === rule.action && isTemporary(other) !== isTemporary(rule);
  if (covering.every((other) => isAlias(other) && !isCatchAll(other.pattern))) return undefined;
  const culprit = looser ?? covering.findLast(({ action }) => action !== rule.action) ?? (covering.at(-1) as Rule);
  const table = tables[results.findIndex((result) => Array.isArray(result) && result.includes(culprit))] as RuleTable;
  return isFromPreset(rule) && (isFromPreset(culprit) || isOnPurpose(rule, culprit))
    ? undefined
    : { rule, covering, culprit, table };
}

/** A later file names the very same thing, or sets another default. */
const isOnPurpose = (rule: Rule, later: Rule): boolean =>
  later.source !== rule.source && (later.pattern === rule.pattern || isCatchAll(rule.pattern));

/** An ask that is moved past a deny would soften it. Under a catch-all that deny is cancelled already. */
function passesDeny({ rule, culprit, table: { rules } }: Covered, moved: ReadonlySet<Rule>): boolean {
  if (rule.action !== "ask" || isCatchAll(culprit.pattern)) return false;
  const between = rules.slice(rules.indexOf(rule), rules.indexOf(culprit));
  return between.some((each) => each.action === "deny" && !moved.has(each));
}

/** How to bring the stricter rules back into force, and no looser one. */
function reordering(group: readonly Covered[], culprit: Rule, policy: CompiledPolicy): string | undefined {
  const stricter = group.filter(({ rule, culprit }) => isStricter(rule.action, culprit.action));
  const moved = new Set(stricter.map(({ rule }) => rule));
  const isBeside = ({ source, surface }: Rule): boolean => source === culprit.source && surface === culprit.surface;
  const canMove = [...moved].every(isBeside);
  const isNoLooser = ({ action }: Rule): boolean => action !== "allow" && !isStricter(culprit.action, action);
  if (isCatchAll(culprit.pattern) && group.every(({ rule }) => isBeside(rule) && !isCatchAll(rule.pattern)))
    if (rulesBefore(culprit, policy).filter(isBeside).every(isNoLooser)) return "Put it first.";
  if (moved.size === 0) return undefined;
  const [hasAsks, hasDenies] = ["ask", "deny"].map((kind) => [...moved].some(({ action }) => action === kind));
  if (isFromPreset(culprit)) return hasDenies ? "Repeat the denies in the file that extends the preset." : undefined;
  const hasNamesake = policy.composition.files.some(({ config }) =>
    config.rules.some(
      (rule) =>
        rule.pattern === culprit.pattern &&
        rule.surface !== culprit.surface &&
        undirected(rule.surface) === undirected(culprit.surface),
    ),
  );
  const target = `${quote(culprit.pattern)}${hasNamesake || !canMove ? ` in ${quote(culprit.surface)}` : ""}`;
  if (stricter.some((each) => passesDeny(each, moved)))
    return canMove ? `Move ${target} above ${group.length === 1 ? "it" : "them"}.` : undefined;
  const kinds = [hasAsks && "asks", hasDenies && "denies"].filter(Boolean).join(" and ");
  const isSingle = group.length === 1 && !isCatchAll(culprit.pattern);
  return `${canMove ? "Move" : "Repeat"} ${isSingle ? "it" : `the ${kinds}`} just below ${target}.`;
}

function named(rules: readonly Rule[]): string {
  const names = rules.slice(0, MOST_NAMED).map(({ pattern }) => quote(pattern));
  if (rules.length > MOST_NAMED) names.push(`${rules.length - MOST_NAMED} more`);
  return names.length === 1 ? names.join() : `${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
}

/** An ask or a deny may hold where no text reaches it, as by a command's meaning. So only an exact copy may go. */
function redundancy(group: readonly Covered[], policy: CompiledPolicy): string | undefined {
  const mayGo = ({ rule, culprit }: Covered): boolean =>
    rule.action === "allow" || (rule.pattern === culprit.pattern && rule.surface === culprit.surface);
  const rules = group.map(({ rule }) => rule);
  return group.every(mayGo) ? removal(rules, policy) : undefined;
}

/** The looser rules that some value would reach, if the catch-all did not stand after them. */
function freedFrom(culprit: Rule, group: readonly Covered[]): Rule[] {
  const looser = group.filter(({ rule }) => isStricter(culprit.action, rule.action));
  const shadows = new Map(
    [...new Set(looser.map(({ table }) => table))].map((table) => [table, shadowsIn(table, culprit)]),
  );
  return looser.filter(({ rule, table }) => !Array.isArray(shadows.get(table)?.get(rule))).map(({ rule }) => rule);
}

/** The usual mend for a catch-all lets more through. So it is no advice, and comes with what it would allow. */
function looseningMend(culprit: Rule, group: readonly Covered[]): string {
  const isBeside = ({ rule }: Covered): boolean => rule.source === culprit.source && rule.surface === culprit.surface;
  const freed = freedFrom(culprit, group.filter(isBeside));
  const [allows = [], asks = []] = ["allow", "ask"].map((kind) => freed.filter(({ action }) => action === kind));
  const gains = [allows.length > 0 && `allow ${named(allows)}`, asks.length > 0 && `only ask about ${named(asks)}`];
  const gain = gains.filter(Boolean).join(", and ");
  return gain && ` To mend that, move it to the top of ${quote(culprit.surface)}, which would ${gain}.`;
}

function findingOf(group: readonly Covered[], policy: CompiledPolicy): Finding {
  const rules = group.map(({ rule }) => rule);
  const { culprit, covering } = group[0] as Covered;
  const isRedundant = group.every(({ rule, covering }) => covering.every(({ action }) => action === rule.action));
  const isHint = isRedundant || group.every(({ rule }) => isOnPurpose(rule, culprit));
  const looser = rules.filter(({ action }) => isStricter(culprit.action, action)).length;
  const those = looser < rules.length ? `${looser} of them` : looser === 1 ? "it" : "they";
  const risk = looser > 0 ? ` Below that, ${those} would let more through.` : "";

  if (isCatchAll(culprit.pattern) && !isFromPreset(culprit) && !rules.every(({ pattern }) => isCatchAll(pattern))) {
    const files = [...new Set(rules.map(({ source }) => source))].filter((source) => source !== culprit.source);
    const where = files.length > 0 ? ` (from ${files.join(" and ")})` : "";
    const [mend, fix] = [looseningMend(culprit, group), reordering(group, culprit, policy)];
    const problem = `The last match wins, so this catch-all cancels ${named(rules)}${where}.${mend}${mend && fix ? " There is also a way that lets no more through." : ""}`;
    return { code: "catch-all-last", at: culprit, rules, problem, fix, isHint };
  }
  const at = rules.find((rule) => !isFromPreset(rule)) ?? culprit;
  const later = (group.length === 1 ? covering : [culprit]).map((each) => refer(each, at)).join(" and ");
  const covered = `No value reaches ${named(rules)}: ${rules.length === 1 ? "it is" : "they are"} covered by the later ${later}`;
  const said: Problem = isRedundant
    ? { problem: `${covered}, with the same action.`, fix: redundancy(group, policy) }
    : { problem: `${covered}, and the last match wins.${risk}`, fix: reordering(group, culprit, policy) };
  return { code: "shadowed-rule", at, rules, ...said, isHint };
}

export function lintOrder(lists: readonly { ruleSet: RuleSet; rules: Rule[] }[], policy: CompiledPolicy): Finding[] {
  const known = new Map<RuleTable, Shadows>();
  const groups = new Map<string, Covered[]>();
  const found: Finding[] = [];
  for (const { ruleSet, rules } of lists) {
    for (const rule of rules.filter(({ surface }) => surface !== FALLBACK)) {
      const covered = coverOf(rule, ruleSet, known);
      if (covered === "unknown") {
        const problem = "It has so many wildcards that whether later rules cover it could not be worked out.";
        found.push({ code: "too-complex", at: rule, problem });
      } else if (covered) {
        const group = groups.get(placeOf(covered.culprit)) ?? [];
        groups.set(placeOf(covered.culprit), group);
        group.push(covered);
      }
    }
  }
  return [...[...groups.values()].map((group) => findingOf(group, policy)), ...found];
}
