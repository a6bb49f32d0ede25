/** Offsets into the command's text; `end` is exclusive. */
export type Span = { start: number; end: number };

export type Dialect = "bash" | "powershell";

export type Direction = "read" | "write" | "both";

/** One argument after expansion. */
export type Word = {
  /** Decoded. What is only known at run time is UNKNOWN. */
  text: string;
  /** As written, where one written word gave one argument. */
  raw: string;
  span: Span;
  /** Its unknown part is unquoted, so it may turn into options or several words. */
  loose?: boolean;
};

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
  /** A wrapper only starts other commands; a privileged one does so as another user. */
  role: "command" | "harmless" | "wrapper" | "privileged";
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

/** What the user's config says that a program does to its operands, if anything. */
export type DeclaredEffect = (words: readonly string[]) => Direction | "none" | undefined;
