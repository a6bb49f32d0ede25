import { isCrossTool, NETWORK, surfaceNamed } from "../../config/surfaces.js";
import type { Rule } from "../../config/types.js";
import { isResourceTool } from "../access/mcp.js";
import { matchValues } from "../checks/names.js";
import type { CompiledPolicy } from "../policy.js";
import { splitEffect } from "../rules/effect-rules.js";
import type { RuleSet } from "../rules/rule-set.js";

const letsThrough = ({ action }: Rule): boolean => action !== "deny";

/** A deny on one server leaves the tool of use for the others. */
function deniesAllResources(ruleSet: RuleSet, tool: string): boolean {
  const { action, rule } = matchValues(ruleSet, tool, ["*"]);
  return action === "deny" && (rule !== undefined || !ruleSet.table("mcp").rules.some(letsThrough));
}

/** Whether no call of a tool can get through, so that the model need not be offered it. */
export function isAlwaysDenied({ layers, composition, decide }: CompiledPolicy, tool: string): boolean {
  const surface = Object.hasOwn(composition.settings.shellTools, tool) ? "bash" : tool;
  if (isResourceTool(tool)) return layers.some(({ ruleSet }) => deniesAllResources(ruleSet, tool));
  if (surface === NETWORK && layers.some(({ ruleSet }) => ruleSet.table(NETWORK).rules.some(letsThrough))) return false;
  if (surfaceNamed(surface).matches === "nothing" || isCrossTool(surface)) {
    return decide({ tool, input: {} }).checks.some(({ action, cause }) => action === "deny" && cause.kind !== "error");
  }
  // To see whether the allow `git *` can still be reached, we look up the text "git *" itself.
  const deniesAll = (ruleSet: RuleSet): boolean => {
    const denies = (value: string): boolean => matchValues(ruleSet, surface, [value]).action === "deny";
    const table = ruleSet.table(surface);
    const { rules, patterns } = table;
    const isUnreachable = (written: string): boolean => {
      const { effect, pattern } = splitEffect(written);
      return effect ? rules[table.forEffect(effect).last(pattern)]?.action === "deny" : denies(written);
    };
    return (
      denies("*") &&
      denies("") &&
      patterns.every((pattern, index) => rules[index]?.action === "deny" || isUnreachable(pattern))
    );
  };
  const deniesAlias = (ruleSet: RuleSet): boolean =>
    surface !== tool && matchValues(ruleSet, tool, ["*"]).rule?.action === "deny";
  return layers.some(({ origin, ruleSet }) => origin !== "last-good" && (deniesAll(ruleSet) || deniesAlias(ruleSet)));
}
