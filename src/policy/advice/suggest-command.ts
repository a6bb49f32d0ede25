// The approvals to suggest for a command. None may cover more than it seems to: `git push x` is not `git push --force`.

import { UNKNOWN } from "../../basics/unknown.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { Effect } from "../../programs/spec.js";
import type { ShellCommand } from "../../shell/types.js";
import type { FullCheck } from "../check.js";
import { dependsOnInput } from "../lifts/approvals.js";
import { splitEffect, withEffect } from "../rules/effect-rules.js";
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

function patternsFor(check: FullCheck, command: ShellCommand): string[] | undefined {
  const prefix = prefixOf(command);
  if (!prefix) return undefined;
  const pattern = `${prefix.join(" ")} *`;
  // If a rule asks about `git push origin *` in particular, an approval for all of `git push *` would undo it.
  if (!isDefault(check) && splitEffect(check.rule?.pattern ?? "").pattern.length > pattern.length) return undefined;
  if (command.role === "runner" || !command.approvalLimits().hasWorseForms) return [pattern];
  const effects = check.askingEffects ?? command.effects;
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

/** `whole` is the text of the shell call. */
export function suggestForCommand(check: FullCheck, command: ShellCommand, whole: string | undefined): Approval[] {
  const { surface } = check;
  let elevated: ShellCommand | undefined;
  for (let outer = command.parent; outer; outer = outer.parent) if (outer.role === "privileged") elevated = outer;
  const patterns = elevated ? undefined : patternsFor(check, command);
  if (patterns) return patterns.map((pattern) => ({ surface, pattern }));
  const named = elevated ?? command;
  return [{ surface, pattern: (dependsOnRest(named) && whole) || named.text, exact: true }];
}
