import type { Selection } from "../basics/selection.js";
import type { CanonicalOption } from "../programs/canonical.js";
import type { EffectOrUnknown } from "../programs/effects.js";
import type { GitWork, Group, Role } from "../programs/spec.js";
import type { Span } from "../programs/word.js";

export type { Span, Word } from "../programs/word.js";

export type Dialect = "bash" | "powershell" | "cmd";

export type Direction = "read" | "write" | "both";

export type Spelling = {
  text: string;
  /** Known to mean the same as what was written, so that an allow may count on it. */
  exact: boolean;
  /** A relative path in it was made absolute, and lies inside the project or outside it. */
  madeAbsolute?: "inside" | "outside";
};

/** One way to read a command of a known program. */
export type CommandReading = {
  /** The usual names of its program. */
  programs: string[];
  options: CanonicalOption[];
  /** With this option it changes nothing, so it only means what a rule that names the option means. */
  dryRun: CanonicalOption | undefined;
  /** Worked out only if some rule is about the program. */
  withoutOptions(): Spelling[];
  /** It has an unquoted unknown word, which may hold options. */
  mayHaveMoreOptions: boolean;
  /** It runs a package's script whose name is not known. */
  isAnyScript?: boolean;
};

/** Only asks and denies are matched against these. The first spelling of a known program is the canonical one. */
export type ByMeaning = {
  spellings(): Spelling[];
  /** The words that those can start with, if all are plain names. */
  firstWords: string[] | undefined;
  readings: CommandReading[];
};

export type ApprovalLimits = {
  /** How many words a suggested approval names; for a runner, before its command. Undefined if it must name them all. */
  width: number | undefined;
  /** Other arguments could give the same subcommand a further effect. */
  hasWorseForms: boolean;
  /** It has a heredoc, or runs what it reads, so its words do not say what it does. */
  dependsOnInput: boolean;
};

export type TextBeforeUnknown = { text: string; mayBeOption: boolean };

/** `name` is the subcommand, and `directory` is where it runs. One that `writes` does so at least to git's directory. */
export type GitCommand = GitWork & { name: string; directory: string; writes: boolean };

export type ShellCommand = {
  span: Span;
  /** As written, without its environment prefix and redirects. */
  text: string;
  /** The program's base name. */
  program: string;
  /** Decoded, and without harmless global options. */
  words: string[];
  /** Empty for a wrapper, and for a call of the script's own function. */
  effects: readonly EffectOrUnknown[];
  /** Worked out only when a rule names a group. */
  group(): Group | undefined;
  /** What it loses, in words, if it is destructive. */
  harm: string | undefined;
  /** The file of the project through which it may run code or write, where it would otherwise do less. */
  loads: string | undefined;
  /** How to make it pass over some of the files that it names. */
  exclusion: (() => Exclusion | undefined) | undefined;
  /** It is a subcommand such as `git config`. */
  isAboutSettings?: boolean;
  /** It needs the user's credentials or a daemon, which a sandbox withholds. */
  needsHost: boolean;
  /** What its `write` effect comes to, where that is known: the files that it `names`, or its `mirror` of a remote. */
  writes?: "named" | "mirror";
  /** For git on this machine. Worked out only when a sandbox needs it. */
  git: (() => GitCommand) | undefined;
  /** Worked out only when an ask needs it. */
  approvalLimits(): ApprovalLimits;
  /** A harmless one, such as `cd`, needs no rule beside a real command. */
  role: Role | "harmless";
  /** The first is `text`. Like the next two, they are worked out when a rule needs them. */
  spellings(): Spelling[];
  byMeaning(): ByMeaning;
  /** Each spelling's text before the first unknown word. */
  beforeUnknown(): TextBeforeUnknown[];
  /** The ways in which an allow may spell out the assignments before it, as in `NODE_ENV=test npm test`. */
  prefixes: readonly string[];
  /** The names of each option with which it starts an agent that this policy does not hold. */
  unguardedBy: readonly (readonly string[])[];
  /** A variable was set that changes which program a name runs, or what it loads. */
  taintedBy: string | undefined;
  /** It runs on another machine or in a container. */
  isElsewhere: boolean;
  /** The command that starts this one. */
  parent: ShellCommand | undefined;
  /** The commands that this one starts directly. */
  children: ShellCommand[];
};

export type Look = {
  /** A wildcard found the name, and so shows what is in its folder. */
  isMatched: boolean;
  /** Another command may get the name from what this one prints. */
  isHandedOn: boolean;
};

export type ShellFile = {
  span: Span;
  /** A result of `shellPath`. */
  path: string;
  /** As the command names it, if that means the same from the project. */
  typed: string | undefined;
  /** Whether it counts as outside the project, where the path alone does not tell. */
  outside?: boolean;
  direction: Direction;
  /**
   * The shell itself opens an `input` and writes a `redirect`. `removed` and `created` cover all that a directory holds,
   * and `filled` may cover any of it. What is `loaded` is only read into variables.
   */
  effect?: "input" | "redirect" | "removed" | "created" | "filled" | "loaded";
  /** The command whose argument it is. A redirect has none. */
  by?: ShellCommand;
  /** What a write leaves as it is: what the file holds, as `>>` does, or the `target` of a link that is replaced. */
  keeps?: "contents" | "target";
  /** Nothing is known of what the command does with it. */
  isGuess?: boolean;
  /** For the destination of a copy: the paths that are copied onto it, if all are on this machine. */
  sources?: readonly string[];
  /** It gets what its one source holds, and is no link to that. */
  isPlainCopy?: boolean;
  /** It is only written if it is not there, as by `cp -n` or after `test -f a ||`. */
  onlyIfMissing?: boolean;
  /** Nothing of what it holds is shown. */
  look?: Look;
};

/** How to make a walk leave files out: these words go into the call's text at the offset `at`. */
export type Exclusion = { at: number; words(globs: readonly string[]): string[] };

/** The entries of a directory that a command selects. */
export type Listed = {
  /** The directory, as a result of `shellPath`. */
  path: string;
  /** The same as the command names it. */
  typed: string;
  /** The command runs in the project's directory, so `typed` means the same to a rule. */
  isTypedFromProject: boolean;
  selection: Selection;
  exclusion: Exclusion | undefined;
  /** Other names may come with these, or in their place, as after `ls | rev`. */
  isUnsure?: boolean;
};

/** A command reads or changes the files in a tree. */
export type TreeAccess = Listed & {
  span: Span;
  direction: "read" | "write";
  /** It removes, moves or alters them, and does not show what they hold. */
  isChange: boolean;
  by?: ShellCommand;
  keeps?: ShellFile["keeps"];
};

/** An address as a command names it. `port` is the program's for an address without one, if that is known. */
export type NamedHost = { span: Span; address: string; port: string | undefined };

/** A part that may do anything. */
export type Unreadable = { span: Span; kind: "unreadable" | "limit"; detail: string };

export type ShellAnalysis = {
  commands: ShellCommand[];
  files: ShellFile[];
  trees: TreeAccess[];
  hosts: NamedHost[];
  unreadable: Unreadable[];
};
