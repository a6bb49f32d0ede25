// A decision laid out for a person: every check, its rule, and the rules that it overrode.
import type { Action } from "../config/types.js";
import type { FullCheck, FullDecision } from "../policy/check.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { describeCause, describeEffects, overriddenRules, type ShowSource, showRule } from "./describe.js";
import { oneLine } from "./printable.js";

export type Paint = (style: Action | "dim" | "bold", text: string) => string;

export const NO_PAINT: Paint = (_, text) => text;

const MOST_CHECKS = 200;

export const surfaceLabel = ({ surface, direction }: FullCheck): string =>
  direction ? `${surface} (${direction === "both" ? "read, write" : direction})` : surface;

export function explain(policy: CompiledPolicy, decision: FullDecision, paint: Paint, show: ShowSource): string[] {
  const lines = decision.checks.slice(0, MOST_CHECKS).map((check) => {
    const { action, value, rule, place, command, spelling, reached } = check;
    const target = place?.real && place.real !== place.path ? ` -> ${oneLine(place.real)}` : "";
    const details = [
      describeCause(check, show),
      ...(reached ? [`reached by walking ${oneLine(reached.tree.typed)}`] : []),
      ...(rule && spelling !== undefined && spelling !== value ? [`matched as: ${oneLine(spelling)}`] : []),
      ...(command?.effects.length ? [`effects: ${command.effects.join(", ")} (it ${describeEffects(command)})`] : []),
      ...(rule?.reason ? [`reason: ${oneLine(rule.reason, 500)}`] : []),
      ...overriddenRules(policy, check).map((earlier) =>
        paint("dim", `overrides ${earlier.action} ${showRule(earlier, show)}`),
      ),
    ];
    const heading = `${paint(action, action.padEnd(5))}  ${oneLine(surfaceLabel(check))}: ${paint("bold", oneLine(value))}${target}`;
    return [heading, ...details.map((detail) => `       ${detail}`)].join("\n");
  });
  const more = decision.checks.length - MOST_CHECKS;
  return [
    ...new Set(lines),
    ...(more > 0 ? [`… and ${more} more checks`] : []),
    "",
    ...(decision.wayRound === undefined ? [] : [`Allowed instead: ${oneLine(decision.wayRound, 2000)}`]),
    `Decision: ${paint(decision.action, decision.action)}`,
  ];
}
