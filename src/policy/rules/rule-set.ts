// An ordered list of rules, sorted into a table for each surface when that is first asked for.
import { FALLBACK, perSurface } from "../../config/rules.js";
import { NETWORK, surfaceNamed, undirected } from "../../config/surfaces.js";
import type { Rule } from "../../config/types.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import type { Machine } from "../../paths/disk.js";
import { sanitisedPattern } from "../access/mcp.js";
import type { CheckResult } from "../check.js";
import type { Cause } from "../types.js";
import { hasWildcard, isCatchAll } from "./patterns.js";
import { compileTable, type RuleTable } from "./rule-table.js";

export type RuleSet = {
  rules: readonly Rule[];
  fallback: CheckResult;
  table(surface: string): RuleTable;
  /** The `mcp` rules, with their patterns spelled as the names of direct MCP tools are. */
  directMcpTable(): RuleTable;
  dispose(): void;
};

export type Standing = {
  /**
   * - `trusted`: the trusted files, in order.
   * - `untrusted`: all files, so that an untrusted rule is ranked among the trusted ones.
   * - `ancestor`: the trusted files, and then those of one folder above the project.
   * - `managed`: one of an administrator's files.
   * - `locked`: the locked rules of one file.
   * - `before-lock`: the files before one with a locked ask, whose denies that ask must not soften.
   * - `last-good`: one of those lists, with each broken file as it last loaded.
   * - `parent`: the policy of the session that started this subagent.
   * - `mode`: plan mode, which has no rules.
   */
  origin: "trusted" | "untrusted" | "ancestor" | "managed" | "locked" | "before-lock" | "last-good" | "parent" | "mode";
  /** `locked` is `where-stricter`, with asks that only a person can answer. */
  counts: "in-full" | "where-stricter" | "locked" | "denies-only";
};

export type Layer = Standing & { ruleSet: RuleSet };

const BY_RULE: Cause = { kind: "rule" };

/** The result of the rule at `index`, or the fallback for -1. */
export function resultAt(ruleSet: RuleSet, table: RuleTable, index: number): CheckResult {
  const rule = table.rules[index];
  return rule ? { action: rule.action, cause: BY_RULE, rule } : ruleSet.fallback;
}

/** The fallback or a `*` rule decided, and so no rule that is specific to the value. */
export const isDefault = ({ rule }: CheckResult): boolean => !rule || isCatchAll(rule.pattern);

export function rulesOf(rules: readonly Rule[], surface: string): Rule[] {
  const bare = undirected(surface);
  const applies = new Map<string, boolean>([[FALLBACK, false]]);
  const own = rules.filter(
    perSurface((key) => {
      if (!applies.has(key))
        applies.set(
          key,
          key === surface || key === bare || (surface !== NETWORK && hasWildcard(key) && wildcardMatch(key, surface)),
        );
      return applies.get(key) === true;
    }),
  );
  const { follows } = surfaceNamed(surface);
  return follows === undefined ? own : following(rulesOf(rules, follows), own);
}

/**
 * PowerShell's rules come after bash's, except that its catch-all allow only replaces bash's catch-all. So
 * `"powershell": "allow"` does not cancel a bash deny on `git push *`.
 */
function following(base: Rule[], own: Rule[]): Rule[] {
  const afterOwnAllow = own.findLastIndex(({ pattern, action }) => action === "allow" && isCatchAll(pattern)) + 1;
  const afterCatchAll = base.findLastIndex(({ pattern }) => isCatchAll(pattern)) + 1;
  return base
    .slice(0, afterCatchAll)
    .concat(own.slice(0, afterOwnAllow), base.slice(afterCatchAll), own.slice(afterOwnAllow));
}

export function createRuleSet(rules: readonly Rule[], machine: Machine): RuleSet {
  const tables = new Map<string, RuleTable>();
  let directMcp: RuleTable | undefined;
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
    directMcpTable() {
      directMcp ??= compileTable(rulesOf(rules, "mcp"), "mcp", machine, sanitisedPattern);
      return directMcp;
    },
    dispose() {
      directMcp?.dispose();
      directMcp = undefined;
      for (const table of tables.values()) table.dispose();
      tables.clear();
    },
  };
}
