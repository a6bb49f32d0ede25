// An ordered list of rules, sorted into a table for each surface when that is first asked for.
import { FALLBACK } from "../config/rules.js";
import { DIRECTED_SURFACES } from "../config/surfaces.js";
import type { Action, Rule } from "../config/types.js";
import { wildcardMatch } from "../engine/wildcard.js";
import type { Machine } from "../paths/disk.js";
import { MCP_SANITISED } from "./mcp.js";
import { hasWildcard, isCatchAll } from "./patterns.js";
import { compileTable, type RuleTable } from "./rule-table.js";
import type { Cause } from "./types.js";

export type CheckResult = { action: Action; cause: Cause; rule?: Rule };

export type RuleSet = {
  rules: readonly Rule[];
  fallback: CheckResult;
  table(surface: string): RuleTable;
  dispose(): void;
};

const BY_RULE: Cause = { kind: "rule" };

/** The result of the rule at `index`, or the fallback for -1. */
export function resultAt(ruleSet: RuleSet, table: RuleTable, index: number): CheckResult {
  const rule = table.rules[index];
  return rule ? { action: rule.action, cause: BY_RULE, rule } : ruleSet.fallback;
}

/** No rule in particular decided. */
export const isDefault = ({ rule }: CheckResult): boolean => !rule || isCatchAll(rule.pattern);

export function rulesOf(rules: readonly Rule[], surface: string): Rule[] {
  if (surface === MCP_SANITISED) return rulesOf(rules, "mcp");
  const bare = DIRECTED_SURFACES.includes(surface) ? surface.replace(/_[a-z]+$/, "") : surface;
  const applies = new Map<string, boolean>([[FALLBACK, false]]);
  const own = rules.filter(({ surface: key }) => {
    if (!applies.has(key))
      applies.set(key, key === surface || key === bare || (hasWildcard(key) && wildcardMatch(key, surface)));
    return applies.get(key);
  });
  if (surface !== "powershell") return own;

  // PowerShell's rules follow bash's, except that its catch-all allow only replaces bash's catch-all.
  const bash = rulesOf(rules, "bash");
  const open = own.findLastIndex(({ pattern, action }) => action === "allow" && isCatchAll(pattern));
  const specific = bash.findLastIndex(({ pattern }) => isCatchAll(pattern)) + 1;
  if (open < 0) return bash.concat(own);
  return bash.slice(0, specific).concat(own.slice(0, open + 1), bash.slice(specific), own.slice(open + 1));
}

export function createRuleSet(rules: readonly Rule[], machine: Machine): RuleSet {
  const tables = new Map<string, RuleTable>();
  const written = rules.findLast(({ surface }) => surface === FALLBACK);
  const position = written && { source: written.source, line: written.line };
  return {
    rules,
    fallback: { action: written?.action ?? "ask", cause: { kind: "fallback", ...position } },
    table(surface) {
      const table = tables.get(surface) ?? compileTable(rulesOf(rules, surface), surface, machine);
      tables.set(surface, table);
      return table;
    },
    dispose() {
      for (const table of tables.values()) table.dispose();
      tables.clear();
    },
  };
}
