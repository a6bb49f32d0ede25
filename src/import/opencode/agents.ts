// An agent's rules, as what its file must add to the config. An agent's file ranks after the config.
import { FALLBACK } from "../../config/rules.js";
import { BUILT_IN_SURFACES, surfaceNamed } from "../../config/surfaces.js";
import { bySurface, type DraftRule, isOnOtherTool, isSameRule, rulesOn } from "../draft.js";

/** What follows `shared` in `own`. If `own` does not start with it, then all of `own`, after `undo`. */
function beyond(shared: readonly DraftRule[], own: readonly DraftRule[], undo: readonly DraftRule[]): DraftRule[] {
  const isShared = shared.every((rule, at) => isSameRule(rule, own[at]) && rule.surface === own[at]?.surface);
  return isShared ? own.slice(shared.length) : [...undo, ...own];
}

/** The rules that turn the policy `shared` into the policy `own`. */
export function difference(shared: readonly DraftRule[], own: readonly DraftRule[]): DraftRule[] {
  const fallback = own.find(({ surface }) => surface === FALLBACK) as DraftRule;
  const undo = (surface: string): DraftRule[] =>
    rulesOn([surface], ["*"], surfaceNamed(surface).fallbackApplies ? fallback : { ...fallback, action: "allow" });
  const [before, after] = [bySurface(shared), bySurface(own)];
  const builtIn = [FALLBACK, ...BUILT_IN_SURFACES].flatMap((surface) =>
    beyond(before.get(surface) ?? [], after.get(surface) ?? [], undo(surface)),
  );
  // The keys for other tools may be wildcards, so they rank as one list.
  const [sharedKeys, ownKeys] = [shared.filter(isOnOtherTool), own.filter(isOnOtherTool)];
  const dropped = sharedKeys.filter(({ surface }) => !after.has(surface)).flatMap(({ surface }) => undo(surface));
  return [...builtIn, ...beyond(sharedKeys, ownKeys, dropped)];
}
