// A decision laid out for a person: every check, its rule, and the rules that it overrode.
import type { Action } from "../config/types.js";
import { describeCause, oneLine, overriddenRules, type ShowSource, showRule } from "./describe.js";
import type { Finding } from "./finding.js";
import type { CompiledPolicy, Verdict } from "./policy.js";

export type Paint = (style: Action | "dim" | "bold", text: string) => string;

export const NO_PAINT: Paint = (_, text) => text;

const MOST_CHECKS = 200;

export const surfaceLabel = ({ surface, direction }: Finding): string =>
  direction ? `${surface} (${direction === "both" ? "read, write" : direction})` : surface;

export function explain(policy: CompiledPolicy, verdict: Verdict, paint: Paint, show: ShowSource): string[] {
  const lines = verdict.findings.slice(0, MOST_CHECKS).map((finding) => {
    const { action, value, rule, place } = finding;
    const target = place?.real && place.real !== place.path ? ` -> ${oneLine(place.real)}` : "";
    const details = [
      describeCause(finding, show),
      ...(rule?.reason ? [`reason: ${oneLine(rule.reason, 500)}`] : []),
      ...overriddenRules(policy, finding).map((earlier) =>
        paint("dim", `overrides ${earlier.action} ${showRule(earlier, show)}`),
      ),
    ];
    const heading = `${paint(action, action.padEnd(5))}  ${oneLine(surfaceLabel(finding))}: ${paint("bold", oneLine(value))}${target}`;
    return [heading, ...details.map((detail) => `       ${detail}`)].join("\n");
  });
  const more = verdict.findings.length - MOST_CHECKS;
  return [
    ...new Set(lines),
    ...(more > 0 ? [`… and ${more} more checks`] : []),
    "",
    `Decision: ${paint(verdict.action, verdict.action)}`,
  ];
}
