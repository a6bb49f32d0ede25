// Command text to the commands that it runs and the files that it touches. Knows no rule.
import type { Disk } from "../paths/disk.js";
import { changeDirectory } from "./builtins.js";
import {
  cannotRead,
  type Dialect,
  type Frame,
  OutOfBudget,
  pastLimit,
  type Reading,
  SHELL_LIMITS,
  TOO_DEEP,
} from "./frame.js";
import { ANY_MARK } from "./marks.js";
import { readPowerShell } from "./powershell.js";
import { after, type State } from "./state.js";
import type { DeclaredEffect, ShellAnalysis } from "./types.js";
import { readBash } from "./walk.js";

export type ShellOptions = { dialect: Dialect; workdir?: string; declared?: DeclaredEffect };

const READERS = { bash: readBash, powershell: readPowerShell };

/** Parsing megabytes of tiny commands or deep nesting takes seconds, so a long text's beginning is tried first. */
const TRIAL_LENGTHS = [4096, 65_536, 524_288];

function read(source: string, disk: Disk, { dialect, workdir, declared }: ShellOptions): ShellAnalysis {
  const reading: Reading = {
    commands: [],
    files: [],
    unreadable: [],
    disk,
    declared,
    spent: { commands: 0, words: 0, steps: 0, characters: 0, longBases: 0 },
    counted: new Set(),
    functions: new Map(),
    jumps: [],
    later: [],
    readers: READERS,
  };
  const frame: Frame = { reading, dialect, source, origin: 0, depth: 0, parent: undefined };
  const span = { start: 0, end: source.length };
  if (source.includes("\0") || ANY_MARK.test(source)) cannotRead(frame, span, "it holds a character that is not text");
  try {
    const homes = disk.platform === "win32" ? ["HOME", "USERPROFILE"] : ["HOME"];
    let state: State = { variables: new Map(homes.map((name) => [name, [disk.home]])), bases: [disk.cwd] };
    if (workdir) state = changeDirectory({ text: workdir, raw: workdir, span: { start: 0, end: 0 } }, state, frame).ok;
    const last = after(READERS[dialect](state, frame));
    for (const readLater of reading.later) readLater(last);
  } catch (error) {
    // The parser recurses on some chains, such as `1+1+1…`, that are not nesting to the eye.
    if (error instanceof RangeError) pastLimit(frame, span, TOO_DEEP);
    else if (!(error instanceof OutOfBudget)) throw error;
  }
  return reading;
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
