import type { Role } from "../programs/spec.js";
import type { Span } from "../programs/word.js";

export type { Span, Word } from "../programs/word.js";

export type Dialect = "bash" | "powershell";

export type Direction = "read" | "write" | "both";

/** `exact`: known to mean the same as what was written, so that an allow may count on it. */
export type Spelling = { text: string; exact: boolean };

export type ShellCommand = {
  span: Span;
  /** As written, without its environment prefix and redirects. */
  text: string;
  /** The program's base name. */
  program: string;
  /** Decoded, and without harmless global options. */
  words: string[];
  /** How many of those words a suggested approval names. Undefined if it must name the very command. */
  approvalWidth: number | undefined;
  /** A harmless one, such as `cd`, needs no rule beside a real command. */
  role: Role | "harmless";
  spellings: Spelling[];
  /** Each spelling's text before the first unknown word. */
  beforeUnknown: { text: string; mayBeOption: boolean }[];
  /** A variable was set that changes which program a name runs, or what it loads. */
  taintedBy: string | undefined;
  /** The command that starts this one. */
  parent: ShellCommand | undefined;
  /** The commands that this one starts directly. */
  children: ShellCommand[];
};

export type FileAccess = {
  span: Span;
  /** A result of `shellPath`. */
  path: string;
  /** As the command names it, if that means the same from the project. */
  typed: string | undefined;
  direction: Direction;
  /** `redirect`: the shell itself writes it. `removed` and `created` cover all that a directory holds. */
  effect?: "redirect" | "removed" | "created";
};

/** A part that may do anything. */
export type Unreadable = { span: Span; kind: "unreadable" | "limit"; detail: string };

export type ShellAnalysis = { commands: ShellCommand[]; files: FileAccess[]; unreadable: Unreadable[] };
