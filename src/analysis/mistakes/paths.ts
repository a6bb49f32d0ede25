// Mistakes in rules on files.

import { writtenPlace } from "../../agents/pi/tool-path.js";
import { fillPlaceholders, placeholdersIn, unknownPlaceholder } from "../../config/placeholders.js";
import { isPathSurface, tablesOf } from "../../config/surfaces.js";
import { quote } from "../../config/tree.js";
import type { Rule } from "../../config/types.js";
import { isShellDevice } from "../../paths/devices.js";
import { shortenPath } from "../../paths/place.js";
import { isAbsolute } from "../../paths/syntax.js";
import { resultForPlace } from "../../policy/checks/files.js";
import { expandPattern, hasWildcard, isCatchAll, leadingLiteral } from "../../policy/rules/patterns.js";
import type { RuleSet } from "../../policy/rules/rule-set.js";
import { type Mistake, meant, riskOfWidening } from "../advice.js";

/** These are directories wherever they exist. Of any other name that is not on the disk, nothing is known. */
const ALWAYS_A_DIRECTORY = /^(\.(ssh|aws|gnupg|kube|docker)|node_modules)$/;

const lastRule = (ruleSet: RuleSet, surface: string, value: string): Rule | undefined => {
  const table = ruleSet.table(tablesOf(surface)[0] ?? surface);
  return table.rules[table.last(value)];
};

export const directoryWithoutWildcard: Mistake = (rule, setting) => {
  const { surface, pattern } = rule;
  const { ruleSet, machine, disk } = setting;
  if (!isPathSurface(surface) || pattern.endsWith("*") || isShellDevice(pattern)) return undefined;
  const name = pattern.split(/[\\/]/).at(-1) ?? "";
  const expanded = expandPattern(pattern, surface, machine);
  const kind = hasWildcard(pattern) ? undefined : disk.resolve(writtenPlace(disk, expanded).path).kind;
  const isDirectory = kind ? kind === "directory" : name === "" || ALWAYS_A_DIRECTORY.test(name);
  // These tools take a directory, so a rule on one alone makes sense.
  if (!isDirectory || (name !== "" && ["ls", "find", "grep"].includes(surface))) return undefined;
  const inside = lastRule(ruleSet, surface, `${expanded.replace(/[\\/]$/, "")}/x`);
  if (inside && !isCatchAll(inside.pattern)) return undefined;
  const problem = `${quote(pattern)} matches the directory alone, and no file in it.`;
  return meant(problem, "Add", [`${pattern.replace(/[\\/]$/, "")}/*`], rule, setting);
};

export const denyThroughLink: Mistake = ({ surface, pattern, action }, { ruleSet, machine, disk }) => {
  if (action !== "deny" || !isPathSurface(surface)) return undefined;
  const expanded = expandPattern(pattern, surface, machine);
  if (!isAbsolute(leadingLiteral(expanded), machine.platform)) return undefined;
  const { path: real, afterLink } = disk.resolve(writtenPlace(disk, expanded).path);
  if (afterLink === undefined) return undefined;
  const table = tablesOf(surface)[0] ?? surface;
  if (resultForPlace(ruleSet, table, writtenPlace(disk, real)).rule?.action === "deny") return undefined;
  return {
    problem: `${quote(pattern)} leads through a link, and the same files are not denied by their real path.`,
    fix: `Also deny ${JSON.stringify(shortenPath(real, machine))}.`,
  };
};

export const doubleStar: Mistake = (rule, setting) => {
  const { surface, pattern } = rule;
  // A leading one does what its author meant, since a path is also matched in its absolute form.
  if (!/\*\*[\\/]/.test(pattern.slice(isPathSurface(surface) ? 1 : 0))) return undefined;
  // Before a `*` it can simply go. Elsewhere it takes one rule for no directory, and one for some.
  const short = pattern.replace(/(\*{2,}[\\/])+\*/g, "*");
  const patterns = new Set([short.replace(/(?<!^)\*{2,}[\\/]/g, ""), short.replace(/\*{2,}/g, "*")]);
  const problem =
    '"**" is the same as "*" here, which already crosses directories, and the "/" after it is not optional.';
  return meant(problem, "Write", [...patterns], rule, setting);
};

export const unexpanded: Mistake = (rule, setting) => {
  const { surface, pattern } = rule;
  if (!isPathSurface(surface)) return undefined;
  const expanded = expandPattern(pattern, surface, setting.machine);
  const [variable] = /^(%\w+%|\$(env:)?\{?[A-Z_]+\}?(?=[\\/]|$))|\$\{\w+\}/.exec(expanded) ?? [];
  const [choice] = /\{[^{},]*,[^{}]*\}|\[\w-\w\]/.exec(pattern) ?? [];
  const text = variable ?? choice;
  if (text === undefined) return undefined;
  const problem = `${quote(text)} is not expanded, and only matches that very text.`;
  if (!variable && text[0] === "{") {
    const choices = text.slice(1, -1).split(",");
    return meant(
      problem,
      "Write",
      choices.map((each) => pattern.replace(text, () => each)),
      rule,
      setting,
    );
  }
  const fix = variable
    ? 'Write the directory out, or start from "~", "{cwd}" or "$TMPDIR".'
    : "Write a rule for each choice.";
  return riskOfWidening(rule, setting) ? { problem } : { problem, fix };
};

export const idlePlaceholder: Mistake = ({ surface, pattern, action }, { machine, disk }) => {
  if (!pattern.includes("{")) return undefined;
  if (!isPathSurface(surface)) {
    const [name] = placeholdersIn(pattern);
    return name
      ? { problem: `${quote(name)} is only filled in in a path pattern, and here matches that very text.` }
      : undefined;
  }
  const expanded = expandPattern(pattern, surface, machine);
  const [empty] = placeholdersIn(pattern).filter((name) => fillPlaceholders(name, machine) === name);
  if (empty && action === "allow")
    return { problem: `${quote(empty)} has no value on this machine, so this allows nothing.`, isHint: true };
  const problem = unknownPlaceholder(pattern);
  // A route's folder may really be called `{id}`.
  const named = /^.*\}[^\\/*?]*/s.exec(expanded)?.[0] ?? expanded;
  return problem && !disk.kind(writtenPlace(disk, named).path) ? { problem } : undefined;
};

export const secretReadableByShell: Mistake = ({ surface, pattern, action }, { policy, machine }) => {
  if (surface !== "read" || action !== "deny" || isCatchAll(pattern)) return undefined;
  const isGuarded = policy.layers.some(({ ruleSet }) => {
    const shell = ruleSet.table("bash").rules;
    const isShellShut =
      (lastRule(ruleSet, "bash", "*") ?? ruleSet.fallback).action === "deny" &&
      shell.every((rule) => rule.action === "deny");
    return isShellShut || lastRule(ruleSet, "path_read", expandPattern(pattern, surface, machine))?.action === "deny";
  });
  if (isGuarded) return undefined;
  return {
    problem: `Only the read tool is denied ${quote(pattern)}: a shell command such as cat can still read it.`,
    fix: 'Repeat such denies at the end of "path_read".',
    cause: surface,
  };
};
