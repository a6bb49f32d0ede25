// Looks a program up in the table.
import { findRow, type NamedRow } from "./names.js";
import type { Family } from "./spec.js";
import { CMDLETS, FAMILIES } from "./table/index.js";
import { CMD_BUILTINS, NAMESAKES } from "./table/windows/cmd.js";

let programs: Family | undefined;
let cmdlets: Family | undefined;

export function allPrograms(): Family {
  programs ??= Object.assign({}, ...Object.values(FAMILIES)) as Family;
  return programs;
}

/** `name` has no directory. */
export const findProgram = (name: string): NamedRow | undefined => findRow(allPrograms(), name);

/** In any letter case. The names that come back are in lower case. */
export function findCmdlet(name: string): NamedRow | undefined {
  cmdlets ??= Object.fromEntries(Object.entries(CMDLETS).map(([names, row]) => [names.toLowerCase(), row]));
  return findRow(cmdlets, name.toLowerCase());
}

/** One of cmd's own commands. `name` is in lower case. */
export const findCmdBuiltin = (name: string): NamedRow | undefined => findRow(CMD_BUILTINS, name);

/** A program of Windows whose name is also that of a different one from Unix. */
export const findNamesake = (name: string): NamedRow | undefined => findRow(NAMESAKES, name);

/** The programs that run a command as another user. */
export const privilegedPrograms = (): string[] =>
  Object.entries(allPrograms()).flatMap(([names, { role }]) => (role === "privileged" ? names.split(" ") : []));
