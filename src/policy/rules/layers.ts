// A layer is a list of rules and how far it counts. This is the one place where layers are combined.
import { isStricter } from "../../config/types.js";
import { type FullCheck, makeCheck } from "../check.js";
import { hidesDeny, isDefaultAsk, needsAPerson } from "../lifts/lifts.js";
import type { Layer, RuleSet, Standing } from "./rule-set.js";

const isLocked = ({ cause }: FullCheck): boolean => cause.kind === "locked";

function lock(check: FullCheck): FullCheck[] {
  const { action, cause, rule } = check;
  // `sudo` and an unguarded agent ask unless a rule names them, and this layer need not name what the others allow.
  if (action === "allow" || cause.kind === "privileged" || cause.kind === "unguarded") return [];
  return [action === "ask" ? makeCheck(check, { action, cause: { kind: "locked", because: cause }, rule }) : check];
}

/** The checks of a layer that count. */
const COUNTING: Record<Standing["counts"], (made: FullCheck[]) => FullCheck[]> = {
  "in-full": (made) => made,
  "where-stricter": (made) => made.filter(({ action }) => action !== "allow"),
  locked: (made) => made.flatMap(lock),
  // A parent's locked ask holds for its subagent as its denies do. So does the ask that stands for a deny.
  "denies-only": (made) =>
    made.filter((check) => check.action === "deny" || isLocked(check) || check.cause.kind === "template"),
};

const subjectOf = ({ surface, direction, span, value }: FullCheck): string =>
  `${surface} ${direction} ${span?.start} ${value}`;

/** How hard an ask is to lift. Of two asks, the harder one is the stricter. */
function rankAmongLayers(check: FullCheck): number {
  if (needsAPerson(check.cause.kind)) return 3;
  return hidesDeny(check) ? 2 : isDefaultAsk(check) ? 0 : 1;
}

const outranks = (check: FullCheck, known: FullCheck): boolean =>
  isStricter(check.action, known.action) || (known.action === "ask" && rankAmongLayers(check) > rankAmongLayers(known));

/** The checks so far, with one more layer's. It may change the list that it is given. No layer can loosen a check. */
export function addLayer(checks: FullCheck[], { origin, counts }: Standing, made: FullCheck[]): FullCheck[] {
  const counting = COUNTING[counts](made);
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
