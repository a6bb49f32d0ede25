// Rules on effects stand among a shell's other rules: `@read`, or with a pattern, `@remote-read gh *`.
import { EFFECTS } from "../../programs/effects.js";
import type { Effect } from "../../programs/spec.js";

export type CommandPattern = { effect: Effect | undefined; pattern: string };

/** Only the seven names are special, so `@scope/tool *` is a plain pattern. */
export function splitEffect(written: string): CommandPattern {
  const effect =
    written[0] === "@"
      ? EFFECTS.find((name) => written.startsWith(name, 1) && (written[name.length + 1] ?? " ") === " ")
      : undefined;
  return { effect, pattern: effect ? written.slice(effect.length + 2) || "*" : written };
}

export const withEffect = (effect: Effect, pattern: string): string => `@${effect} ${pattern}`;
