// Looks a program up in the table.
import { once } from "../basics/once.js";
import { findRow, type NamedRow, toPattern } from "./names.js";
import { SUMMARY } from "./summary.js";
import { cmdlets, FAMILIES } from "./table/index.js";
import { CMD_BUILTINS, NAMESAKES } from "./table/windows/cmd.js";

const wildcards = once(() => SUMMARY.wildcards.map(({ name, heading }) => ({ pattern: toPattern(name), heading })));

const headings = once(() => {
  const byName = new Map<string, string>();
  for (const { heading, names } of SUMMARY.families) for (const name of names.split(" ")) byName.set(name, heading);
  return byName;
});

const headingOf = (name: string): string | undefined =>
  headings().get(name) ?? wildcards().find(({ pattern }) => pattern.test(name))?.heading;

/** `name` has no directory. Only its own family is built. */
export function findProgram(name: string): NamedRow | undefined {
  const family = FAMILIES[headingOf(name) ?? ""];
  return family && findRow(family(), name);
}

const lowerCmdlets = once(() =>
  Object.fromEntries(Object.entries(cmdlets()).map(([names, row]) => [names.toLowerCase(), row])),
);

/** In any letter case. The names that come back are in lower case. */
export const findCmdlet = (name: string): NamedRow | undefined => findRow(lowerCmdlets(), name.toLowerCase());

/** One of cmd's own commands. `name` is in lower case. */
export const findCmdBuiltin = (name: string): NamedRow | undefined => findRow(CMD_BUILTINS, name);

/** A program of Windows whose name is also that of a different one from Unix. */
export const findNamesake = (name: string): NamedRow | undefined => findRow(NAMESAKES, name);
