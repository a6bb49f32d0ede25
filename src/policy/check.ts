import type { Place } from "../paths/place.js";
import type { ShellCommand } from "../shell/types.js";
import type { CheckResult } from "./rule-set.js";
import type { Check } from "./types.js";

/** A check together with what it was made on, which approvals, prompts and `explain` need and the public API hides. */
export type FullCheck = Check & { place?: Place; command?: ShellCommand; values?: readonly string[] };

export type Subject = Omit<FullCheck, keyof CheckResult>;

/** Spelled out so that every check has one shape, which keeps the code that reads them fast. */
export function found(subject: Subject, { action, cause, rule }: CheckResult): FullCheck {
  const { surface, value, direction, span, place, command, values } = subject;
  return { surface, value, action, cause, rule, direction, span, place, command, values };
}

export function toCheck({ surface, value, action, cause, rule, direction, span }: FullCheck): Check {
  const check: Check = { surface, value, action, cause };
  if (rule) check.rule = rule;
  if (direction) check.direction = direction;
  if (span) check.span = span;
  return check;
}

/** The surfaces whose rules a check was made with. */
export function surfacesOf({ surface, direction }: Pick<Check, "surface" | "direction">): string[] {
  if (!direction) return [surface];
  return (direction === "both" ? ["read", "write"] : [direction]).map((each) => `${surface}_${each}`);
}

/** Every text that the rules were matched against. */
export function spellingsOf({ place, command, values, value }: FullCheck): readonly string[] {
  return (place ?? command)?.spellings.map(({ text }) => text) ?? values ?? [value];
}
