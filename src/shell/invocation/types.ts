import type { Reading } from "../../programs/reading.js";
import type { Input } from "../../programs/spec.js";
import type { Pipe } from "../context.js";
import type { Word } from "../types.js";

export type Invocation = {
  words: readonly Word[];
  /** The text as written, if it is not just the words' own with spaces between. */
  written?: string;
  input: Input;
  /** The stage of a pipeline that it is. */
  pipe?: Pipe;
  /** The assignments before it, as in `A=1 make`. */
  prefix?: readonly Word[];
  /** Whether a variable that changes what runs was set already, before those. */
  wasTainted?: boolean;
  /** The shell looks the name up among its functions first. A wrapper does not. */
  direct?: boolean;
};

export type ProgramName = {
  /** Without its directory. */
  base: string;
  /** As the table knows it: also in lower case and without `.exe`, where the disk ignores those. */
  known: string;
  /** A bare name, or one in a system directory. Any other may be a different program that has the same name. */
  trusted: boolean;
};

/** What the first word of a command refers to. */
export type Callee = {
  first: Word;
  name: ProgramName;
  /** Other names that mean the same, as `erase` does for cmd's `del`. */
  aliases?: readonly string[];
  /** What the table says of it. Undefined for what is certainly a function of the script. */
  reading: Reading | undefined;
};
