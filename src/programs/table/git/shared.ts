// Pieces that many of git's subcommands have in common.
import type { Command, Option } from "../../spec.js";
import { ANY_TEXT, ATTACHED, INPUT, loses } from "../common.js";

export type Options = Readonly<Record<string, Option>>;

export const REF_FILTERS = "--contains --no-contains --merged --no-merged --points-at";
/** Git answers `--help` itself, with the manual. It hands `-h` to the program. */
export const NOT_BUILT_IN: Command = { help: ["--help"] };
export const MESSAGE: Options = { "-m --message": ANY_TEXT };
export const DISCARDS = loses("discards uncommitted changes");
export const QUIET = ["-q --quiet", "-v --verbose", "--progress", "--no-progress"];
export const PATHS_FROM_FILE: Options = { "--pathspec-from-file": INPUT, "--pathspec-file-nul": {} };
export const SIGNING: Options = { "-S --gpg-sign": ATTACHED, "--no-gpg-sign": {} };

/** Any strategy but git's own is the program `git-merge-NAME`. */
export const STRATEGY_NAME: Option = {
  value: (name) => (/^(ort|recursive|resolve|octopus|ours|subtree)$/.test(name) ? undefined : { effect: "run" }),
};
export const STRATEGY: Options = { "-s --strategy": STRATEGY_NAME, "-X --strategy-option": { value: "text" } };
