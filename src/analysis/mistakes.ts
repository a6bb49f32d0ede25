// Mistakes that people make in single rules. Adding a lint rule is adding a row.

import { FALLBACK } from "../config/rules.js";
import { nearest } from "../config/spelling.js";
import { BUILT_IN_SURFACES, isPathSurface, NETWORK, SHELL_TOOLS, tablesOf } from "../config/surfaces.js";
import { quote } from "../config/tree.js";
import type { Rule } from "../config/types.js";
import { wildcardMatch } from "../engine/wildcard.js";
import { isShellDevice } from "../paths/devices.js";
import type { Disk, Machine } from "../paths/disk.js";
import { shortenPath } from "../paths/place.js";
import { isAbsolute } from "../paths/syntax.js";
import { toolPlace } from "../paths/tool-path.js";
import { resultForPlace } from "../policy/file-checks.js";
import { expandPattern, hasWildcard, isCatchAll, leadingLiteral } from "../policy/patterns.js";
import type { RuleSet } from "../policy/rule-set.js";
import { findProgram } from "../programs/catalog.js";
import { EFFECTS } from "../programs/effects.js";
import { analyseShell } from "../shell/analyse.js";

export type Problem = { problem: string; fix: string };

export type Setting = { ruleSet: RuleSet; machine: Machine; disk: Disk };

type Mistake = (rule: Rule, setting: Setting) => Problem | undefined;

const KNOWN_DIRECTORY = /^(\.(ssh|aws|gnupg|git|config|kube|docker|pi)|node_modules|secrets)$/;
const KNOWN_FILE = /^(config|credentials|passwd|shadow|hosts|known_hosts|authorized_keys|id_\w+|\w+file|[A-Z]+)$|\./;

const directoryWithoutWildcard: Mistake = ({ surface, pattern }, { ruleSet, machine, disk }) => {
  if (!isPathSurface(surface) || pattern.endsWith("*") || isShellDevice(pattern)) return undefined;
  const name = pattern.split(/[\\/]/).at(-1) ?? "";
  const expanded = expandPattern(pattern, surface, machine);
  const kind = hasWildcard(pattern) ? undefined : disk.resolve(toolPlace(disk, "", expanded).path).kind;
  const isRooted = /^([~/$]|[a-z]:)/i.test(pattern);
  const seemsDirectory =
    name === "" || KNOWN_DIRECTORY.test(name) || (isRooted && !hasWildcard(name) && !KNOWN_FILE.test(name));
  // These tools take a directory, so a rule on one alone makes sense.
  if (!(kind ? kind === "directory" : seemsDirectory) || (name !== "" && ["ls", "find", "grep"].includes(surface)))
    return undefined;
  const inside = `${expanded.replace(/[\\/]$/, "")}/x`;
  const table = ruleSet.table(tablesOf(surface)[0] ?? surface);
  if (!isCatchAll(table.patterns[table.last(inside)] ?? "*")) return undefined;
  return {
    problem: `${quote(pattern)} matches the directory alone, and no file in it.`,
    fix: `Write ${quote(`${pattern.replace(/[\\/]$/, "")}/*`)}.`,
  };
};

const denyThroughLink: Mistake = ({ surface, pattern, action }, { ruleSet, machine, disk }) => {
  const expanded = expandPattern(pattern, surface, machine);
  if (action !== "deny" || !isPathSurface(surface) || !isAbsolute(leadingLiteral(expanded), machine.platform))
    return undefined;
  const { path: real, afterLink } = disk.resolve(toolPlace(disk, "", expanded).path);
  if (afterLink === undefined) return undefined;
  const table = tablesOf(surface)[0] ?? surface;
  if (resultForPlace(ruleSet, table, toolPlace(disk, "", real)).rule?.action === "deny") return undefined;
  return {
    problem: `${quote(pattern)} leads through a link, and the same files are not denied by their real path.`,
    fix: `Also deny ${JSON.stringify(shortenPath(real, machine))}.`,
  };
};

const doubleStar: Mistake = ({ surface, pattern }) => {
  // A leading one does what its author meant, since a path is also matched in its absolute form.
  if (!/\*\*[\\/]/.test(pattern.slice(isPathSurface(surface) ? 1 : 0))) return undefined;
  const [deep, flat] = [pattern.replace(/\*{2,}/g, "*"), pattern.replace(/\*{2,}[\\/]/g, "")];
  return {
    problem: '"**" is the same as "*" here, which already crosses directories, and the "/" after it is not optional.',
    fix: /\*\*[\\/]\*/.test(pattern) ? `Write ${quote(flat)}.` : `Write two rules, ${quote(flat)} and ${quote(deep)}.`,
  };
};

const unexpanded: Mistake = ({ surface, pattern }, { machine }) => {
  if (!isPathSurface(surface)) return undefined;
  const expanded = expandPattern(pattern, surface, machine);
  const [variable] = /^(%\w+%|\$(env:)?\{?[A-Z_]+\}?(?=[\\/]|$))/.exec(expanded) ?? [];
  const [choice] = /\{[^{},]*,[^{}]*\}|\[\w-\w\]/.exec(pattern) ?? [];
  const text = variable ?? choice;
  if (text === undefined) return undefined;
  return {
    problem: `${quote(text)} is not expanded, and only matches that very text.`,
    fix: variable ? 'Write the directory out, or start from "~" or "$TMPDIR".' : "Write a rule for each choice.",
  };
};

const shellOperator: Mistake = ({ surface, pattern }) => {
  const operator = SHELL_TOOLS.includes(surface)
    ? /&&|\|\|?|;|>>?/.exec(pattern.replace(/\\.|'[^']*'|"[^"]*"/g, ""))?.[0]
    : undefined;
  if (operator === undefined) return undefined;
  return {
    problem: `Rules see one simple command at a time, without its redirects, so "${operator}" only matches quoted text.`,
    fix: operator[0] === ">" ? 'Guard the file with "path_write".' : "Write a rule for each command.",
  };
};

const wrapperAllow: Mistake = ({ surface, pattern, action }, { disk }) => {
  const program = /^\w+/.exec(pattern)?.[0] ?? "";
  if (!SHELL_TOOLS.includes(surface) || action !== "allow" || !pattern.endsWith("*") || !findProgram(program))
    return undefined;
  const sample = `${pattern.slice(0, -1).replace(/[*?]/g, "1")} anything anything`;
  const inner = analyseShell(sample, disk, { dialect: "bash" }).commands.find(
    (command) => command.program === "anything",
  );
  if (inner?.parent?.role === "privileged") {
    return {
      problem: `${quote(pattern)} lets any command that is not denied run as another user.`,
      fix: `Name the command, as in "${program} apt update".`,
    };
  }
  if (inner?.parent?.role !== "wrapper") return undefined;
  return {
    problem: `${quote(pattern)} allows nothing, since the command inside decides.`,
    fix: "Remove it, and allow the inner commands.",
  };
};

const secretReadableByShell: Mistake = ({ surface, pattern, action }, { ruleSet, machine }) => {
  if (surface !== "read" || action !== "deny" || isCatchAll(pattern)) return undefined;
  const [files, shell] = [ruleSet.table("path_read"), ruleSet.table("bash")];
  const isShellShut =
    (shell.rules[shell.last("*")] ?? ruleSet.fallback).action === "deny" &&
    shell.rules.every((rule) => rule.action === "deny");
  if (isShellShut || files.rules[files.last(expandPattern(pattern, surface, machine))]?.action === "deny")
    return undefined;
  return {
    problem: `Only the read tool is denied ${quote(pattern)}: a shell command such as cat can still read it.`,
    fix: 'Move the rule to "path".',
  };
};

const openShell: Mistake = ({ surface, action, source, line }, { ruleSet }) => {
  const { cause } = ruleSet.fallback;
  const isInForce = cause.kind === "fallback" && cause.source === source && cause.line === line;
  if (surface !== FALLBACK || action !== "allow" || !isInForce || ruleSet.table("bash").rules.length > 0)
    return undefined;
  return {
    problem: '"*": "allow" with no rule for bash lets every command run.',
    fix: 'Add "bash": "ask", or "bash": "allow" if you mean it.',
  };
};

const ignoredPattern: Mistake = ({ surface, pattern }) => {
  if (BUILT_IN_SURFACES.includes(surface) || hasWildcard(surface) || wildcardMatch(pattern, "*")) return undefined;
  return {
    problem: `Patterns are not matched against the input of ${quote(surface)}, so this rule never applies.`,
    fix: "Give the tool a plain action.",
  };
};

const misspeltEffect: Mistake = ({ surface, pattern }) => {
  const name = SHELL_TOOLS.includes(surface) ? /^\s*@([\w-]+)(\s|$)/.exec(pattern)?.[1] : undefined;
  if (name === undefined || EFFECTS.some((effect) => effect === name)) return undefined;
  const meant = nearest(name, EFFECTS);
  return {
    problem: `${quote(`@${name}`)} is no effect, so it only matches a program of that name.`,
    fix: meant ? `Write "@${meant}".` : `The effects are ${EFFECTS.map((effect) => `@${effect}`).join(", ")}.`,
  };
};

const notAHost: Mistake = ({ surface, pattern }) => {
  if (surface !== NETWORK || !/[/@,]|\S\s+\S/.test(pattern)) return undefined;
  const [, host] = /^(?:[\w*]+:\/\/)?(?:[^/@]*@)?([^/@,\s]+)(?:\/(?!\d+$)|$)/.exec(pattern) ?? [];
  return {
    problem: `Only a host and its port are matched, so ${quote(pattern)} never applies.`,
    fix: host ? `Write ${quote(host)}.` : 'Write a rule for each host, or use a wildcard, as in "10.0.*".',
  };
};

export const MISTAKES: Record<string, Mistake> = {
  "directory-without-wildcard": directoryWithoutWildcard,
  "deny-through-link": denyThroughLink,
  "double-star": doubleStar,
  "unexpanded-syntax": unexpanded,
  "shell-operator": shellOperator,
  "unknown-effect": misspeltEffect,
  "wrapper-allow": wrapperAllow,
  "secret-readable-by-shell": secretReadableByShell,
  "open-shell": openShell,
  "not-a-host": notAHost,
  "ignored-pattern": ignoredPattern,
};
