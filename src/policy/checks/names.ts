// The checks on what is matched as plain text: a tool, a skill, an MCP call, or one value that is looked up.
import { NETWORK, surfaceNamed, tablesOf } from "../../config/surfaces.js";
import { hostKey, hostsIn } from "../access/hosts.js";
import { isDirectMcpTool, isMcpBaseline, sanitisedPattern } from "../access/mcp.js";
import { type CheckResult, type FullCheck, makeCheck, strictestOf } from "../check.js";
import { type RuleSet, resultAt } from "../rules/rule-set.js";
import { lastOfAny } from "../rules/rule-table.js";
import { matchHost, matchNetworkTool } from "./hosts.js";

function matchMcpNames(ruleSet: RuleSet, names: readonly string[]): CheckResult {
  const isDirect = isDirectMcpTool(names[0] ?? "");
  const table = isDirect ? ruleSet.directMcpTable() : ruleSet.table("mcp");
  const index = lastOfAny(table, isDirect ? names.map(sanitisedPattern) : names);
  if (index < 0 && isMcpBaseline(names) && table.rules.some(({ action }) => action === "allow"))
    return { action: "allow", cause: { kind: "mcp-baseline" } };
  return resultAt(ruleSet, table, index);
}

/** The last rule that matches any of the values, or else the fallback. */
export function matchValues(ruleSet: RuleSet, surface: string, values: readonly string[]): CheckResult {
  if (surfaceNamed(surface).matches === "mcp-name") return matchMcpNames(ruleSet, values);
  if (surface === NETWORK && values[0] === "*") return matchNetworkTool(ruleSet);
  const table = ruleSet.table(surface);
  return resultAt(ruleSet, table, lastOfAny(table, values));
}

/** `values` are the names of one thing. The first is the one that is shown. */
export function checkValues(ruleSet: RuleSet, surface: string, values: readonly string[]): FullCheck {
  return makeCheck({ surface, value: values[0] ?? "*", values }, matchValues(ruleSet, surface, values));
}

/** A question about one surface that comes with no call. No command is parsed and no file is looked at. */
export type LookUp = {
  surface: string;
  /** The spellings of one value. */
  values: readonly string[];
  /** On `path`, a rule for one direction is enough: with only `path_read` allowing, the answer is allow. */
  eitherDirection: boolean;
  /** As in a call, the fallback has no say on a surface such as `path`. */
  asInCall?: boolean;
};

/** The value may be a host, with or without a port, or a whole URL. */
function lookUpHost(ruleSet: RuleSet, value: string): FullCheck {
  const hosts = hostsIn(value, "");
  const results = hosts.map((host) => matchHost(ruleSet, host));
  const byRule = results.filter(({ rule }) => rule);
  const result = byRule.length > 0 ? strictestOf(byRule) : ruleSet.fallback;
  return makeCheck({ surface: NETWORK, value, values: hosts.map(hostKey) }, result);
}

function lookUp(ruleSet: RuleSet, { surface, values, eitherDirection }: LookUp): FullCheck {
  const [value = "*"] = values;
  if (surface === NETWORK && value !== "*") return lookUpHost(ruleSet, value);
  const results = tablesOf(surface).map((table) => matchValues(ruleSet, table, values));
  const byRule = eitherDirection && !surfaceNamed(surface).fallbackApplies ? results.filter(({ rule }) => rule) : [];
  return makeCheck({ surface, value, values }, strictestOf(byRule.length > 0 ? byRule : results));
}

export function checkLookUp(ruleSet: RuleSet, query: LookUp): FullCheck {
  const check = lookUp(ruleSet, query);
  const isSilent = query.asInCall && !check.rule && !surfaceNamed(query.surface).fallbackApplies;
  return isSilent ? { ...check, action: "allow" } : check;
}
