// A `*` or `?` in the name of the project, or of another directory that a pattern starts from, is no wildcard. The engine
// has no escape, so each gets a stand-in, both in that part of the pattern and in the paths that it is matched against.
import type { Machine } from "../../paths/disk.js";

/** Unicode keeps these two for a program's own use. */
const [STAR, QUESTION_MARK] = ["\ufdd0", "\ufdd1"];
const STAND_INS = /[\ufdd0\ufdd1]/g;

export const hasStandIn = (pattern: string): boolean => pattern.includes(STAR) || pattern.includes(QUESTION_MARK);

/** A name that holds a stand-in already must not pass for one with a wildcard. */
export const withStandIns = (path: string): string =>
  path.replace(STAND_INS, "\ufffd").replaceAll("*", STAR).replaceAll("?", QUESTION_MARK);

export const withoutStandIns = (text: string): string => text.replace(STAND_INS, (char) => (char === STAR ? "*" : "?"));

/** The machine itself, unless one of its directories has a wildcard in its name. */
export function withLiteralDirectories(machine: Machine): Machine {
  const { cwd, home, agentDir, tmpDir, worktrees } = machine;
  if (!/[*?]/.test(cwd + home + agentDir + tmpDir + worktrees)) return machine;
  return {
    ...machine,
    cwd: withStandIns(cwd),
    home: withStandIns(home),
    agentDir: withStandIns(agentDir),
    tmpDir: tmpDir && withStandIns(tmpDir),
    worktrees: worktrees?.map(withStandIns),
  };
}
