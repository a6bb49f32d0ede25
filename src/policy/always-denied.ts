import { FILE_TOOLS, SHELL_TOOLS } from "../config/surfaces.js";
import { ruleValues } from "./judge.js";
import type { CompiledPolicy } from "./policy.js";
import type { RuleSet } from "./rule-set.js";

/** Whether no call of a tool can get through, so that the model need not be offered it. */
export function isAlwaysDenied({ ruleSets, composition, decide }: CompiledPolicy, tool: string): boolean {
  const surface = Object.hasOwn(composition.settings.shellTools, tool) ? "bash" : tool;
  if (![...FILE_TOOLS, ...SHELL_TOOLS, "mcp", "skill"].includes(surface)) {
    return decide({ tool, input: {} }).checks.some(({ action, cause }) => action === "deny" && cause.kind !== "error");
  }
  // A pattern, taken as a value, is the likeliest value to reach its own rule.
  const deniesAll = (ruleSet: RuleSet): boolean => {
    const denies = (value: string): boolean => ruleValues(ruleSet, surface, [value]).action === "deny";
    const { rules, patterns } = ruleSet.table(surface);
    return (
      denies("*") &&
      denies("") &&
      patterns.every((pattern, index) => rules[index]?.action === "deny" || denies(pattern))
    );
  };
  const deniesAlias = (ruleSet: RuleSet): boolean =>
    surface !== tool && ruleValues(ruleSet, tool, ["*"]).rule?.action === "deny";
  return ruleSets.some(deniesAll) || ruleSets.some(deniesAlias);
}
