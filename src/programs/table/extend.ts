// Short ways to build a row from another, for the programs that have many subcommands.
import type { Command, Option } from "../spec.js";
import { spaced } from "./lists.js";

const keysOf = (row: Command): string[] =>
  [...row.flags ?? [], ...row.values ?? [], ...Object.keys(row.options ?? {})];

/** The row with more flags and text values, each a list for `spaced`, and with other options. */
export const taking = (row: Command, flags: string, values = "", options: Record<string, Option> = {}): Command => ({
  ...row,
  flags: [...row.flags ?? [], ...(flags ? spaced(flags) : [])],
  values: [...row.values ?? [], ...(values ? spaced(values) : [])],
  options: { ...row.options, ...options },
});

/** The row's own options are global: the program reads them the same way before and after any subcommand. */
export const withGlobals = (row: Command): Command =>
  ({ ...row, sharesOptions: true, ahead: keysOf(row).flatMap((key) => key.split(" ", 1)) });
