import { isFromPreset } from "../config/presets.js";
import { FALLBACK } from "../config/rules.js";
import { tablesOf } from "../config/surfaces.js";
import { quote } from "../config/tree.js";
import { type Diagnostic, isStricter, type PolicySource, type Rule } from "../config/types.js";
import { openDisk } from "../paths/disk.js";
import type { Environment } from "../paths/environment.js";
import { splitEffect } from "../policy/effect-rules.js";
import { isCatchAll } from "../policy/patterns.js";
import { type CompiledPolicy, compilePolicy } from "../policy/policy.js";
import type { RuleSet } from "../policy/rule-set.js";
import { MISTAKES, type Problem } from "./mistakes.js";
import { coveringRules } from "./shadows.js";
import { alphabetOf, budget, OutOfSteps } from "./words.js";

/** `message` ends with the fix. What the loader reports has its fix in the message alone. */
export type LintDiagnostic = Diagnostic & { fix?: string };

/** Words tried for one rule. Only many stars under a later rule with `?` come near it. */
const STEPS = 50_000;

function at({ source, line, column }: Rule, code: string, { problem, fix }: Problem): LintDiagnostic {
  return { severity: "warning", code, message: `${problem} ${fix}`, fix, source, line, column };
}

const refer = (rule: Rule, from: Rule): string =>
  `${quote(rule.pattern)} (${rule.source === from.source ? "line " : `${rule.source}:`}${rule.line})`;

/** For each rule of a table, what covers it: nothing if it can be reached, null if that is not known. */
function shadowsIn(ruleSet: RuleSet, surface: string): Map<Rule, Rule[] | undefined | null> {
  const table = ruleSet.table(surface);
  const alphabet = alphabetOf(table.patterns);
  const covering = (index: number): Rule[] | undefined | null => {
    // A plain rule is still reached by the commands whose effects are unknown, whatever rules on effects follow it.
    const { effect = "unknown" } = splitEffect(table.patterns[index] ?? "");
    try {
      return coveringRules(table.forEffect(effect), index, alphabet, budget(STEPS));
    } catch (error) {
      if (error instanceof OutOfSteps) return null;
      throw error;
    }
  };
  return new Map(table.rules.map((rule, index) => [rule, covering(index)]));
}

function lintOrder(ruleSet: RuleSet, rules: readonly Rule[]): LintDiagnostic[] {
  const shadows = new Map<string, ReturnType<typeof shadowsIn>>();
  const cancelled = new Map<Rule, number>();
  const found: LintDiagnostic[] = [];
  for (const rule of rules.filter(({ surface }) => surface !== FALLBACK)) {
    const results = tablesOf(rule.surface).map((surface) => {
      if (!shadows.has(surface)) shadows.set(surface, shadowsIn(ruleSet, surface));
      return shadows.get(surface)?.get(rule);
    });
    const covering = [...new Set(results.flatMap((result) => result ?? []))];
    for (const later of covering) {
      // `"path_write": "ask"` also ranks after the denies in `path`, which is easy to miss.
      const isMeant =
        later.source !== rule.source || (later.surface !== rule.surface && !isStricter(rule.action, later.action));
      if (isCatchAll(later.pattern) && !isCatchAll(rule.pattern) && !isMeant)
        cancelled.set(later, (cancelled.get(later) ?? 0) + 1);
    }
    if (results.includes(undefined)) continue;
    if (results.includes(null)) {
      found.push(
        at(rule, "too-complex", {
          problem: "Whether later rules cover this one could not be worked out.",
          fix: "Use fewer wildcards.",
        }),
      );
      continue;
    }
    // Overriding is what a later file is for, and the rule still holds where that file does not apply.
    const isOverridden = covering.some(({ source }) => source !== rule.source);
    if (isOverridden && !covering.some(({ action }) => isStricter(rule.action, action))) continue;
    const problem = `No value reaches ${quote(rule.pattern)}: it is covered by the later ${covering.map((later) => refer(later, rule)).join(" and ")}.`;
    const isRedundant = covering.every(({ action }) => action === rule.action);
    const move = isOverridden ? "repeat it there if it should hold" : "move it below";
    found.push(
      at(rule, "shadowed-rule", { problem, fix: isRedundant ? "Remove it." : `The last match wins, so ${move}.` }),
    );
  }
  for (const [rule, count] of cancelled) {
    const problem = `The last match wins, so this catch-all cancels ${count === 1 ? "1 rule" : `${count} rules`} ranked before it.`;
    found.push(at(rule, "catch-all-last", { problem, fix: "Put it first, or repeat those rules after it." }));
  }
  return found;
}

export function lint({ layers, machine, diagnostics, composition }: CompiledPolicy): LintDiagnostic[] {
  const disk = openDisk(machine);
  const seen = new Set<Rule>();
  // An untrusted rule cannot shadow a trusted one, so each is linted in the first list that holds it.
  const found = layers.flatMap(({ origin, ruleSet }) => {
    const isOwn = (rule: Rule): boolean => (origin === "locked" ? Boolean(rule.locked) : origin !== "last-good");
    const rules = ruleSet.rules.filter((rule) => isOwn(rule) && seen.size < seen.add(rule).size);
    const mistakes = Object.entries(MISTAKES).flatMap(([code, find]) =>
      rules.flatMap((rule) => {
        const problem = find(rule, { ruleSet, machine, disk });
        return problem ? [at(rule, code, problem)] : [];
      }),
    );
    return lintOrder(ruleSet, rules).concat(mistakes);
  });
  const sources = composition.files.map(({ config }) => config.name);
  const rank = ({ source }: Diagnostic): number => sources.indexOf(source);
  return [...diagnostics, ...found.filter((each) => !isFromPreset(each))].sort(
    (a, b) => rank(a) - rank(b) || a.line - b.line || a.column - b.column,
  );
}

/** What the loader reports, the rules that no value can reach, and the usual mistakes. */
export function lintPolicy(sources: readonly PolicySource[], environment: Environment): LintDiagnostic[] {
  const policy = compilePolicy(sources, environment);
  try {
    return lint(policy);
  } finally {
    policy.dispose();
  }
}
