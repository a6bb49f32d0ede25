// Short ways to write the many plain rows of programs that manage a machine or a cluster.
import { type Command, type Effects, each, type Option } from "../spec.js";

/** Splits a list such as "ls, -n --name" at its commas. */
export const list = (names: string): string[] => names.trim().split(/,\s*/);

/** A command whose operands name no file, and that no unlisted option makes worse. */
export const plain = (effect: Effects, values?: string): Command =>
  ({ effect, operands: ["text"], otherOptions: "harmless", values: values ? list(values) : [] });

export const READS = plain("read");
export const ASKS = plain("remote-read");
export const RUNS: Command = { effect: "run", otherOptions: "harmless" };
export const loses = (harm: string, effect: "run" | "remote-write" = "run"): Command =>
  ({ ...plain([effect, "destructive"]), harm });

export const rows = (names: string, row: Command): Record<string, Command> => each(list(names), row);
export const opts = (names: string, option: Option): Record<string, Option> => each(list(names), option);

/** Alone, it prints its subcommands. */
export const group = (subcommands: Record<string, Command>): Command => ({ effect: "read", subcommands });

/** Programs that only report, whatever their options, each from an example of its use. */
export const reporters = (lines: string, row: Command = READS): Record<string, Command> =>
  Object.fromEntries(list(lines).map((line) => [line.split(" ")[0], { ...row, examples: { read: [line] } }]));

/** For a `refine`: the command reads, but changes the system once it has more operands than this. */
export const setsBeyond = (count: number): NonNullable<Command["refine"]> => ({ operands }) =>
  operands.length > count ? { effect: "run" } : undefined;
