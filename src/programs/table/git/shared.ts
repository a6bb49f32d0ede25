// Pieces that many of git's subcommands have in common.
import type { Command, Meaning, Option } from "../../spec.js";

export type Options = Readonly<Record<string, Option>>;

/** Flags with one name each, from a text with spaces between. */
export const list = (names: string): string[] => names.trim().split(/\s+/);

export const loses = (harm: string): Pick<Meaning, "effect" | "harm"> => ({ effect: "destructive", harm });

export const QUERY: Command = { effect: "read", operands: ["text"], otherOptions: "harmless" };
export const CHANGE: Command = { effect: "write", operands: ["text"], otherOptions: "harmless" };
export const RUN: Command = { effect: "run" };

export const OPTIONAL: Option = { value: "text", attached: true };
export const READ_FILE: Option = { value: "read" };
export const WRITE_FILE: Option = { value: "write" };
export const SCRIPT: Option = { value: "script" };
/** A row with this must not have `otherOptions`, since `--no-dry-run` takes it back. */
export const DRY_RUN: Option = { instead: "read" };

export const DISCARDS = loses("discards uncommitted changes");
export const QUIET = ["-q --quiet", "-v --verbose", "--progress", "--no-progress"];
export const PATHS_FROM_FILE: Options = { "--pathspec-from-file": READ_FILE, "--pathspec-file-nul": {} };
export const SIGNING: Options = { "-S --gpg-sign": OPTIONAL, "--no-gpg-sign": {} };

/** Any strategy but git's own is the program `git-merge-NAME`. */
export const STRATEGY_NAME: Option = {
  value: (name) => (/^(ort|recursive|resolve|octopus|ours|subtree)$/.test(name) ? undefined : { effect: "run" }),
};
export const STRATEGY: Options = { "-s --strategy": STRATEGY_NAME, "-X --strategy-option": { value: "text" } };
