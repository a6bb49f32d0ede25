// Checks and decisions as we hold them. The public `Check` and `Decision` leave out what they were made on.

import type { Entry } from "../basics/selection.js";
import { directed, tablesOf } from "../config/surfaces.js";
import { type Action, isStricter, type Rule, strictest } from "../config/types.js";
import type { Place } from "../paths/place.js";
import type { EffectOrUnknown } from "../programs/effects.js";
import type { ShellCommand } from "../shell/types.js";
import type { Access, TreeAccess } from "./access/accesses.js";
import type { Cause, Check } from "./types.js";

/** Why edits mode or the sandbox leaves an ask in place, although it lifts others of its kind. */
export type Held = { kind: "held"; by: "edits" | "sandbox" } /** The call writes this file. */ & (
  | { why: "runs-later" | "outside" | "unknown-file"; path: string }
  /** The command has these effects too. */
  | { why: "effects"; effects: readonly EffectOrUnknown[] }
  /** The command changes a program's settings, or the call does not run in the sandbox at all. */
  | { why: "settings" | "unconfined" }
);

/** How a check came out, and why. */
export type CheckResult = { action: Action; cause: Cause; rule?: Rule; held?: Held };

/** A check together with what it was made on, which approvals, prompts and `explain` need. */
export type FullCheck = Omit<Check, "effects"> & {
  held?: Held;
  place?: Place;
  /** The file tool that opens the place, if one does. */
  tool?: string;
  /** A command only reads the place into variables. */
  isLoad?: boolean;
  /** On a denied load: the `lend` pattern that would let it through. */
  lendAs?: string;
  command?: ShellCommand;
  values?: readonly string[];
  /** For a file that the command does not name, but reaches by walking a directory. */
  reached?: { tree: TreeAccess; entry: Entry };
  /** The spelling of the command that its rule matched. */
  spelling?: string;
  /** The command's effects for which the rules ask. An approval must cover each of them. */
  askingEffects?: readonly EffectOrUnknown[];
};

/** Where a bash call runs while the sandbox is on. */
export type Placement = "inside" | "outside";

export type FullDecision = {
  action: Action;
  checks: FullCheck[];
  /** The text that the checks' spans point into. */
  command: string | undefined;
  /** For a denied search or archive: the same call, with the denied files left out. */
  wayRound?: string;
  placement?: Placement;
  /** What the call would do. */
  accesses: Access[];
};

/** Every field is spelled out so that all checks have one shape, which keeps the code that reads them fast. */
export function makeCheck(
  subject: Omit<FullCheck, keyof CheckResult>,
  { action, cause, rule, held }: CheckResult,
): FullCheck {
  const { surface, value, direction, span, place, tool, command, values, spelling, askingEffects, reached } = subject;
  return {
    surface,
    value,
    action,
    cause,
    rule,
    held,
    direction,
    span,
    place,
    tool,
    isLoad: subject.isLoad,
    command,
    values,
    spelling,
    askingEffects,
    reached,
  };
}

/** A call gets the strictest action among its checks. */
export const decisionOf = (
  checks: FullCheck[],
  { command, accesses = [], placement }: Partial<FullDecision> = {},
): FullDecision => ({ action: strictest(checks), checks, command, accesses, placement });

/** The first of the strictest. The list must not be empty. */
export const strictestOf = <T extends { action: Action }>(results: readonly T[]): T =>
  results.reduce((best, result) => (isStricter(result.action, best.action) ? result : best));

export function toCheck({ surface, value, action, cause, rule, direction, span, command }: FullCheck): Check {
  const check: Check = { surface, value, action, cause };
  if (rule) check.rule = rule;
  if (direction) check.direction = direction;
  if (span) check.span = span;
  if (command?.effects.length) check.effects = [...command.effects];
  return check;
}

/** The surfaces whose rules a check was made with. */
export function surfacesOf({ surface, direction }: Pick<Check, "surface" | "direction">): string[] {
  return direction === "both" ? tablesOf(surface) : [directed(surface, direction)];
}

/** Every text that the rules were matched against. */
export function spellingsOf({ place, command, values, value }: FullCheck): readonly string[] {
  return (place?.spellings ?? command?.spellings())?.map(({ text }) => text) ?? values ?? [value];
}
