// Takes out of a draft what the loader or lint would object to. That never makes the policy looser.
// Import does not look at the disk, so lint may still find a linked directory, or a rule on `~` that covers one on the project.
import { lintPolicy } from "../analysis/lint.js";
import { coveringRules } from "../analysis/shadows.js";
import { alphabetOf, budget, OutOfSteps } from "../analysis/words.js";
import { CONFIG_LIMITS } from "../config/limits.js";
import { isPathSurface } from "../config/surfaces.js";
import { describeMachine } from "../paths/disk.js";
import { splitEffect } from "../policy/rules/effect-rules.js";
import { allowRule, compileTable } from "../policy/rules/rule-table.js";
import { bySurface, type Draft, type DraftRule, isOnOtherTool, noteOn, recordOverridden } from "./draft.js";

/** No pattern names these directories and neither holds the other, so a rule that is covered here is covered anywhere. */
const NOWHERE = { platform: "linux", home: "/\ue000", cwd: "/\ue001/\ue002/\ue003/\ue004" } as const;

const STEPS = 50_000;

/** Lint's findings for an allow that cannot do what it seems to, and why. */
const FAULTY_ALLOW: Record<string, string> = {
  "wrapper-allow": "an allow on a wrapper must name the command inside",
  "unexpanded-syntax": "its braces, class or variable would be plain text",
  "directory-without-wildcard": "it would match a directory, and no file in it",
  "not-a-host": "it is not a host",
};

/** An ask or a deny gets a wildcard in place of what a config cannot hold. */
function loadable(rule: DraftRule, draft: Draft): DraftRule[] {
  const most = CONFIG_LIMITS.patternLength;
  const plain = rule.pattern.replace(isPathSurface(rule.surface) ? /[\b\f\n\r\t\ufffd]/g : /\ufffd/g, "?");
  const pattern = plain.length > most ? `${plain.slice(0, most - 1)}*` : plain;
  if (pattern === rule.pattern && pattern !== "") return [rule];
  const isKept = rule.action !== "allow" && pattern !== "";
  noteOn(draft, rule)(`a config cannot hold this pattern, so it is ${isKept ? "widened" : "left out"}`);
  return isKept ? [{ ...rule, pattern }] : [];
}

function withoutFaultyAllows(rules: readonly DraftRule[], draft: Draft): DraftRule[] {
  const allows = rules.filter(({ action, pattern }) => action === "allow" && pattern !== "*");
  const faulty = new Set<DraftRule>();
  for (const [surface, own] of bySurface(allows)) {
    // Each rule has a line of its own, from the second on.
    const lines = own.map(({ pattern }) => `${JSON.stringify(pattern)}: "allow"`).join(",\n");
    const text = `{"permission": {${JSON.stringify(surface)}: {\n${lines}}}}`;
    for (const { code, line } of lintPolicy([{ scope: "global", text }], NOWHERE)) {
      const rule = own[line - 2];
      if (!rule || !FAULTY_ALLOW[code]) continue;
      faulty.add(rule);
      noteOn(draft, rule)(`${FAULTY_ALLOW[code]}, so it is left out`);
    }
  }
  return rules.filter((rule) => !faulty.has(rule));
}

/** Of one surface's rules, those that no value reaches, each with the later rules that cover it. */
function covered(rules: readonly DraftRule[]): Map<DraftRule, DraftRule[]> {
  const surface = rules[0]?.surface ?? "";
  // The line stands for the rule's index.
  const asRules = rules.map(({ pattern }, line) => ({ ...allowRule(surface, pattern), line }));
  const table = compileTable(asRules, surface, describeMachine(NOWHERE));
  const alphabet = alphabetOf(table.patterns);
  const last = new Map(rules.map(({ pattern }, index) => [pattern, index]));
  function covering({ pattern }: DraftRule, index: number): number[] | undefined {
    const repeat = last.get(pattern) ?? index;
    if (repeat > index) return [repeat];
    const { effect = "unknown" } = splitEffect(pattern);
    try {
      return coveringRules(table.forEffect(effect), index, alphabet, budget(STEPS))?.map(({ line }) => line);
    } catch (error) {
      if (error instanceof OutOfSteps) return undefined;
      throw error;
    }
  }
  const found = new Map<DraftRule, DraftRule[]>();
  try {
    rules.forEach((rule, index) => {
      const later = covering(rule, index)?.flatMap((at) => rules[at] ?? []);
      if (later) found.set(rule, later);
    });
  } finally {
    table.dispose();
  }
  return found;
}

/** A rule may stand in a list twice, so each place gets a rule of its own. */
const copies = (rules: readonly DraftRule[]): DraftRule[] => rules.map((rule) => ({ ...rule }));

/** Those of one surface's rules that some value reaches. */
export function reachable(rules: readonly DraftRule[]): DraftRule[] {
  const own = copies(rules);
  const dead = covered(own);
  return own.filter((rule) => !dead.has(rule));
}

/** The keys for other tools are patterns on a tool's name, so one may cover another. */
function withReachableKeys(rules: readonly DraftRule[]): DraftRule[] {
  const asNames = rules.filter(isOnOtherTool).map((rule) => ({ ...rule, surface: "skill", pattern: rule.surface }));
  const keys = new Set(reachable(asNames).map(({ pattern }) => pattern));
  return rules.filter((rule) => !isOnOtherTool(rule) || keys.has(rule.surface));
}

export function tidy(rules: readonly DraftRule[], draft: Draft): DraftRule[] {
  const sound = withoutFaultyAllows(
    copies(rules).flatMap((rule) => loadable(rule, draft)),
    draft,
  );
  const dead = new Map([...bySurface(sound).values()].flatMap((own) => [...covered(own)]));
  const live = withReachableKeys(sound.filter((rule) => !dead.has(rule)));
  const told = new Set(live.map(({ from }) => from));
  for (const [rule, later] of dead) {
    const winner = later.find(({ action }) => action !== rule.action);
    if (winner && !told.has(rule.from)) recordOverridden(draft, rule, winner);
  }
  return live;
}
