// What a rule that is added to a file needs around it, and what may still overrule it.
import type { PresetName } from "../../config/presets.js";
import { PRESETS } from "../../config/presets.js";
import { FALLBACK } from "../../config/rules.js";
import { callFor, SHELL_TOOLS, tablesOf } from "../../config/surfaces.js";
import type { PolicySource, Rule } from "../../config/types.js";
import type { Machine } from "../../paths/disk.js";
import type { CompiledPolicy } from "../policy.js";
import { compose, isPolicy } from "../rules/compose.js";
import { withoutStandIns } from "../rules/literal-wildcards.js";
import { isCatchAll, matchedAs } from "../rules/patterns.js";
import { rulesOf } from "../rules/rule-set.js";

/** The preset that applies only while there is no policy. A file's first rule would end it, unless the file extends it. */
export function presetToKeep(
  sources: readonly PolicySource[],
  machine: Machine,
  scope: "global" | "project",
): PresetName | undefined {
  // The file is for every agent, so the one that happens to be acting has no say.
  const { beneath, files } = compose(
    sources.filter((source) => !source.scope.endsWith("agent")),
    machine,
  );
  if (scope === "project") {
    const hasOwn = files.some(({ owner, config }) => owner === "untrusted" && isPolicy(config));
    return beneath === "starter" && !hasOwn ? beneath : undefined;
  }
  const hasStarter = files.some(({ owner, config }) => owner === "trusted" && config.name === PRESETS.starter.name);
  return beneath && hasStarter ? "starter" : beneath;
}

/** A rule that gives another answer for something that `rule` is plainly meant for. */
export function overruledBy(policy: CompiledPolicy, rule: Rule): Rule | undefined {
  const { surface, pattern, action } = rule;
  const differs = (other: Rule | undefined): boolean => other !== undefined && other.action !== action;
  if (surface === FALLBACK || pattern.startsWith("@")) {
    const isAsWide = (other: Rule): boolean => other.pattern === pattern || isCatchAll(other.pattern);
    const all = policy.composition.files.flatMap(({ config }) => config.rules);
    const own = surface === FALLBACK ? all.filter((each) => each.surface === FALLBACK) : rulesOf(all, surface);
    return (
      own.find((other) => other.locked && other.pattern === pattern && action === "allow") ??
      [own.findLast(isAsWide)].find(differs)
    );
  }
  const expanded = matchedAs(pattern, surface, policy.machine, action);
  const example = withoutStandIns(expanded.replace(/ \*$/, "").replace(/[*?]/g, "x"));
  const checks = SHELL_TOOLS.includes(surface)
    ? policy.decide(callFor(surface, example)).checks.filter((check) => check.surface === surface)
    : tablesOf(surface).map((table) => policy.lookUp({ surface: table, values: [example], eitherDirection: false }));
  return checks.map((check) => check.rule).find(differs);
}
