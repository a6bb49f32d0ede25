// What all the layers of a policy say of a value on one surface, matched as plain text.
import { FALLBACK } from "../config/rules.js";
import { BUILT_IN_SURFACES, NETWORK, surfaceNamed } from "../config/surfaces.js";
import { ACTIONS, type Action } from "../config/types.js";
import { wildcardMatch } from "../engine/wildcard.js";
import type { CompiledPolicy } from "../policy/policy.js";
import type { RuleSet } from "../policy/rules/rule-set.js";
import { compileTable, type RuleTable } from "../policy/rules/rule-table.js";

/** One layer's rules on one surface. */
export type Side = { table: RuleTable; otherwise: Action; locked: boolean };

export type Answer = { action: Action; locked: boolean };

/** Stands for the tools that are not built in, whose names are what their rules match. */
export const OTHER_TOOLS = "other tools";

/** A lock makes an action stricter, though not as strict as the next action. */
export const strictness = ({ action, locked }: Answer): number => 2 * ACTIONS.indexOf(action) + Number(locked);

export function answerOf(sides: readonly Side[], value: string): Answer {
  const answers = sides.map(({ table, otherwise, locked }) => {
    const action = table.rules[table.last(value)]?.action ?? otherwise;
    return { action, locked: locked && action !== "allow" };
  });
  return answers.reduce((a, b) => (strictness(b) > strictness(a) ? b : a));
}

function toolNames({ rules }: RuleSet, { machine }: CompiledPolicy): RuleTable {
  const onTools = rules.filter(
    ({ surface, pattern }) =>
      surface !== FALLBACK && !BUILT_IN_SURFACES.includes(surface) && wildcardMatch(pattern, "*"),
  );
  const named = onTools.map((rule) => ({ ...rule, pattern: rule.surface }));
  return compileTable(named, OTHER_TOOLS, machine);
}

/** With `isConfined`, a host that no trusted rule matches asks, as it does in the sandbox. */
export function sidesOf(policy: CompiledPolicy, surface: string, isConfined: boolean): Side[] {
  return policy.layers.map(({ ruleSet, origin, counts }) => {
    const unmatched = isConfined && surface === NETWORK && origin === "trusted" ? "ask" : "allow";
    return {
      table: surface === OTHER_TOOLS ? toolNames(ruleSet, policy) : ruleSet.table(surface),
      otherwise: surfaceNamed(surface).fallbackApplies ? ruleSet.fallback.action : unmatched,
      locked: counts === "locked",
    };
  });
}

/** Old and new layers side by side, the locked with the locked. A layer that has no partner meets an empty one. */
export function pairUp(before: readonly Side[], after: readonly Side[]): [Side, Side][] {
  return [false, true].flatMap((locked) => {
    const [old = [], fresh = []] = [before, after].map((sides) => sides.filter((side) => side.locked === locked));
    return (old.length > fresh.length ? old : fresh).map(({ table: { machine } }, at): [Side, Side] => {
      const empty: Side = { table: compileTable([], OTHER_TOOLS, machine), otherwise: "allow", locked };
      return [old[at] ?? empty, fresh[at] ?? empty];
    });
  });
}

/** The patterns of the rules that are looser than something before them. */
export function exceptionsIn({ table, otherwise }: Side): string[] {
  let strictest = ACTIONS.indexOf(otherwise);
  return table.patterns.filter((_, index) => {
    const own = ACTIONS.indexOf(table.rules[index]?.action ?? otherwise);
    strictest = Math.max(strictest, own);
    return own < strictest;
  });
}
