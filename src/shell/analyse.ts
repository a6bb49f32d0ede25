// Command text to the commands that it runs and the files that it touches. Knows no rule.
import type { Disk } from "../paths/disk.js";
import {
  type Analysis,
  type Context,
  cannotRead,
  type Dialect,
  OutOfBudget,
  pastLimit,
  SHELL_LIMITS,
  TOO_DEEP,
} from "./context.js";
import { ANY_MARK } from "./expand/marks.js";
import { interpretBash } from "./interpret/bash.js";
import { changeDirectory } from "./invocation/builtins.js";
import { interpretPowerShell } from "./powershell/interpret.js";
import { eitherEnd, type State } from "./state.js";
import type { DeclaredEffect, ShellAnalysis } from "./types.js";

export type ShellOptions = { dialect: Dialect; workdir?: string; declared?: DeclaredEffect };

const INTERPRETERS = { bash: interpretBash, powershell: interpretPowerShell };

/** Parsing megabytes of tiny commands or deep nesting takes seconds, so a long text's beginning is tried first. */
const TRIAL_LENGTHS = [4096, 65_536, 524_288];

function read(source: string, disk: Disk, { dialect, workdir, declared }: ShellOptions): ShellAnalysis {
  const analysis: Analysis = {
    commands: [],
    files: [],
    unreadable: [],
    disk,
    declared,
    spent: { commands: 0, words: 0, steps: 0, characters: 0, longDirectories: 0 },
    counted: new Set(),
    functions: new Map(),
    jumps: [],
    later: [],
    interpreters: INTERPRETERS,
  };
  const context: Context = { analysis, dialect, source, origin: 0, depth: 0, parent: undefined };
  const span = { start: 0, end: source.length };
  if (source.includes("\0") || ANY_MARK.test(source))
    cannotRead(context, span, "it holds a character that is not text");
  try {
    const homes = disk.platform === "win32" ? ["HOME", "USERPROFILE"] : ["HOME"];
    let state: State = { variables: new Map(homes.map((name) => [name, [disk.home]])), directories: [disk.cwd] };
    if (workdir)
      state = changeDirectory({ text: workdir, raw: workdir, span: { start: 0, end: 0 } }, state, context).ok;
    const last = eitherEnd(INTERPRETERS[dialect](state, context));
    for (const readLater of analysis.later) readLater(last);
  } catch (error) {
    // The parser recurses on some chains, such as `1+1+1…`, that are not nesting to the eye.
    if (error instanceof RangeError) pastLimit(context, span, TOO_DEEP);
    else if (!(error instanceof OutOfBudget)) throw error;
  }
  return analysis;
}

export function analyseShell(source: string, disk: Disk, options: ShellOptions): ShellAnalysis {
  if (source.length > SHELL_LIMITS.length) {
    const detail = "it is longer than the limit of 4 MB";
    return { commands: [], files: [], unreadable: [{ span: { start: 0, end: source.length }, kind: "limit", detail }] };
  }
  for (const length of TRIAL_LENGTHS) {
    if (source.length < 4 * length) break;
    const trial = read(source.slice(0, length), disk, options);
    const unreadable = trial.unreadable.filter(({ kind }) => kind === "limit");
    if (unreadable.length > 0) return { ...trial, unreadable };
  }
  return read(source, disk, options);
}
