// Short ways to build a row from another, for the programs that have many subcommands.
import type { Command, Family, Option } from "../spec.js";
import { READS } from "./common.js";
import { spaced } from "./lists.js";

/** The row with more flags and text values, each a list for `spaced`, and with other options. */
export const taking = (row: Command, flags: string, values = "", options: Record<string, Option> = {}): Command => ({
  ...row,
  flags: [...row.flags ?? [], ...(flags ? spaced(flags) : [])],
  values: [...row.values ?? [], ...(values ? spaced(values) : [])],
  options: { ...row.options, ...options },
});

/** For `ahead`: each of the row's own options. */
export const optionNames = (row: Command): string[] =>
  [...row.flags ?? [], ...row.values ?? [], ...Object.keys(row.options ?? {})].flatMap((key) => key.split(" ", 1));

/** The row's own options are global: the program reads them the same way before and after any subcommand. */
export const withGlobals = (row: Command): Command => ({ ...row, sharesOptions: true, ahead: optionNames(row) });

/** A program that only reports, with an example of its use and its options as for `taking`. */
export const reporter = (example: string, flags = "", values = "", options: Record<string, Option> = {}): Command =>
  ({ ...taking(READS, flags, values, options), examples: { read: [example] } });

/** These subcommands read their words by hand, and may act in spite of a `--help`. */
export const withoutHelp = (rows: Family): Family =>
  Object.fromEntries(Object.entries(rows).map(([names, row]) => [names, { ...row, help: [] }]));
