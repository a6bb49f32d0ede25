// A layer is a list of rules and how far it counts. This is the one place where layers are combined.
import { type Action, isStricter } from "../config/types.js";
import type { FullCheck } from "./check.js";
import { hidesDeny } from "./lifts.js";
import type { RuleSet } from "./rule-set.js";

export type Standing = {
  /**
   * - `trusted`: the trusted files, in order.
   * - `untrusted`: all files, so that an untrusted rule is ranked among the trusted ones.
   * - `last-good`: one of those two lists, with each broken file as it last loaded.
   * - `parent`: the policy of the session that started this subagent.
   */
  origin: "trusted" | "untrusted" | "last-good" | "parent";
  counts: "in-full" | "where-stricter" | "denies-only";
};

export type Layer = Standing & { ruleSet: RuleSet };

/** A layer's checks that are looser than this are dropped. */
const LOOSEST: Record<Standing["counts"], Action> = {
  "in-full": "allow",
  "where-stricter": "ask",
  "denies-only": "deny",
};

const subjectOf = ({ surface, direction, span, value }: FullCheck): string =>
  `${surface} ${direction} ${span?.start} ${value}`;

/** Of two asks, the one that may hide a deny is stricter, since yolo does not lift it. */
const outranks = (check: FullCheck, known: FullCheck): boolean =>
  isStricter(check.action, known.action) || (known.action === "ask" && hidesDeny(check));

/** The checks so far, with one more layer's. It may change the list that it is given. No layer can loosen a check. */
export function addLayer(checks: FullCheck[], { origin, counts }: Standing, made: FullCheck[]): FullCheck[] {
  const counting = counts === "in-full" ? made : made.filter(({ action }) => !isStricter(LOOSEST[counts], action));
  if (counting.length === 0) return checks;
  if (checks.length === 0) return counting;
  // A parent reads the call with its own settings, so its checks stand beside ours and replace none.
  if (origin === "parent") return checks.concat(counting);

  const indexes = new Map(checks.map((check, index) => [subjectOf(check), index]));
  for (const check of counting) {
    const index = indexes.get(subjectOf(check)) ?? checks.length;
    const known = checks[index];
    const winner = !known || outranks(check, known) ? check : known;
    // Two layers may ask about different effects of one command.
    const isShared = known?.askingEffects && check.askingEffects;
    checks[index] = isShared
      ? { ...winner, askingEffects: [...new Set([known, check].flatMap((each) => each.askingEffects ?? []))] }
      : winner;
  }
  return checks;
}

/** Makes the same checks with each layer's rules, and keeps the strictest result for each subject. */
export function checkLayers(layers: readonly Layer[], check: (ruleSet: RuleSet) => FullCheck[]): FullCheck[] {
  let checks: FullCheck[] = [];
  for (const layer of layers) checks = addLayer(checks, layer, check(layer.ruleSet));
  return checks;
}
