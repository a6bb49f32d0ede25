// The checks on the simple commands of a shell call.
import { isStricter } from "../config/types.js";
import type { ShellCommand } from "../shell/types.js";
import { type FullCheck, found } from "./check.js";
import { hasWildcard, isCatchAll, leadingLiteral } from "./patterns.js";
import { type CheckResult, isDefault, type RuleSet, resultAt } from "./rule-set.js";
import { lastCounting, type RuleTable } from "./rule-table.js";

const NEVER = (): boolean => false;

function names(pattern: string, program: string): boolean {
  return program !== "" && pattern.split(/[\s"'*;&|()/]+/).includes(program);
}

const namesInner = (pattern: string, { children }: ShellCommand): boolean =>
  children.some((inner) => (inner.role !== "wrapper" && names(pattern, inner.program)) || namesInner(pattern, inner));

/** `rm /tmp/*` names a directory, and does not mean `rm /tmp/../etc/x`. */
function climbsOut(pattern: string, text: string): boolean {
  if (!text.includes("..")) return false;
  const literal = leadingLiteral(pattern);
  const matched = text.slice(literal.lastIndexOf("/") + 1);
  return (
    literal !== pattern &&
    literal.lastIndexOf("/") > literal.lastIndexOf(" ") &&
    /(^|[\s/])\.\.($|[\s/])/.test(matched.replace(/["'\\]/g, ""))
  );
}

/** The rule that decides for a command's spellings, or -1. `counts` may rule out an allow other than `*`. */
export function matchCommand(table: RuleTable, command: ShellCommand, counts?: (pattern: string) => boolean): number {
  const allowCounts = (index: number, text: string): boolean => {
    const pattern = table.patterns[index] ?? "";
    if (isCatchAll(pattern)) return true;
    return command.taintedBy === undefined && !climbsOut(pattern, text) && (counts?.(pattern) ?? true);
  };
  let last = -1;
  for (const { text, exact } of command.spellings)
    if (exact) last = Math.max(last, lastCounting(table, text, allowCounts));
  // One inexact spelling may say less than another (`rm -f` for `rm -rf`), so among them the strictest rule wins.
  let inexact: number | undefined;
  for (const { text, exact } of command.spellings) {
    const index = exact ? -1 : lastCounting(table, text, NEVER);
    const [rule, best] = [table.rules[index], table.rules[inexact ?? -1]];
    if (rule && index >= last && (!best || isStricter(rule.action, best.action))) inexact = index;
  }
  return inexact ?? last;
}

/** A later allow on a wrapper that names the command takes the place of the command's own rule. */
function throughWrappers(ruleSet: RuleSet, table: RuleTable, command: ShellCommand, own: number): number {
  let best = own;
  let isOnlyCommand = true;
  for (let wrapper = command.parent; wrapper && command.taintedBy === undefined; wrapper = wrapper.parent) {
    if (wrapper.role !== "wrapper" && wrapper.role !== "privileged") break;
    isOnlyCommand &&= wrapper.children.length === 1;
    const result = resultAt(ruleSet, table, best);
    // In `bash -c 'git status*` the wildcard may span a second command, whose own rule then stands.
    const mayOverrule = (pattern: string): boolean => isOnlyCommand || isDefault(result) || !hasWildcard(pattern);
    const elevates =
      wrapper.role === "privileged" && result.action === "ask" && isDefault(result) ? wrapper.program : "";
    const index = matchCommand(
      table,
      wrapper,
      (pattern) => (names(pattern, command.program) && mayOverrule(pattern)) || names(pattern, elevates),
    );
    const candidate = resultAt(ruleSet, table, index);
    if (index > best && candidate.action === "allow" && !isDefault(candidate)) best = index;
  }
  return best;
}

/** A later ask or deny that an unknown word could bring about. A deny comes first, since yolo does not lift it. */
function unknownWordResult(table: RuleTable, command: ShellCommand, deciding: number): CheckResult | undefined {
  const rules = command.beforeUnknown
    .flatMap(({ text, mayBeOption }) => table.guardsAfter(text).filter(({ rest }) => mayBeOption || rest[0] !== "-"))
    .flatMap(({ index }) => (index > deciding ? (table.rules[index] ?? []) : []));
  const rule = rules.find(({ action }) => action === "deny") ?? rules[0];
  return rule && { action: "ask", cause: { kind: "unknown-word" }, rule };
}

function ruleCommand(
  ruleSet: RuleSet,
  table: RuleTable,
  command: ShellCommand,
  isAlone: boolean,
): CheckResult | undefined {
  const role =
    isAlone && (command.role === "harmless" || command.children.length === 0) && command.role !== "privileged"
      ? "command"
      : command.role;
  let counts: ((pattern: string) => boolean) | undefined;
  if (role === "wrapper") counts = (pattern) => namesInner(pattern, command);
  if (role === "privileged") counts = (pattern) => names(pattern, command.program);
  const index = throughWrappers(ruleSet, table, command, matchCommand(table, command, counts));
  const result = resultAt(ruleSet, table, index);
  if (result.action === "deny" && (role !== "wrapper" || !isDefault(result))) return result;

  const unknown = command.beforeUnknown.length > 0 ? unknownWordResult(table, command, index) : undefined;
  if (unknown) return unknown;
  if (role === "command" || !isDefault(result)) return result;
  if (role === "privileged") return { action: "ask", cause: { kind: "privileged" } };
  return role === "harmless" ? { action: "allow", cause: { kind: "harmless" } } : undefined;
}

export function checkCommands(
  ruleSet: RuleSet,
  surface: string,
  commands: readonly ShellCommand[],
  checks: FullCheck[],
): void {
  const table = ruleSet.table(surface);
  // With no real command beside them, harmless parts and empty wrappers are all there is to judge.
  const isAlone = commands.every(({ role }) => role === "harmless" || role === "wrapper");
  for (const command of commands) {
    const result = ruleCommand(ruleSet, table, command, isAlone);
    if (result) checks.push(found({ surface, value: shownAs(command), span: command.span, command }, result));
  }
}

/** As written, unless a variable hides which program it is. */
function shownAs({ text, spellings }: ShellCommand): string {
  return /^["']?\$/.test(text) ? (spellings[1]?.text ?? text) : text;
}
