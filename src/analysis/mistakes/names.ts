// Mistakes in rules on hosts and on other extensions' tools.
import { distance } from "fastest-levenshtein";
import { nearest } from "../../config/spelling.js";
import { BUILT_IN_SURFACES, NETWORK } from "../../config/surfaces.js";
import { quote } from "../../config/tree.js";
import type { Rule } from "../../config/types.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { hasWildcard, isCatchAll } from "../../policy/rules/patterns.js";
import { type Mistake, meant, placeOf, rulesOfFile } from "../advice.js";
import { isSandboxOn } from "../setting-changes.js";

/** Names of real tools that are one slip from a surface's. */
const LOOKALIKES = ["patch", "exit"];

/** The surface that a name is one slip of the fingers from. Two slips would take `task` for `bash`, and `lsp` is near `ls`. */
export function surfaceMeant(name: string): string | undefined {
  if (BUILT_IN_SURFACES.includes(name) || hasWildcard(name) || LOOKALIKES.includes(name)) return undefined;
  const lower = name.toLowerCase();
  const letters = (word: string): string => [...word].sort().join("");
  const isNear = (surface: string): boolean =>
    letters(surface) === letters(lower) ||
    (surface.length > 3 && surface[0] === lower[0] && distance(surface, lower) === 1);
  return nearest(name, BUILT_IN_SURFACES.filter(isNear));
}

export const misspeltSurface: Mistake = (rule, { policy }) => {
  const { surface } = rule;
  const likely = surfaceMeant(surface);
  // The loader reads a key such as `skills` as the surface, and says so itself.
  const isCopy = (other: Rule): boolean => other.surface === likely && placeOf(other) === placeOf(rule);
  if (likely === undefined || rulesOfFile(rule, policy).some(isCopy)) return undefined;
  return {
    problem: `${quote(surface)} is no surface, so it only applies to a tool of that name. Did you mean "${likely}"? If there is such a tool, ${quote(`${surface}*`)} names it without this warning.`,
    isInKey: true,
  };
};

export const ignoredPattern: Mistake = ({ surface, pattern }) => {
  if (BUILT_IN_SURFACES.includes(surface) || hasWildcard(surface) || wildcardMatch(pattern, "*")) return undefined;
  return {
    problem: `Patterns are not matched against the input of ${quote(surface)}, so this rule never applies. Hosts meet the "network" rules, and files the "path" rules.`,
    cause: surface,
  };
};

export const notAHost: Mistake = (rule, setting) => {
  const { surface, pattern } = rule;
  if (surface !== NETWORK || !/[/@,]|\S\s+\S|^\.|^domain:\D/.test(pattern)) return undefined;
  const problem = `Only a host and its port are matched, so ${quote(pattern)} never applies.`;
  const [, host] = /^(?:[\w*]+:\/\/|domain:)?(?:[^/@]*@)?([^/@,\s]+)(?:\/(?!\d+$)|$)/.exec(pattern) ?? [];
  if (host === undefined) return { problem: `${problem} A pattern is one host, or has a wildcard, as in "10.0.*".` };
  return meant(problem, "Write", host[0] === "." ? [host.slice(1), `*${host}`] : [host], rule, setting);
};

/** Anyone can register a name that starts or ends like another. */
export const looseHost: Mistake = ({ surface, pattern, action }) => {
  if (surface !== NETWORK || action !== "allow") return undefined;
  const [, before, host, after] = /^(\*\.?)?([a-z\d][\w.-]*\.[a-z]+)(\*?)$/i.exec(pattern) ?? [];
  if (host === undefined || (before !== "*" && !after)) return undefined;
  const stranger = after ? `${before ? "x." : ""}${host}.example.net` : `not${host}`;
  const hosts = [...(before === "*." ? [] : [host]), ...(before ? [`*.${host}`] : [])];
  return {
    problem: `${quote(pattern)} also allows ${quote(stranger)}, which anyone may own.`,
    fix: `Write ${hosts.map((each) => JSON.stringify(each)).join(" and ")}.`,
  };
};

export const openNetwork: Mistake = ({ surface, action }, { policy, ruleSet }) => {
  if (surface !== NETWORK || action !== "allow" || isSandboxOn(policy.composition.settings, policy.machine))
    return undefined;
  const isMeant = policy.layers.some((layer) =>
    layer.ruleSet.table(NETWORK).rules.some((rule) => rule.action !== "allow" || isCatchAll(rule.pattern)),
  );
  if (isMeant) return undefined;
  // A tool that is named `network` has this surface's `*` as its rule.
  const others = ruleSet.fallback.action === "deny" ? "deny" : "ask";
  return {
    problem: "Outside the sandbox, a host that no rule matches is not checked, so this allow keeps no other host out.",
    fix: `Add "*": "${others}" at the start of "network".`,
    cause: surface,
  };
};
