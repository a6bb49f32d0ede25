// What one analysis has found and may still spend, and where in the text it stands.

import { UNKNOWN } from "../basics/unknown.js";
import type { Disk } from "../paths/disk.js";
import { shellPath } from "../paths/shell-path.js";
import { absolutePath } from "../paths/syntax.js";
import type { EndStates, State } from "./state.js";
import type { DeclaredEffect, Direction, FileAccess, ShellAnalysis, ShellCommand, Span, Word } from "./types.js";

export type Dialect = "bash" | "powershell";

export const SHELL_LIMITS = { length: 4 * 1024 * 1024, depth: 64, words: 10_000, directories: 64 } as const;

export const TOO_DEEP = "it is nested deeper than the limit of 64 levels";

const EXPANSION = "its expansion passes the limit of 10,000 words";

const LONG_DIRECTORY = 1024;

/** The last three bound work that the first two do not see: walking loops and wrappers again, and endless `cd`. */
const BUDGETS = {
  commands: { size: 10_000, detail: "it has more than the limit of 10,000 simple commands" },
  words: { size: SHELL_LIMITS.words, detail: EXPANSION },
  steps: { size: 25_000, detail: EXPANSION },
  characters: { size: 4 * SHELL_LIMITS.length, detail: "its expansion passes the limit of 4 MB" },
  longDirectories: { size: 500_000, detail: "it goes deeper into directories than can be followed" },
};

type Budget = keyof typeof BUDGETS;

export type Analysis = ShellAnalysis & {
  disk: Disk;
  declared: DeclaredEffect | undefined;
  spent: Record<Budget, number>;
  /** The syntax nodes already counted as commands. */
  counted: Set<object>;
  /** Every body seen for each function name. */
  functions: Map<string, Set<ShellFunction>>;
  /** The states at each `break`, `continue` and `return` so far. */
  jumps: State[];
  /** Code that runs at some later time, to be read once the last state is known. */
  later: ((last: State) => void)[];
  interpreters: Record<Dialect, (state: State, context: Context) => EndStates>;
};

export type ShellFunction = { called: boolean; running: boolean; run(state: State, caller: Context): State };

export type Context = {
  analysis: Analysis;
  dialect: Dialect;
  /** The text being read: the call's own, or a script inside it. */
  source: string;
  /** Where `source` starts in the call's text; or, if it is not found there as it is, the span that stands for it all. */
  origin: number | Span;
  depth: number;
  inFunction?: boolean;
  parent: ShellCommand | undefined;
};

/** Ends an analysis whose budget is gone. What it had found by then still counts. */
export class OutOfBudget extends Error {}

export function spanOf({ origin }: Context, node: { pos: number; end: number }): Span {
  return typeof origin === "number" ? { start: origin + node.pos, end: origin + node.end } : origin;
}

export function spanOver(words: readonly Word[], fallback: Span): Span {
  return { start: (words[0]?.span ?? fallback).start, end: (words.at(-1)?.span ?? fallback).end };
}

export function cannotRead({ analysis }: Context, span: Span, detail: string): void {
  analysis.unreadable.push({ span, kind: "unreadable", detail });
}

export function pastLimit({ analysis }: Context, span: Span, detail: string): void {
  if (!analysis.unreadable.some((known) => known.detail === detail))
    analysis.unreadable.push({ span, kind: "limit", detail });
}

/** Says whether the budget still holds. */
export function spend(context: Context, budget: Budget, amount: number, span: Span): boolean {
  context.analysis.spent[budget] += amount;
  const holds = context.analysis.spent[budget] <= BUDGETS[budget].size;
  if (!holds) pastLimit(context, span, BUDGETS[budget].detail);
  return holds;
}

export function spendOrStop(context: Context, budget: Budget, amount: number, span: Span): void {
  if (!spend(context, budget, amount, span)) throw new OutOfBudget();
}

/** Each `cd` that may fail doubles the directories that the shell may be in. */
export function withinDirectoryLimit(state: State, context: Context, span: Span): State {
  if (state.directories.length <= SHELL_LIMITS.directories) return state;
  pastLimit(context, span, "it may be in more than the limit of 64 directories");
  return { ...state, directories: [UNKNOWN] };
}

/** One level further in, or undefined past the limit. */
export function deeper(context: Context, span: Span): Context | undefined {
  if (context.depth < SHELL_LIMITS.depth) return { ...context, depth: context.depth + 1 };
  pastLimit(context, span, TOO_DEEP);
  return undefined;
}

/** Reads text that a command hands to a shell. Its unknown parts are asked about, and the rest is still searched. */
export function interpretScript(script: Word, state: State, outer: Context, dialect: Dialect = "bash"): EndStates {
  const { text, span } = script;
  const context = deeper(outer, span);
  if (!context) return { ok: state, failed: state };
  spendOrStop(context, "characters", text.length, span);
  if (text.includes(UNKNOWN)) cannotRead(context, span, "the script that it runs is computed");
  const source = text.replaceAll(UNKNOWN, "${_}");
  const offset =
    typeof outer.origin === "number" && span.end - span.start === script.raw.length ? script.raw.indexOf(source) : -1;
  return context.analysis.interpreters[dialect](state, {
    ...context,
    dialect,
    source,
    origin: offset < 0 ? span : span.start + offset,
  });
}

export function pathOf({ analysis, dialect }: Context, token: string, directory: string): string {
  const { platform } = analysis.disk;
  const isNative = dialect === "powershell" && !token.startsWith(UNKNOWN);
  return isNative ? absolutePath(token, directory, platform) : shellPath(token, directory, platform);
}

export function addFile(
  context: Context,
  word: Word,
  directory: string,
  direction: Direction,
  effect?: FileAccess["effect"],
): string {
  if (directory.length > LONG_DIRECTORY) spendOrStop(context, "longDirectories", directory.length, word.span);
  const path = pathOf(context, word.text, directory);
  const typed = directory === context.analysis.disk.cwd || word.text.startsWith("/") ? word.text : undefined;
  if (word.text !== "") context.analysis.files.push({ span: word.span, path, typed, direction, effect });
  return path;
}
