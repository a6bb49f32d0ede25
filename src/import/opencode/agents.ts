// An agent's rules, as what its file must add to the config. An agent's file ranks after the config.
import { FALLBACK } from "../../config/rules.js";
import { BUILT_IN_SURFACES, surfaceNamed } from "../../config/surfaces.js";
import { isStricter } from "../../config/types.js";
import { bySurface, type DraftRule, isOnOtherTool, isSameRule, rulesOn } from "../draft.js";
import { reachable } from "../tidy.js";
import { deniesLast } from "./bounds.js";
import { rulesWithin, stricterOf } from "./overlap.js";

/** What follows `shared` in `own`. If `own` does not start with it, then all of `own`, after `undo`. */
function beyond(shared: readonly DraftRule[], own: readonly DraftRule[], undo: readonly DraftRule[]): DraftRule[] {
  const isShared = shared.every((rule, at) => isSameRule(rule, own[at]) && rule.surface === own[at]?.surface);
  return isShared ? own.slice(shared.length) : [...undo, ...own];
}

/** The rules that turn the policy `shared` into the policy `own`. */
export function difference(shared: readonly DraftRule[], own: readonly DraftRule[]): DraftRule[] {
  const fallback = own.findLast(({ surface }) => surface === FALLBACK) as DraftRule;
  const undo = (surface: string): DraftRule[] =>
    rulesOn([surface], ["*"], surfaceNamed(surface).fallbackApplies ? fallback : { ...fallback, action: "allow" });
  const [before, after] = [bySurface(shared), bySurface(own)];
  const builtIn = [FALLBACK, ...BUILT_IN_SURFACES].flatMap((surface) => {
    const [old = [], fresh = []] = [before.get(surface), after.get(surface)];
    const [liveOld, liveFresh] = [reachable(old), reachable(fresh)];
    const isSame = liveOld.length === liveFresh.length && liveOld.every((rule, at) => isSameRule(rule, liveFresh[at]));
    return isSame ? [] : beyond(old, fresh, undo(surface));
  });
  // The keys for other tools may be wildcards, so they rank as one list.
  const [sharedKeys, ownKeys] = [shared.filter(isOnOtherTool), own.filter(isOnOtherTool)];
  const dropped = sharedKeys.filter(({ surface }) => !after.has(surface)).flatMap(({ surface }) => undo(surface));
  return [...builtIn, ...beyond(sharedKeys, ownKeys, dropped)];
}

/** Rules that give each call the stricter of the answers of `shared` and `own`. */
export function stricterOfBoth(shared: readonly DraftRule[], own: readonly DraftRule[]): DraftRule[] {
  // These surfaces hold only asks and denies.
  const isGuard = ({ surface }: DraftRule): boolean => !surfaceNamed(surface).fallbackApplies;
  const tightening = difference(shared, own)
    .filter((rule) => !isGuard(rule))
    .flatMap((rule) => {
      const parts = rule.action === "deny" ? [] : rulesWithin(shared, rule.surface, rule.pattern);
      // The parts before the first stricter one would only repeat the rule.
      const first = parts.findIndex(({ action }) => isStricter(action, rule.action));
      return [
        rule,
        ...(first < 0 ? [] : parts.slice(first)).map((part) => ({ ...stricterOf(rule, part), pattern: part.pattern })),
      ];
    });
  return [
    ...shared.filter((rule) => !isGuard(rule)),
    ...tightening,
    ...deniesLast([...shared, ...own].filter(isGuard)),
  ];
}
