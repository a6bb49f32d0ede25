// Which rule a simple command matches. The last match wins, but an allow must really mean this command.
import { isStricter } from "../config/types.js";
import type { ShellCommand } from "../shell/types.js";
import { isCatchAll, leadingLiteral } from "./patterns.js";
import { lastCounting, type RuleTable } from "./rule-table.js";

const NO_ALLOW_COUNTS = (): boolean => false;

/** `rm /tmp/*` names a directory, and does not mean `rm /tmp/../etc/x`. */
function climbsOut(pattern: string, text: string): boolean {
  if (!text.includes("..")) return false;
  const literal = leadingLiteral(pattern);
  const namesDirectory = literal !== pattern && literal.lastIndexOf("/") > literal.lastIndexOf(" ");
  const underDirectory = text.slice(literal.lastIndexOf("/") + 1);
  return namesDirectory && /(^|[\s/])\.\.($|[\s/])/.test(underDirectory.replace(/["'\\]/g, ""));
}

/**
 * The ask or deny, from rule `from` on, that an inexact spelling matches. One such spelling may say less than another
 * (`rm -f` for `rm -rf`), so among them the strictest rule wins, not the last.
 */
function matchInexact(table: RuleTable, { spellings }: ShellCommand, from: number): number | undefined {
  let strictest: number | undefined;
  for (const { text, exact } of spellings) {
    if (exact) continue;
    const index = lastCounting(table, text, NO_ALLOW_COUNTS);
    const [rule, best] = [table.rules[index], table.rules[strictest ?? -1]];
    if (rule && index >= from && (!best || isStricter(rule.action, best.action))) strictest = index;
  }
  return strictest;
}

/** The index of the rule that decides, or -1. `meansIt` may rule out an allow other than `*`. */
export function matchCommand(table: RuleTable, command: ShellCommand, meansIt?: (pattern: string) => boolean): number {
  const allowCounts = (index: number, text: string): boolean => {
    const pattern = table.patterns[index] ?? "";
    if (isCatchAll(pattern)) return true;
    // After `PATH=/tmp`, `ls` need not be the program that `ls *` allows.
    if (command.taintedBy !== undefined) return false;
    return !climbsOut(pattern, text) && (meansIt?.(pattern) ?? true);
  };
  let last = -1;
  for (const { text, exact } of command.spellings)
    if (exact) last = Math.max(last, lastCounting(table, text, allowCounts));
  return matchInexact(table, command, last) ?? last;
}
