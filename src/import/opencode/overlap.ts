// What a list of rules says about just the values that one pattern matches, written as rules that can follow it.
import { budget, intersect, OutOfSteps, plainForms } from "../../analysis/words.js";
import { FALLBACK } from "../../config/rules.js";
import { BUILT_IN_SURFACES, isPathSurface } from "../../config/surfaces.js";
import { isStricter } from "../../config/types.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { hasWildcard } from "../../policy/rules/patterns.js";
import { type DraftRule, isOnOtherTool, rulesOn } from "../draft.js";
import { reachable } from "../tidy.js";
import { mcpBounds } from "./other-tools.js";

const STEPS = 10_000;

/** Patterns for the text that both match. */
export function both(a: string, b: string): string[] {
  if (a === "*" || b === "*" || a === b) return [a === "*" ? b : a];
  const spend = budget(STEPS);
  try {
    return plainForms(a).flatMap((x) => plainForms(b).flatMap((y) => [...intersect(x, y, {}, spend)]));
  } catch (error) {
    if (!(error instanceof OutOfSteps)) throw error;
    throw new Error(`the patterns ${JSON.stringify(a)} and ${JSON.stringify(b)} have too many wildcards to combine`);
  }
}

export const stricterOf = (a: DraftRule, b: DraftRule): DraftRule => (isStricter(b.action, a.action) ? b : a);

/** Undefined if that depends on where the home directory is. */
function bothPaths(a: string, b: string): string[] | undefined {
  const starts = [a, b].map((path) => /^(~|\$\w+|\/)/.exec(path)?.[0]);
  if (starts[0] && starts[1] && starts[0] !== starts[1]) return undefined;
  if (!a.startsWith("./") && !b.startsWith("./")) return both(a, b);
  if (starts[0] || starts[1]) return [];
  return both(a.replace(/^\.\//, ""), b.replace(/^\.\//, "")).map((path) => `./${path}`);
}

/** A tool is named both `server:tool` and `server_tool`. */
function bothTools({ pattern, action }: DraftRule, other: string): string[] {
  if (action === "allow" || pattern === "*" || other === "*") return both(pattern, other);
  const names = both(pattern.replace(":", "_"), other.replace(":", "_"));
  return action === "deny"
    ? names
    : names.flatMap((name) => mcpBounds(name, []).atMost.flatMap((each) => both(each, other)));
}

/** A key has one action for all the tools that it matches, so that is the strictest that any of them had. */
function forTools(rules: readonly DraftRule[], key: string, fallback: DraftRule): DraftRule {
  const keys = rules.filter(isOnOtherTool);
  const usual = keys.findLast(({ surface }) => wildcardMatch(surface, key)) ?? fallback;
  const overlapping = hasWildcard(key) ? keys.filter(({ surface }) => both(surface, key).length > 0) : [];
  return overlapping.reduce(stricterOf, usual);
}

export function rulesWithin(rules: readonly DraftRule[], surface: string, pattern: string): DraftRule[] {
  const fallback = rules.findLast((rule) => rule.surface === FALLBACK) as DraftRule;
  if (surface === FALLBACK) return [fallback];
  if (!BUILT_IN_SURFACES.includes(surface)) return rulesOn([surface], ["*"], forTools(rules, surface, fallback));
  const own = reachable([...rulesOn([surface], ["*"], fallback), ...rules.filter((rule) => rule.surface === surface)]);
  return own.flatMap((rule) => {
    if (surface === "mcp") return rulesOn([surface], bothTools(rule, pattern), rule);
    const patterns = isPathSurface(surface) ? bothPaths(rule.pattern, pattern) : both(rule.pattern, pattern);
    if (patterns) return rulesOn([surface], patterns, rule);
    return rule.action === "allow" ? [] : rulesOn([surface], [pattern], own.reduce(stricterOf));
  });
}
