// Which rule a simple command matches. The last match wins, but an allow must really mean this command, and an ask or
// a deny also matches a command that only means the same.

import { flatMap } from "../../basics/lists.js";
import { isStricter } from "../../config/types.js";
import type { Machine } from "../../paths/disk.js";
import { expandHome } from "../../paths/syntax.js";
import type { ShellCommand, Spelling } from "../../shell/types.js";
import { splitEffect } from "./effect-rules.js";
import { isCatchAll, leadingLiteral } from "./patterns.js";
import type { RuleTable } from "./rule-table.js";

/** `index` is -1 if no rule matches. `spelling` is the text that did. */
export type CommandMatch = { index: number; spelling: string };

/** `rm /tmp/*` names a directory, and does not mean `rm /tmp/../etc/x`. */
function climbsOut(pattern: string, text: string): boolean {
  if (!text.includes("..")) return false;
  const literal = leadingLiteral(pattern);
  const namesDirectory = literal !== pattern && literal.lastIndexOf("/") > literal.lastIndexOf(" ");
  const underDirectory = text.slice(literal.lastIndexOf("/") + 1);
  return namesDirectory && /(^|[\s/])\.\.($|[\s/])/.test(underDirectory.replace(/["'\\]/g, ""));
}

/**
 * Whether a rule may match a spelling in which we made a relative path absolute. Every such path starts with `/`, so
 * `rm -rf /*` would deny `rm -rf build`, and so would `rm -rf ~/*` in any project below the home directory.
 */
function meetsAbsolute(pattern: string, { madeAbsolute }: Spelling, { home, cwd, platform }: Machine): boolean {
  if (!madeAbsolute) return true;
  if (madeAbsolute === "outside") return !/(^|\s)([a-z]:)?[\\/]\*/i.test(pattern);
  const plain = (path: string): string => (platform === "win32" ? path.replaceAll("\\", "/").toLowerCase() : path);
  return pattern.split(" ").some((word) => {
    const directory = plain(leadingLiteral(expandHome(word.replace(/^["']/, ""), home, platform)));
    const holdsHome = `${plain(home)}/`.startsWith(directory) && directory !== `${plain(cwd)}/`;
    return /^(\/|[a-z]:\/)/.test(directory) && !holdsHome;
  });
}

/** The last rule that matches the spelling and counts. */
function lastFor(table: RuleTable, spelling: Spelling, allowCounts: (index: number, text: string) => boolean): number {
  const { text } = spelling;
  const counts = (index: number): boolean =>
    meetsAbsolute(table.patterns[index] ?? "", spelling, table.machine) &&
    (table.rules[index]?.action !== "allow" || allowCounts(index, text));
  let index = table.last(text);
  while (index >= 0 && !counts(index)) index = table.last(text, index);
  return index;
}

const NO_ALLOW_COUNTS = (): boolean => false;

/** The asks and denies that the command's meaning matches, with or without the options that they name. */
export function matchesByMeaning(
  table: RuleTable,
  command: ShellCommand,
): { index: number; hasOptions: boolean; mayHaveOptions: boolean }[] {
  if (!table.hasSpecificGuards()) return [];
  return flatMap(command.byMeaning().readings, (reading) =>
    table
      .matchMeaning(reading)
      .filter(({ index, spelling }) => meetsAbsolute(table.patterns[index] ?? "", spelling, table.machine))
      .map(({ index, hasOptions }) => ({ index, hasOptions, mayHaveOptions: reading.mayHaveMoreOptions })),
  );
}

/** The asks and denies that match what is not known to be the very same command. */
function inexactMatches(table: RuleTable, command: ShellCommand): CommandMatch[] {
  if (!table.hasSpecificGuards()) return [];
  const { firstWords, spellings: spell } = command.byMeaning();
  // The fast path for another program: no ask or deny starts like this command, so its spellings are not worked out.
  const spellings = firstWords?.every((word) => !table.mayGuard(word)) ? [] : spell();
  const bySpelling = [...command.spellings().filter(({ exact }) => !exact), ...spellings].map((spelling) => ({
    index: lastFor(table, spelling, NO_ALLOW_COUNTS),
    spelling: spelling.text,
  }));
  const byMeaning = flatMap(matchesByMeaning(table, command), ({ index, hasOptions }) =>
    hasOptions ? [{ index, spelling: spell()[0]?.text ?? command.text }] : [],
  );
  return [...bySpelling, ...byMeaning];
}

/** The fast path for rules that are all like `*` and `@read`, as the starter's are: any one spelling stands for the rest. */
const ignoresText = ({ rules }: RuleTable): boolean =>
  rules.every(({ pattern }) => isCatchAll(splitEffect(pattern).pattern));

/** `meansIt` may rule out an allow other than `*`. */
export function matchCommand(
  table: RuleTable,
  command: ShellCommand,
  meansIt?: (pattern: string) => boolean,
): CommandMatch {
  const allowCounts = (index: number, text: string): boolean => {
    if (isCatchAll(table.rules[index]?.pattern ?? "")) return true;
    const pattern = table.patterns[index] ?? "";
    // After `PATH=/tmp`, `ls` need not be the program that `ls *` allows. Only `PATH=/tmp ls *` can vouch for it.
    const isSpelledOut = (prefix: string): boolean => leadingLiteral(pattern).startsWith(`${prefix} `);
    if (command.taintedBy !== undefined && !command.prefixes.some(isSpelledOut)) return false;
    return !climbsOut(pattern, text) && (meansIt?.(pattern) ?? true);
  };
  let best: CommandMatch = { index: -1, spelling: command.text };
  for (const spelling of ignoresText(table) ? [{ text: command.text, exact: true }] : command.spellings()) {
    const index = spelling.exact ? lastFor(table, spelling, allowCounts) : -1;
    if (index > best.index) best = { index, spelling: spelling.text };
    for (const prefix of spelling.exact ? command.prefixes : []) {
      // Only a rule that starts with the variable is about it. To `*test`, an assignment is no part of the command.
      const name = prefix.slice(0, prefix.indexOf("=") + 1);
      const text = `${prefix} ${spelling.text}`;
      const counts = (at: number): boolean => Boolean(table.patterns[at]?.startsWith(name)) && allowCounts(at, text);
      const prefixed = lastFor(table, { ...spelling, text }, counts);
      if (prefixed > best.index) best = { index: prefixed, spelling: text };
    }
  }
  // An inexact match may say less than another (`rm -f *` for `rm -rf x`), so among the later ones the strictest wins.
  const exact = best.index;
  for (const match of inexactMatches(table, command)) {
    const [rule, soFar] = [table.rules[match.index], table.rules[best.index]];
    if (!rule || match.index <= exact) continue;
    const isLater = soFar?.action === rule.action && match.index > best.index;
    if (!soFar || isLater || isStricter(rule.action, soFar.action)) best = match;
  }
  return best;
}
