// The checks on a call to an MCP server.
import { isStricter } from "../../config/types.js";
import type { HashedName, McpAccess, ResourceAccess } from "../access/accesses.js";
import { isDirectMcpTool, resourceTargets } from "../access/mcp.js";
import { type CheckResult, type FullCheck, makeCheck } from "../check.js";
import { hasWildcard, leadingLiteral } from "../rules/patterns.js";
import type { RuleSet } from "../rules/rule-set.js";
import { checkValues, matchValues } from "./names.js";

/** An ask, if a stricter rule such as `S:long_name_and_more*` starts with all that is left of a cut name. */
function askIfCutOff(ruleSet: RuleSet, starts: readonly string[], known: CheckResult): CheckResult {
  const { rules, patterns } = ruleSet.directMcpTable();
  const winner = known.rule ? rules.indexOf(known.rule) : -1;
  const rule = rules.findLast(({ action }, index) => {
    const pattern = patterns[index] ?? "";
    if (index <= winner || !isStricter(action, known.action) || !hasWildcard(pattern)) return false;
    return starts.some((start) => leadingLiteral(pattern).startsWith(start));
  });
  return rule ? { action: "ask", cause: { kind: "unknown-word" }, rule } : known;
}

/** Also gives the name that the tool would have had without its hash, as far as that is known. */
function checkHashed(ruleSet: RuleSet, names: readonly string[], hashed: HashedName): [FullCheck, string] {
  const written = ruleSet.rules.map(({ surface, pattern }) => (surface === "mcp" ? pattern : surface));
  const proven = hashed.provenBy(written);
  const check = checkValues(ruleSet, "mcp", [...names, ...proven]);
  if (proven[0] !== undefined) return [check, proven[0]];
  const { stem, likely, starts } = hashed;
  const guess = matchValues(ruleSet, "mcp", [...names, ...likely]);
  const known = isStricter(guess.action, check.action) ? guess : check;
  return [makeCheck(check, askIfCutOff(ruleSet, starts, known)), likely[0] ?? stem];
}

export function checkMcpCall(ruleSet: RuleSet, { names, hashed }: McpAccess): FullCheck[] {
  const [name = ""] = names;
  const [check, plain] = hashed ? checkHashed(ruleSet, names, hashed) : [checkValues(ruleSet, "mcp", names), name];
  if (!isDirectMcpTool(name)) return [check];
  // A wildcard key such as `*delete*` names tools, direct MCP tools among them. It may tighten what `mcp` says.
  const byKey = [...new Set([name, plain])].map((each) => checkValues(ruleSet, each, ["*"]));
  return [check, ...byKey.filter(({ rule, action }) => rule && action !== "allow")];
}

/** A rule on the server and one on the tool both count. The fallback decides only where there is neither. */
export function checkResources(ruleSet: RuleSet, { tool, servers }: ResourceAccess): FullCheck[] {
  const onTool = checkValues(ruleSet, tool, ["*"]);
  const targets = servers.length > 0 ? servers.map((server) => resourceTargets(tool, server)) : [[tool]];
  const byRule = targets.map((names) => checkValues(ruleSet, "mcp", names)).filter(({ rule }) => rule);
  return onTool.rule || byRule.length < targets.length ? [onTool, ...byRule] : byRule;
}
