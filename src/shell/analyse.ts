// Command text to the commands that it runs and the files that it touches. Knows no rule.

import type { Disk } from "../paths/disk.js";
import type { Declarations } from "../programs/declared.js";
import { Budgets, OutOfBudget, SHELL_LIMITS, TOO_DEEP } from "./budgets.js";
import { interpretCmd } from "./cmd/interpret.js";
import { type Analysis, type Context, cannotRead } from "./context.js";
import { holdsReservedCharacter } from "./expand/marks.js";
import { HANDLERS, interpretBash } from "./interpret/bash.js";
import { changeDirectory } from "./invocation/directories.js";
import { dropDoubtfulLooks } from "./invocation/looks.js";
import { interpretPowerShell } from "./powershell/interpret.js";
import { eitherEnd } from "./state/end-states.js";
import { initialState } from "./state/state.js";
import type { Dialect, ShellAnalysis, ShellFile } from "./types.js";

export type ShellOptions = {
  dialect: Dialect;
  workdir?: string;
  declared?: Declarations;
  holdsSecrets?: (file: ShellFile) => boolean;
};

/** The bundles load the readers for Windows' shells when they are first named, so that is put off until a call. */
const INTERPRETERS: Record<"bash" | "powershell" | "cmd", typeof interpretBash> = {
  bash: interpretBash,
  powershell: (...args) => interpretPowerShell(...args),
  cmd: (...args) => interpretCmd(...args),
};

/** Parsing megabytes of tiny commands or deep nesting takes seconds, so a long text's beginning is tried first. */
const TRIAL_LENGTHS = [4096, 65_536, 524_288];

function interpretAll(source: string, disk: Disk, options: ShellOptions): ShellAnalysis {
  const { dialect, workdir, declared, holdsSecrets = () => false } = options;
  const analysis: Analysis = {
    commands: [],
    files: [],
    trees: [],
    hosts: [],
    printed: [],
    captured: [],
    unreadable: [],
    declared,
    hasExpandedSecret: false,
    holdsSecrets,
    hasLoadedSecrets: false,
    isTraced: false,
    hasUnknownInput: false,
    opensHandedNames: false,
    seen: new Set(),
    functions: new Map(),
    jumps: [],
    beforeLocals: [],
    later: [],
    setEntries: [],
    sinceTraps: [],
    interpreters: INTERPRETERS,
    handlers: HANDLERS,
  };
  const budgets = new Budgets(analysis.unreadable);
  const context: Context = {
    analysis,
    disk,
    budgets,
    temporaries: new Set(),
    checkedOut: new Map(),
    dialect,
    source,
    origin: 0,
    depth: 0,
    inFunction: false,
    inSubstitution: false,
    pipe: undefined,
    handedOn: [],
    isElsewhere: false,
    parent: undefined,
  };
  const span = { start: 0, end: source.length };
  if (holdsReservedCharacter(source)) cannotRead(context, span, "it holds a character that is not text");
  try {
    let state = initialState(disk);
    if (workdir)
      state = changeDirectory({ text: workdir, raw: workdir, span: { start: 0, end: 0 } }, state, context).ok;
    const last = eitherEnd(INTERPRETERS[dialect](state, context));
    for (const interpretLater of analysis.later) interpretLater(last);
  } catch (error) {
    // The parser overflows the stack on some long chains, such as `1+1+1…`, though they do not look nested.
    if (error instanceof RangeError) budgets.reportLimit(span, TOO_DEEP);
    else if (!(error instanceof OutOfBudget)) throw error;
  }
  dropDoubtfulLooks(analysis);
  return analysis;
}

export function analyseShell(source: string, disk: Disk, options: ShellOptions): ShellAnalysis {
  if (source.length > SHELL_LIMITS.length) {
    const detail = "it is longer than the limit of 4 MB";
    return {
      commands: [],
      files: [],
      trees: [],
      hosts: [],
      unreadable: [{ span: { start: 0, end: source.length }, kind: "limit", detail }],
    };
  }
  for (const length of TRIAL_LENGTHS) {
    if (source.length < 4 * length) break;
    const trial = interpretAll(source.slice(0, length), disk, options);
    const unreadable = trial.unreadable.filter(({ kind }) => kind === "limit");
    if (unreadable.length > 0) return { ...trial, unreadable };
  }
  return interpretAll(source, disk, options);
}
