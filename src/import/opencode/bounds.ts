// Where no pattern of ours means the same as OpenCode's, it is bounded from both sides. Since the last match wins, which
// side is safe depends on the action and on the rules before it.
import { type DraftRule, rulesOn, type Verdict } from "../draft.js";
import { reachable } from "../tidy.js";

/** `atMost` match no more than the pattern does, and `atLeast` no less. `writtenFiles` stand in for a redirect. */
export type Bounds = { atMost: string[]; atLeast: string[]; writtenFiles?: string[] };

/** The rules on one surface, followed by those for one more entry. */
export function extended(before: readonly DraftRule[], surface: string, bounds: Bounds, verdict: Verdict): DraftRule[] {
  const { atMost, atLeast } = bounds;
  const on = (patterns: string[]): DraftRule[] => rulesOn([surface], patterns, verdict);
  if (verdict.action === "allow") return [...before, ...on(atMost)];
  if (verdict.action === "deny" || atLeast.join("\n") === atMost.join("\n")) return [...before, ...on(atLeast)];
  // A widened ask must not soften a deny, so the denies are repeated after it.
  const denies = reachable(before).filter(({ action }) => action === "deny");
  return [...before, ...on(atLeast), ...(denies.length > 0 ? [...denies, ...on(atMost)] : [])];
}

/** For widened asks and denies, among which no ask may soften a deny. */
export const deniesLast = (rules: readonly DraftRule[]): DraftRule[] => [
  ...rules.filter(({ action }) => action !== "deny"),
  ...rules.filter(({ action }) => action === "deny"),
];
