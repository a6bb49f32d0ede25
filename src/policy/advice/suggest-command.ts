// The approvals to suggest for a command. None may cover more than it seems to: `git push x` is not `git push --force`.

import { UNKNOWN } from "../../basics/unknown.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { Effect } from "../../programs/spec.js";
import type { ShellCommand } from "../../shell/types.js";
import type { Access } from "../access/accesses.js";
import { hostsWithin } from "../access/named-hosts.js";
import type { FullCheck, FullDecision } from "../check.js";
import { dependsOnInput } from "../lifts/approvals.js";
import { splitEffect, withEffect } from "../rules/effect-rules.js";
import { hasWildcard } from "../rules/patterns.js";
import { isDefault } from "../rules/rule-set.js";
import type { Approval } from "../types.js";

const isLiteral = (word: string): boolean => /^[^\s*?\0]+$/.test(word);

/** The first words that stand for the command, such as `npm run build`. Undefined if no few words do. */
function prefixOf(command: ShellCommand): string[] | undefined {
  const { role, words, effects, children } = command;
  const { width } = command.approvalLimits();
  const prefix = words.slice(0, width);
  if (prefix.length !== width || !prefix.every(isLiteral)) return undefined;
  if (effects.includes("destructive") || effects.includes("secret")) return undefined;
  // An option among the first words would leave the subcommand open.
  if (role === "command") return prefix.some((word) => word[0] === "-") ? undefined : prefix;

  // A runner's approval allows the command inside, so it names that too, and cannot narrow it by an effect.
  const [inner] = children;
  if (role !== "runner" || !inner || (inner.approvalLimits().hasWorseForms && !inner.effects.includes("run")))
    return undefined;
  const innerPrefix = prefixOf(inner);
  const all = words.slice(0, width + (innerPrefix?.length ?? 0));
  const isSameTail = inner.words.length === words.length - width;
  return innerPrefix && isSameTail && all.every(isLiteral) ? all : undefined;
}

const isKnown = (effect: EffectOrUnknown): effect is Effect => effect !== "unknown";

/** The user was asked about one host, and `curl *` would approve them all. No wildcard can stand for the rest of a URL alone. */
const leavesHostOpen = (prefix: readonly string[], command: ShellCommand, accesses: readonly Access[]): boolean =>
  hostsWithin(command, accesses).some(({ name }) => !prefix.some((word) => word.replace(/^.*@/, "") === name));

function patternsFor(check: FullCheck, command: ShellCommand, accesses: readonly Access[]): string[] | undefined {
  const prefix = prefixOf(command);
  if (!prefix) return undefined;
  const effects = check.askingEffects ?? command.effects;
  // `@write curl *` leaves the request itself to the rules.
  const isLocal = command.approvalLimits().hasWorseForms && effects.every((effect) => effect === "write");
  if (!isLocal && leavesHostOpen(prefix, command, accesses)) return undefined;
  const pattern = `${prefix.join(" ")} *`;
  // If a rule asks about `git push origin *` in particular, an approval for all of `git push *` would undo it.
  if (!isDefault(check) && splitEffect(check.rule?.pattern ?? "").pattern.length > pattern.length) return undefined;
  if (command.role === "runner" || !command.approvalLimits().hasWorseForms) return [pattern];
  return effects.every(isKnown) ? effects.map((effect) => withEffect(effect, pattern)) : undefined;
}

/** `rm $f`, xargs's `rm {}` and `python3 -` do not say what they do, so they are approved with the rest of the call. */
function dependsOnRest(command: ShellCommand): boolean {
  const { text, words } = command;
  return (
    /\$(?!\{?HOME\b)/.test(text.replace(/'[^']*'/g, "")) ||
    words.some((word) => word.includes(UNKNOWN)) ||
    dependsOnInput(command)
  );
}

/** One pattern for the command, whatever its effects. Undefined if only an exact approval could name it. */
export function plainPattern(command: ShellCommand, accesses: readonly Access[]): string | undefined {
  const prefix = prefixOf(command);
  if (prefix && !leavesHostOpen(prefix, command, accesses)) return `${prefix.join(" ")} *`;
  return dependsOnRest(command) || hasWildcard(command.text) ? undefined : command.text;
}

export function suggestForCommand(
  check: FullCheck,
  command: ShellCommand,
  { command: whole, accesses }: FullDecision,
): Approval[] {
  const { surface } = check;
  let elevated: ShellCommand | undefined;
  for (let outer = command.parent; outer; outer = outer.parent) if (outer.role === "privileged") elevated = outer;
  const patterns = elevated ? undefined : patternsFor(check, command, accesses);
  if (patterns) return patterns.map((pattern) => ({ surface, pattern }));
  const named = elevated ?? command;
  return [{ surface, pattern: (dependsOnRest(named) && whole) || named.text, exact: true }];
}
