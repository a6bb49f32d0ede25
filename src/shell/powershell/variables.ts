// Reading and setting variables. The script's own are kept as `$name`, and the environment's as bash keeps them.

import { isSecretName } from "../../basics/secret-name.js";
import { UNKNOWN } from "../../basics/unknown.js";
import { expandHome } from "../../paths/syntax.js";
import { temporaryDirectory } from "../../paths/temporary.js";
import { assign } from "../assign.js";
import { addFile, cannotRead } from "../context.js";
import { lookUp, lookUpArray, wasAssigned, withArray, withTaint } from "../state/state.js";
import type { Direction, Span } from "../types.js";
import type { Run } from "./run.js";
import { ANYTHING, either, NOTHING, numberOf, ofTexts, SOME_NUMBER, single, textsOf, type Value } from "./values.js";

const SCOPE = /^(?:global|script|local|private|using|variable):/i;

const CONSTANTS: ReadonlyMap<string, Value> = new Map([
  ["null", NOTHING],
  ["true", numberOf("True")],
  ["false", numberOf("False")],
  ["?", SOME_NUMBER],
  ["lastexitcode", SOME_NUMBER],
  ["pid", SOME_NUMBER],
]);

/** PowerShell changes these by itself. */
const UNTRACKED = /^(matches|error|foreach|switch|this|psboundparameters|myinvocation|\$|\^)$/;

/** These change what a command is given, or how an array reads in a string. */
const TAINTING = /^(psdefaultparametervalues|ofs|pwd)$/;

/** Where Windows has these, unless they were moved. */
const FOLDERS: ReadonlyMap<string, string> = new Map([
  ["APPDATA", "~\\AppData\\Roaming"],
  ["LOCALAPPDATA", "~\\AppData\\Local"],
  ["PROGRAMFILES", "C:\\Program Files"],
  ["PROGRAMFILES(X86)", "C:\\Program Files (x86)"],
  ["PROGRAMDATA", "C:\\ProgramData"],
  ["SYSTEMROOT", "C:\\Windows"],
  ["WINDIR", "C:\\Windows"],
]);

export const plainName = (written: string): string =>
  written
    .replace(SCOPE, "")
    .toLowerCase()
    .replace(/^psitem$/, "_");

export function readEnvironment({ state, context }: Run, written: string): Value {
  const { analysis, disk } = context;
  const name = written.toUpperCase();
  if (wasAssigned(state, name)) return ofTexts(lookUp(state, name));
  analysis.hasExpandedSecret ||= isSecretName(name) || name.includes(UNKNOWN) || analysis.hasLoadedSecrets;
  if (disk.platform !== "win32") return single(UNKNOWN);
  if (name === "TEMP" || name === "TMP") return single(temporaryDirectory(disk));
  return single(expandHome(FOLDERS.get(name) ?? UNKNOWN, disk.home, disk.platform));
}

/** Windows ignores the case of the name, and a row may know it in either. */
export function setEnvironment(run: Run, written: string, value: Value, span: Span): void {
  if (written.includes(UNKNOWN)) cannotRead(run.context, span, "the name of the variable is computed");
  const name = written.toUpperCase();
  for (const each of name.startsWith("NPM_") ? [name, name.toLowerCase()] : [name])
    run.state = assign(run.state, each, textsOf(value), span, run.context);
}

/** `${C:\a.txt}` is what that file holds, and `$function:git` is a function. */
function useDrive({ state, context }: Run, path: string, direction: Direction, span: Span): void {
  if (/^[a-z]:/i.test(path))
    for (const directory of state.directories)
      addFile(context, { text: path, span }, directory, direction, direction === "read" ? "input" : "redirect");
  else if (direction === "write") cannotRead(context, span, "it names a drive that is not on the disk");
}

export function readVariable(run: Run, written: string, span: Span): Value {
  const name = plainName(written);
  if (name.startsWith("env:")) return readEnvironment(run, name.slice(4));
  if (name.includes(":")) useDrive(run, written, "read", span);
  if (name === "home") return single(run.context.disk.home);
  if (name === "pwd") return run.state.directories.flatMap((path) => single(path, { isFile: true }));
  const value = CONSTANTS.get(name) ?? lookUpArray(run.state, `$${name}`);
  // Scopes are not kept apart, so a function's own variable may hide the one that is meant.
  return SCOPE.test(written) && run.context.inFunction ? either([value, ANYTHING]) : value;
}

export function setVariable(run: Run, written: string, value: Value, span: Span): void {
  const name = plainName(written);
  if (name.startsWith("env:")) setEnvironment(run, name.slice(4), value, span);
  else if (name.includes(":")) useDrive(run, written, "write", span);
  else if (TAINTING.test(name)) run.state = withTaint(run.state, `$${written}`);
  else if (!CONSTANTS.has(name) && !UNTRACKED.test(name)) {
    const mayBeHidden = SCOPE.test(written) && run.context.inFunction;
    const lists = mayBeHidden ? either([value, lookUpArray(run.state, `$${name}`)]) : value;
    run.state = withArray(run.state, `$${name}`, lists);
  }
}
