// The rows and options that several families have in common, and short ways to build one row from another.
import type { Command, Effect, Effects, Family, FileUse, Given, Meaning, Option } from "../spec.js";
import { list, spaced } from "./lists.js";

/** A command whose operands name no file, and that no unlisted option makes worse. */
export const plain = (effect: Effects, more: Command = {}): Command =>
  ({ effect, operands: ["text"], otherOptions: "harmless", ...more });

/** A command whose operands name no file, and whose effects are unknown with any option but these. */
export const strict = (effect: Effects, flags?: string, values?: string): Command =>
  ({ effect, operands: ["text"], flags: flags ? list(flags) : [], values: values ? list(values) : [] });

export const READS = plain("read");
export const FETCHES = plain("remote-read");
export const REVEALS = plain("secret");
/** It writes files of its own choice, such as a repository's. */
export const UPDATES = plain("write");
export const destroys = (harm: string, effect: "run" | "remote-write" = "run"): Command =>
  plain([effect, "destructive"], { harm });

// The operands of these may be files.
export const WRITES: Command = { effect: "write", otherOptions: "harmless" };
export const RUNS: Command = { effect: "run", otherOptions: "harmless" };
export const SENDS: Command = { effect: "remote-write", otherOptions: "harmless" };
export const INSTALLS: Command = { ...RUNS, operands: ["maybe-read"] };
/** It only reads the files that it is given, so a rule that keeps tests from being changed lets them run. */
export const TESTS: Command = { ...RUNS, operands: ["maybe-read"] };
export const PUBLISHES: Command = { effect: "remote-write", operands: ["maybe-read"] };

/** Its first operand is a program, and the rest are that program's. */
export const RUNNER: Command = { effect: "run", role: "runner", operands: ["command"], approval: 1 };

const SECRET_NAME = /auth|token|pass|secret|key|cert|credential|http-basic|proxy|index|registries|scopes/i;

/** Prints one setting, or all of them if none is named. Those may hold a password, alone or in a URL. */
export const SHOWS_SETTING: Command = {
  ...READS,
  refine: ({ operands }) =>
    operands.length === 0 || operands.some((name) => SECRET_NAME.test(name)) ? { effect: "secret" } : undefined,
};

/** Alone, it prints its subcommands. */
export const group = (subcommands: Family): Command => ({ effect: "read", subcommands });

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

/** Programs that only report, whatever their options, each from an example of its use. */
export const reporters = (lines: string, row: Command = READS): Family =>
  Object.fromEntries(list(lines).map((line) => [line.split(" ")[0], { ...row, examples: { read: [line] } }]));

/** For a `refine`: the command reads, but changes the system once it has more operands than this. */
export const setsBeyond = (count: number): NonNullable<Command["refine"]> => ({ operands }) =>
  operands.length > count ? { effect: "run" } : undefined;

/** For a `refine`: this subcommand does more with the file of an `ENV_FILE` option than to load it. */
export const alsoUses = (option: string, use: FileUse) => ({ values }: Given): Meaning =>
  ({ files: values(option).map((name) => ({ name, use })) });

// For `needsHost`.
export const WHEN_USING_SERVICE: readonly Effect[] = ["remote-read", "remote-write", "secret"];
export const WHEN_PUBLISHING: readonly Effect[] = ["remote-write", "secret"];
export const WHEN_INSTALLING: readonly Effect[] = ["run", "write", "destructive"];

// Options, by their value.
export const INPUT: Option = { value: "read" };
export const ENV_FILE: Option = { value: "load" };
export const OUTPUT: Option = { value: "write" };
export const FOLDER: Option = { value: "maybe-read" };
export const ADDRESS: Option = { value: "url" };
export const SCRIPT: Option = { value: "script" };
export const ATTACHED: Option = { value: "text", attached: true };
/** Its value is a plugin or a program, or a config that may name one. */
export const CODE: Option = { value: "maybe-read", effect: "run" };

// Options, by what they do to the command.
export const ALSO_RUNS: Option = { effect: "run" };
export const ALSO_FETCHES: Option = { effect: "remote-read" };
export const IN_PLACE: Option = { effect: "write", changes: { operands: ["both"] } };
/** Where a later option can take this back, as git's `--no-dry-run` does, the row must not have `otherOptions`. */
export const ONLY_READS: Option = { instead: "read" };
export const loses = (harm: string): Pick<Meaning, "effect" | "harm"> => ({ effect: "destructive", harm });
/** Its value is a pattern or a message, which the program takes from the next word whatever that looks like. */
export const ANY_TEXT: Option = { value: "text", takesDashed: true };
