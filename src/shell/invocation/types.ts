import type { Word } from "../types.js";
import type { Input, Unwrapped } from "../wrappers.js";
import type { ProgramName } from "./spellings.js";

export type Invocation = {
  words: readonly Word[];
  /** The text as written, if it is not just the words' own with spaces between. */
  written?: string;
  input: Input;
  /** The shell looks the name up among its functions first. A wrapper does not. */
  direct?: boolean;
};

/** What the first word of a command refers to. */
export type Callee = {
  first: Word;
  name: ProgramName;
  /** It is certainly a function of the script, so nothing that we know of a program with that name applies. */
  isFunction: boolean;
  /** What it starts, if it is a wrapper. */
  unwrapped: Unwrapped | undefined;
};
