// The changes that comparing patterns as text cannot show. For these, one sample of each rule is decided as a call.
import { BUILT_IN_SURFACES, callFor, isPathSurface, tablesOf, undirected } from "../config/surfaces.js";
import type { Rule } from "../config/types.js";
import { type FullCheck, type FullDecision, strictestOf } from "../policy/check.js";
import { decideOnSurface } from "../policy/look-up.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { splitEffect } from "../policy/rules/effect-rules.js";
import type { Terms } from "../policy/types.js";
import { SUMMARY } from "../programs/summary.js";
import { answerOf, sidesOf } from "./answers.js";
import { callOn, type RuleChange } from "./rule-change.js";
import { sampleOf } from "./words.js";

/** What a rule lifts by naming it: each cause, a tool that runs into it, and such rules' surfaces and patterns. */
const NAMED_ONLY = [
  { cause: "privileged", tool: "bash", surfaces: ["bash"], names: new RegExp(SUMMARY.privileged.join("|")) },
  {
    cause: "policy-file",
    tool: "write",
    surfaces: ["write", "path_write", "external_directory_write"],
    names: /^[^*?]+$/,
  },
  { cause: "policy-file", tool: "edit", surfaces: ["edit"], names: /^[^*?]+$/ },
  { cause: "infrastructure", tool: "read", surfaces: ["external_directory_read"], names: /[^*]/ },
];

/** Under `"*": "allow"`, adding `"sudo *": "allow"` changes no lookup and yet lets more through. Only a call shows it. */
export function* namedChanges(old: CompiledPolicy, fresh: CompiledPolicy): Iterable<RuleChange> {
  for (const { cause, tool, surfaces, names } of NAMED_ONLY) {
    const tables = surfaces.flatMap((surface) =>
      [...old.ruleSets, ...fresh.ruleSets].map((ruleSet) => ruleSet.table(surface)),
    );
    const patterns = tables.flatMap(({ patterns }) => patterns).filter((pattern) => names.test(pattern));
    for (const value of new Set(patterns.map((pattern) => pattern.replace(/[*?]+/g, "x")))) {
      const call = callFor(tool, value);
      const [a, b] = [old, fresh].map((policy) => policy.decide(call)) as [FullDecision, FullDecision];
      const [before, after] = [a, b].map(({ checks }) => checks.some((each) => each.cause.kind === cause));
      const isSameLookup = surfaces.every(
        (each) => decideOnSurface(old, each, value).action === decideOnSurface(fresh, each, value).action,
      );
      if (before !== after && a.action !== b.action && isSameLookup)
        yield { surface: tool, value, before: a.action, after: b.action, call };
    }
  }
}

/** Where one call is matched in several forms: a command by its meaning, a path from several starts, an MCP tool by many names. */
const RESPELLED = ["bash", "mcp", ...new Set(BUILT_IN_SURFACES.filter(isPathSurface).flatMap(tablesOf))];

/** On each surface. */
const MOST_SAMPLES = 500;

/** Those of the rules that were changed or moved come first. There are none if the rules are the same. */
function samplesOn(surface: string, policies: readonly CompiledPolicy[]): string[] {
  const [old = [], fresh = []] = policies.map(({ layers }) =>
    layers.flatMap(({ ruleSet }) => {
      const { rules, patterns } = ruleSet.table(surface);
      return patterns.map((pattern, at) => ({ pattern, action: rules[at]?.action }));
    }),
  );
  const changed = [...old, ...fresh].filter((_, index) => {
    const at = index < old.length ? index : index - old.length;
    return old[at]?.pattern !== fresh[at]?.pattern || old[at]?.action !== fresh[at]?.action;
  });
  const samples = (changed.length > 0 ? [...changed, ...fresh] : []).map(({ pattern }) => sampleOf(pattern));
  return [...new Set(samples)].filter((sample) => sample[0] !== "@").slice(0, MOST_SAMPLES);
}

/** The plain rule, or the lack of one, by which this surface gives the call its answer. Undefined if something else does. */
function decidingPattern(
  { action, checks }: FullDecision,
  surface: string,
  causes: readonly string[],
): string | undefined {
  const own = checks.filter((check) => check.surface === undirected(surface));
  if (own.length === 0) return action === "allow" ? "" : undefined;
  const { action: ownAction, cause, rule }: FullCheck = strictestOf(own);
  const isByEffect = ({ pattern }: Rule): boolean => splitEffect(pattern).effect !== undefined;
  const isPlain = causes.includes(cause.kind) && !(rule && isByEffect(rule));
  return ownAction === action && isPlain ? (rule?.pattern ?? "") : undefined;
}

/**
 * An allow of `git push -f` after a deny of `git push --force *` shares no text with it, and yet lifts it. And an ask on
 * `mkdir *` beside one on `*` only counts where a mode or the sandbox lifts the latter.
 */
export function* respelledChanges(old: CompiledPolicy, fresh: CompiledPolicy, terms?: Terms): Iterable<RuleChange> {
  // A mode that has changed is listed as a setting, and not for each call that it lifts.
  const causes = ["rule", "fallback", "locked", "harmless", "confined", ...(old.mode === fresh.mode ? ["edits"] : [])];
  for (const surface of RESPELLED) {
    const [before, after] = [sidesOf(old, surface, false), sidesOf(fresh, surface, false)];
    const reported = new Set<string>();
    for (const value of samplesOn(surface, [old, fresh])) {
      if (answerOf(before, value).action !== answerOf(after, value).action) continue;
      const call = callOn(surface, value, false);
      const [a, b] = [old.decide(call, terms), fresh.decide(call, terms)];
      const deciding = [decidingPattern(a, surface, causes), decidingPattern(b, surface, causes)];
      const key = JSON.stringify(deciding);
      if (a.action === b.action || deciding.includes(undefined) || reported.has(key)) continue;
      reported.add(key);
      yield { surface, value, before: a.action, after: b.action, call };
    }
  }
}
