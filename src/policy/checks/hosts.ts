// What the `network` rules say of a host.
import { UNKNOWN } from "../../basics/unknown.js";
import { FALLBACK } from "../../config/rules.js";
import { NETWORK } from "../../config/surfaces.js";
import { isStricter, type Rule } from "../../config/types.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { type Host, type HostAccess, hostKey, showHost } from "../access/hosts.js";
import { type CheckResult, type FullCheck, makeCheck, strictestOf } from "../check.js";
import { isCatchAll } from "../rules/patterns.js";
import { isDefault, type RuleSet, resultAt } from "../rules/rule-set.js";

/** An ask, if one of the rules that may match at run time is stricter than what is known. A deny comes first. */
function askIfStricter(possible: readonly Rule[], known: CheckResult): CheckResult {
  const stricter = possible.filter(({ action }) => isStricter(action, known.rule ? known.action : "allow"));
  const rule = stricter.findLast(({ action }) => action === "deny") ?? stricter.at(-1);
  return rule ? { action: "ask", cause: { kind: "unknown-word" }, rule } : known;
}

/** With no `rule` in it, the result is the fallback. */
export function matchHost(ruleSet: RuleSet, host: Host): CheckResult {
  const table = ruleSet.table(NETWORK);
  const { rules, patterns } = table;
  const index = table.last(hostKey(host));
  const known = resultAt(ruleSet, table, index);
  if (host.name.includes(UNKNOWN)) {
    // `https://$x.example.com` may be any host, since `$x` may hold a slash. So no allow counts, but a deny does.
    const possible = rules.slice(Math.max(0, patterns.findLastIndex(isCatchAll)));
    const isDenied =
      known.rule?.action === "deny" && (!isDefault(known) || possible.every(({ action }) => action === "deny"));
    if (isDenied) return known;
    return askIfStricter(possible, known.rule ? { ...known, action: "allow" } : known);
  }
  if (host.port !== UNKNOWN) return known;
  const isOnHost = (pattern: string): boolean => wildcardMatch(pattern.replace(/:[^:]*$/, ""), host.name);
  return askIfStricter(
    rules.filter((_, at) => at > index && isOnHost(patterns[at] ?? "")),
    known,
  );
}

/** The last rule on a tool that is itself named `network`. A key such as `*work*` names that tool, and no host. */
export function matchNetworkTool(ruleSet: RuleSet): CheckResult {
  const rule = ruleSet.rules.findLast(
    ({ surface, pattern }) => surface !== FALLBACK && wildcardMatch(surface, NETWORK) && wildcardMatch(pattern, "*"),
  );
  return rule ? { action: rule.action, cause: { kind: "rule" }, rule } : ruleSet.fallback;
}

/** A tool named `network` has no other check, so here the fallback applies, and so does a key such as `net*`. */
function withToolRule(ruleSet: RuleSet, onHost: CheckResult): CheckResult {
  const onTool = matchNetworkTool(ruleSet);
  if (!onTool.rule || onTool.rule.surface === NETWORK) return onHost;
  return onHost.rule ? strictestOf([onHost, onTool]) : onTool;
}

export function checkHost(ruleSet: RuleSet, { host, span, isNetworkTool }: HostAccess): FullCheck | undefined {
  const onHost = matchHost(ruleSet, host);
  if (!onHost.rule && !isNetworkTool) return undefined;
  const result = isNetworkTool ? withToolRule(ruleSet, onHost) : onHost;
  return makeCheck({ surface: NETWORK, value: showHost(host), values: [hostKey(host)], span }, result);
}

/** A confined command runs unasked, so a host that no trusted rule matches asks, whatever the fallback is. */
export function checkUnknownHost(trusted: RuleSet, { host, isConfined }: HostAccess): FullCheck | undefined {
  if (!isConfined || matchHost(trusted, host).rule) return undefined;
  const subject = { surface: NETWORK, value: showHost(host), values: [hostKey(host)] };
  return makeCheck(subject, { action: "ask", cause: { kind: "unknown-host" } });
}
