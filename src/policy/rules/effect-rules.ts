// Rules on effects stand among a shell's other rules: `@read`, or with a pattern, `@remote-read gh *`. So do rules on groups.
import { EFFECTS } from "../../programs/effects.js";
import { GROUPS } from "../../programs/groups.js";
import type { Effect, Group } from "../../programs/spec.js";

export type CommandPattern = { effect: Effect | Group | undefined; pattern: string };

export const RULE_NAMES: readonly (Effect | Group)[] = [...EFFECTS, ...GROUPS];

/** Only these names are special, so `@scope/tool *` is a plain pattern. */
export function splitEffect(written: string): CommandPattern {
  const effect =
    written[0] === "@"
      ? RULE_NAMES.find((name) => written.startsWith(name, 1) && (written[name.length + 1] ?? " ") === " ")
      : undefined;
  return { effect, pattern: effect ? written.slice(effect.length + 2) || "*" : written };
}

export const withEffect = (effect: Effect | Group, pattern: string): string => `@${effect} ${pattern}`;
