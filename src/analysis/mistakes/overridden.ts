// Rules that lose to another although no later pattern covers their text.
import { isFromPreset } from "../../config/presets.js";
import { callFor, SHELL_TOOLS, tablesOf } from "../../config/surfaces.js";
import { quote } from "../../config/tree.js";
import { isStricter, type Rule } from "../../config/types.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { proxyTargets } from "../../policy/access/mcp.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { splitEffect } from "../../policy/rules/effect-rules.js";
import { hasWildcard, isCatchAll, matchedAs } from "../../policy/rules/patterns.js";
import { lastOfAny, type RuleTable } from "../../policy/rules/rule-table.js";
import { findProgram } from "../../programs/catalog.js";
import { EFFECTS, type EffectOrUnknown } from "../../programs/effects.js";
import { type Mistake, placeOf, refer } from "../advice.js";
import { commandsWith } from "../examples.js";
import { plainForms, sampleOf } from "../words.js";

type Sample = { command: string; effects: readonly EffectOrUnknown[] };

/** The commands that a plain rule matches and whose effects are known: its own text, and the table's examples. */
function samplesOf({ surface, pattern }: Rule, policy: CompiledPolicy): Sample[] {
  const [program = ""] = pattern.split(" ");
  if (!SHELL_TOOLS.includes(surface) || !findProgram(program)) return [];
  const examples = commandsWith("any").filter((each) => each.startsWith(program) && wildcardMatch(pattern, each));
  return [...examples, sampleOf(pattern)].flatMap((command) => {
    const [access] = policy.read(callFor(surface, command)).accesses.filter((each) => each.kind === "command");
    const effects = access?.command.effects ?? [];
    return effects.length > 0 && !effects.includes("unknown") ? [{ command, effects }] : [];
  });
}

/** For each of the command's effects, the rule that decides. */
const winners = (table: RuleTable, { command, effects }: Sample): (Rule | undefined)[] =>
  effects.map((effect) => table.rules[table.forEffect(effect).last(command)]);

const isOnEffect = ({ pattern }: Rule): boolean => splitEffect(pattern).effect !== undefined;

/** An ask that is moved past a deny would soften it. */
function moveBelow(rule: Rule, later: Rule, { rules }: RuleTable): string | undefined {
  const between = rules.slice(rules.indexOf(rule), rules.indexOf(later));
  if (rule.action === "ask" && between.some(({ action }) => action === "deny")) return undefined;
  return `${later.source === rule.source ? "Move" : "Repeat"} such rules just below ${quote(later.pattern)}.`;
}

/** `git *` before `@read` is a default with an exception. `git log *` before it is left with no known command. */
export const overriddenByEffect: Mistake = (rule, { ruleSet, policy }) => {
  if (rule.action === "allow" || !SHELL_TOOLS.includes(rule.surface)) return undefined;
  const table = ruleSet.table(rule.surface);
  if (EFFECTS.every((effect) => table.forEffect(effect) === table)) return undefined;
  const samples = samplesOf(rule, policy);
  const isLooser = (other: Rule | undefined): other is Rule =>
    other !== undefined && isOnEffect(other) && !isFromPreset(other) && isStricter(rule.action, other.action);
  const found = samples.flatMap((sample) => winners(table, sample));
  const [[sample], [later]] = [samples, found];
  // A rule that a plain one covers is reported as that.
  if (!sample || !isLooser(later) || !found.every(isLooser) || table.rules[table.last(sample.command)] !== rule)
    return undefined;
  return {
    problem: `The later ${refer(later, rule)} overrides ${quote(rule.pattern)} for each command that was tried, such as ${quote(sample.command)}. Only a form with other effects can still reach it.`,
    fix: moveBelow(rule, later, table),
    cause: `${placeOf(later)} ${rule.action}`,
  };
};

/** A call to `S:T` also has the names `S` and `T`, and the last rule on any of them wins. */
export const overriddenByName: Mistake = (rule, { ruleSet }) => {
  if (rule.surface !== "mcp" || rule.action === "allow" || !/^[^:]+:./.test(rule.pattern)) return undefined;
  const table = ruleSet.table("mcp");
  const name = sampleOf(rule.pattern);
  const later = table.rules[lastOfAny(table, proxyTargets({ tool: name }, []))];
  if (!later || !isStricter(rule.action, later.action) || table.rules[table.last(name)] !== rule) return undefined;
  if (hasWildcard(rule.pattern) && later.pattern !== rule.pattern.split(":")[0]) return undefined;
  return {
    problem: `The later ${refer(later, rule)} is another name for the same calls, and overrides ${quote(rule.pattern)}.`,
    fix: moveBelow(rule, later, table),
    cause: `${placeOf(later)} ${rule.action}`,
  };
};

/** The loader lets no pattern hold this, so only a wildcard matches it. */
const FILLER = "\ufffd";

/** The lock that matches all that the pattern does, and has no exception after it. */
function lockOver(written: string, table: RuleTable): Rule | undefined {
  const { effect = "unknown", pattern } = splitEffect(written);
  const matching = table.forEffect(effect);
  const found = plainForms(pattern).map((form) => matching.last(form.replace(/[*?]/g, FILLER)));
  const isExact = found.every((index) => index >= 0 && !table.patterns[index]?.includes("?"));
  const holds = isExact && table.rules.slice(Math.min(...found)).every(({ locked }) => locked);
  return holds ? table.rules[Math.max(...found)] : undefined;
}

/** The lock on an effect that each sample meets. */
function lockOnEffect(samples: readonly Sample[], table: RuleTable): Rule | undefined {
  const locks = samples.map((sample) => winners(table, sample).find((each) => each?.locked && isOnEffect(each)));
  return locks.includes(undefined) ? undefined : locks[0];
}

export const lockedOut: Mistake = (rule, { policy, ruleSet }) => {
  const locked = policy.layers.filter(({ counts }) => counts === "locked");
  if (rule.action !== "allow" || isCatchAll(rule.pattern) || locked.length === 0) return undefined;
  const samples = samplesOf(rule, policy);
  const surfaces = tablesOf(rule.surface);
  const pattern = matchedAs(rule.pattern, rule.surface, policy.machine);
  for (const layer of locked.filter((each) => each.ruleSet !== ruleSet)) {
    const tables = surfaces.map((surface) => layer.ruleSet.table(surface));
    const exact = tables.map((table) => lockOver(pattern, table));
    const isExact = !exact.includes(undefined);
    const lock = isExact ? exact[0] : lockOnEffect(samples, tables[0] as RuleTable);
    if (!lock) continue;
    const [own, other] = [rule, lock].map(
      ({ source }) => policy.composition.files.findLast(({ config }) => config.name === source)?.scope,
    );
    const what = isExact
      ? "all that it matches"
      : `each command that was tried, such as ${quote(samples[0]?.command ?? "")}`;
    return {
      problem: `${quote(rule.pattern)} cannot lift the locked ${refer(lock, rule)}, which holds for ${what}.`,
      // A global allow still counts in the projects that have no such lock.
      isHint: own === "global" && other !== "global" && other !== "managed",
      cause: placeOf(lock),
    };
  }
  return undefined;
};
