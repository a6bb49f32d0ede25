import { isCrossTool, surfaceNamed } from "../config/surfaces.js";
import { matchValues } from "./name-checks.js";
import type { CompiledPolicy } from "./policy.js";
import type { RuleSet } from "./rule-set.js";

/** Whether no call of a tool can get through, so that the model need not be offered it. */
export function isAlwaysDenied({ ruleSets, composition, decide }: CompiledPolicy, tool: string): boolean {
  const surface = Object.hasOwn(composition.settings.shellTools, tool) ? "bash" : tool;
  if (surfaceNamed(surface).matches === "nothing" || isCrossTool(surface)) {
    return decide({ tool, input: {} }).checks.some(({ action, cause }) => action === "deny" && cause.kind !== "error");
  }
  // To see whether the allow `git *` can still be reached, we look up the text "git *" itself.
  const deniesAll = (ruleSet: RuleSet): boolean => {
    const denies = (value: string): boolean => matchValues(ruleSet, surface, [value]).action === "deny";
    const { rules, patterns } = ruleSet.table(surface);
    return (
      denies("*") &&
      denies("") &&
      patterns.every((pattern, index) => rules[index]?.action === "deny" || denies(pattern))
    );
  };
  const deniesAlias = (ruleSet: RuleSet): boolean =>
    surface !== tool && matchValues(ruleSet, tool, ["*"]).rule?.action === "deny";
  return ruleSets.some(deniesAll) || ruleSets.some(deniesAlias);
}
