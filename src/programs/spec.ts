// The shape of what we know of a program. The rows are in table/.
//
// Wherever a key or an item holds several names with spaces between, as in "-r -R --recursive" or "list ls", they are
// names for one and the same thing, and a deny on one holds for the others. To share a row, use `each`.
import type { Selection } from "../basics/selection.js";
import type { Word } from "./word.js";

export type Effect = "read" | "remote-read" | "write" | "run" | "remote-write" | "secret" | "destructive";

/** What a command is for: the project's own tests, builds, linters and scripts, or a read from its remotes or forge. */
export type Group = "build" | "fetch";

/** `unknown` says that the command may do more than its other effects tell. */
export type Effects = Effect | "unknown" | readonly (Effect | "unknown")[];

export type FileUse =
  | "read"
  /** Read only to set variables, as by `--env-file`. A file that is lent may be used so. */
  | "load"
  | "write"
  | "both"
  /** Written by a wrapper or a script. The user's rule for the program says nothing of it, so `write` rules apply. */
  | "redirect"
  | "remove"
  /** Removed with all that it holds. */
  | "remove-tree"
  | "move"
  /** The file or directory that the operands are copied or moved to. */
  | "destination"
  /** Written. If it is a directory, it gets files whose names the line does not tell, as from an archive. */
  | "fill"
  /** Where the program goes first. */
  | "directory"
  /** A file only if it exists or has a path's shape. Then it is read, written, or for a `guess` both. */
  | "maybe-read"
  | "maybe-write"
  | "guess";

/** These take the word, and all the words after it. */
export type RestUse =
  /** A program and its arguments. */
  | "command"
  /** The same, where the program may be named as a package is: `prettier@3`, `@scope/tool` or `ruff==0.5`. */
  | "package"
  /** Joined with spaces and given to a shell, as by `watch` and `ssh`. */
  | "joined";

/** What an argument is to the program. A function reads a small language, such as a sed script or curl's `@file`. */
export type Use =
  | "text"
  | FileUse
  | RestUse
  /** A line for a shell. */
  | "script"
  /** An address, with or without its scheme. A `file:` URL is a file that is read. */
  | "url"
  /** A machine, as in `user@example.com`, or several with commas between. */
  | "host"
  | ((text: string) => Meaning | undefined);

/** What an option, a value or a whole line adds to the command. */
export type Meaning = {
  /** It means the same whatever whole numbers its unknown parts are. */
  takesAnyNumber?: boolean;
  /** Besides the command's own effects. */
  effect?: Effects;
  /** In place of the command's own effects, as for `--dry-run`. If several are given, they all count. */
  instead?: Effects;
  /** What a `destructive` effect loses, for the prompt. It follows the command, as in "rewrites remote history". */
  harm?: string;
  /** The command is `destructive` if there is a file or a directory of this name. */
  destructiveIfExists?: string;
  /** Options that this brings about, so that a deny on one holds: `+main` implies `--force` in `git push`. */
  implies?: readonly string[];
  files?: readonly { name: string; use: FileUse }[];
  /** Paths on another machine, in a container or in a bucket, which are copied to the destination. */
  remoteSources?: readonly string[];
  /** Each is a URL, or a machine's name. */
  hosts?: readonly string[];
  scripts?: readonly string[];
  /** It prints the values of these variables, whose names tell of no secret. */
  printsVariables?: readonly string[];
  /** From here on the shell prints what it runs, and so each line of a file that it sources. */
  traces?: boolean;
  /** Why it may run a command that we cannot find. It then asks even where everything is allowed. */
  doubt?: string;
};

/** The part of a row that an option can change. */
export type Operands = {
  /** The use of each operand; the last one repeats. Without this, each is a `guess`. */
  operands?: readonly Use[];
  /** The use of an operand that comes before those, such as a pattern or a script. Null takes it away again. */
  first?: Use | null;
  /** The use of the last operand, if there are at least two and no option names the destination. */
  last?: Use | null;
  /** The use of the operands after `--`, where that differs. */
  afterDashes?: Use;
  /** What stands for the operands that are left out, after the `first`. */
  defaults?: readonly string[];
};

export type Option = Pick<Meaning, "effect" | "instead" | "harm" | "implies" | "doubt"> & {
  /** The use of its value. Without this it is a flag. */
  value?: Use;
  /** The value is optional, and counts only in the same word, as in `-i.bak` and `--color=auto`. */
  attached?: true;
  /** The value is optional, and the next word is the value only if it fits, as in BSD's `sed -i ''`. */
  takesNext?: RegExp;
  /**
   * The next word is its value even if that looks like an option, as in `grep -e --force`. Parsers differ on this, so
   * say it only of a program that was tried. Without it, such a line has unknown effects.
   */
  takesDashed?: true;
  /** A name comes before the value, as in jq's `--arg name value`. */
  pair?: true;
  /** Where a `command` value ends, if the program's own arguments go on after it. `+` counts only after `{}`. */
  until?: readonly string[];
  /** With it, the agent that the command starts is not held to the policy. A function says so for some values only. */
  unguards?: true | ((value: string) => boolean);
  /** No options follow it, as after Python's `-c code`. */
  endsOptions?: true;
  /** The options that it is short for: `git branch -D` is `--delete --force`. */
  sameAs?: readonly string[];
  /** The subcommand that it turns this one into, so that a deny on that holds: `terraform apply -destroy` is `destroy`. */
  makes?: string;
  /** It comes before a subcommand and does not change what that means, so an allow still counts without it. */
  transparent?: true;
  /** Where several options change one thing, the one that is listed last wins. `uses` gives other options' values a new use. */
  changes?: Operands & { uses?: Readonly<Record<string, Use>> };
};

/** A command line, for the rows that need more than a table. Any text in it may hold UNKNOWN. */
export type Given = {
  /** Whether any of these options is given. One name of an option stands for all its names. */
  has(...names: string[]): boolean;
  /** The values of these options, in order. */
  values(...names: string[]): string[];
  operands: readonly string[];
  /** Each reading of a heredoc or here-string. Undefined if the input is anything else. */
  input(): readonly string[] | undefined;
  /** The texts that a pipe may bring. It may bring anything else too, so they can only add to what the command does. */
  piped(): readonly string[];
};

/**
 * The readings of a heredoc or here-string, or `file` for a redirect from one. For a pipe it is the text that earlier
 * stages spell out, as `echo` does. Undefined for anything else.
 */
export type Input = () => Word[] | "file" | { piped: readonly Word[] } | undefined;

export type Role =
  /** It needs a rule of its own, and so does any command that it starts. */
  | "command"
  /** It only starts another command, which decides. */
  | "wrapper"
  /** It starts another command as another user. */
  | "privileged"
  /** It needs a rule of its own, which also allows the command that it starts, unless a rule names that one. Its effect is `run`. */
  | "runner";

/** cmd's switches up to `/c` or `/k`, as they are written, and the words after those. */
export type CommandLine = { switches: string; words: readonly Word[] };

/** What a program starts. */
export type Started = {
  role: Role;
  commands?: Word[][];
  scripts?: Word[];
  dialect?: "bash" | "powershell" | "cmd";
  /** For cmd, which takes its script from the command line as the calling shell spells it, quotes and all. */
  commandLine?: CommandLine;
  elsewhere?: boolean;
  /** The script's `$0`, `$1` and so on. */
  parameters?: Word[];
  assignments?: Word[];
  /** In this shell, or in it at some later time. Without this, in a new process. */
  runs?: "here" | "later";
  doubt?: string;
};

export type OptionInOrder = {
  /** Whether it is any of these options. */
  is(...names: string[]): boolean;
  value: string | undefined;
  isAfterOperand: boolean;
};

/** A command line, for the rows that walk directories. */
export type WalkLine = Given & {
  sequence: readonly OptionInOrder[];
  /** The operands that are files, other than a destination. */
  files: readonly string[];
  operandsAfterDashes: readonly string[];
  /** A pipe, a heredoc or a file is its standard input. */
  hasInput: boolean;
  /** It may have options that we cannot see or do not know, so its filters cannot be relied on. */
  isUnsure: boolean;
};

export type Walk = {
  /** What it does to the files that it reaches. `list` shows at most their names, which another command may open. */
  does: "read" | "list" | "change" | "move";
  roots: readonly string[];
  selection?: Selection;
  /** What it does to another tree, as when `rsync --delete` removes files from its destination. */
  also?: Walk;
  /** Its filters hold for the files that are named too, and it does not open this one. */
  skips?(operand: string): boolean;
  /** It prints nothing but paths, none of which can pass for an option. */
  printsPaths?: boolean;
  /** The words that make it leave out the files whose names match these globs, and where they go. */
  exclude?: {
    where: "first" | "before-operands" | "after-options" | "after-operands" | "last";
    words(globs: readonly string[]): string[];
  };
};

/** `text` is undefined for a folder, for a file that cannot be read, and for one that the call itself writes first. */
export type ProjectFile = { path: string; text(): string | undefined };

/** The disk as a command finds it. A path has `/` between its names, and the last name may hold `*`. */
export type Project = {
  /** The file at this path from the command's directory, or from the folder of another file. */
  at(path: string, beside?: ProjectFile): ProjectFile[];
  /** The same, and from each folder above, nearest first. The home directory is left out, since its files are the user's own. */
  nearby(path: string, beside?: ProjectFile): ProjectFile[];
};

/** A command line, for the rows that put some of their lines in a group. */
export type GroupLine = Given & {
  subcommands: readonly string[];
  /** All but the program. */
  words: readonly string[];
  /** The command that it starts, as written. */
  rest: readonly string[];
  startsKnownProgram: boolean;
  /** The URLs and machines that it names. */
  addresses: readonly string[];
  /** It names a file to write. */
  writesFiles: boolean;
};

/** `inner` is for a runner, which is a build if all that it starts is. */
export type Builds = boolean | "inner";

/** A way for a project's files to make a read do more. `find` gives the file that could, if there is one. */
export type Loaded = {
  effect: "run" | "write";
  find(project: Project, line: Given & { subcommands: readonly string[] }): ProjectFile | undefined;
};

/** What a command's meaning depends on beyond its line. The last two give undefined where git cannot say. */
export type Circumstances = {
  /** Each value that the call may have given to a variable. */
  variable(name: string): readonly string[];
  currentBranch(): string | undefined;
  /** Where a push with no refspec goes. */
  push(remote: string | undefined, isAll: boolean): { remote: string; branches: readonly string[] } | undefined;
};

/** For an ask or a deny: other operands that the line stands for, and options of its row that it brings about. */
export type Equivalent = { operands?: readonly (readonly string[])[]; implies?: readonly string[] };

/** Some files of a work tree, in terms that git can turn into names. `paths` are pathspecs; without them, it is all of it. */
export type GitFiles =
  /** What differs between `HEAD` and a revision. */
  | { of: "difference"; revisions: readonly string[]; paths?: readonly string[] }
  /** What a merge of these brings, what these commits, ranges or stashes change, or what a bisection passes through. */
  | { of: "merge" | "commits" | "stash" | "bisection"; revisions: readonly string[] }
  /** Tracked files with changes that are not committed. */
  | { of: "edits"; paths?: readonly string[]; isForced?: boolean }
  | { of: "tracked"; paths?: readonly string[] }
  /** The last path is the destination. */
  | { of: "move"; paths: readonly string[] }
  | {
      of: "untracked";
      paths?: readonly string[];
      ignored?: "too" | "only";
      /** More to ignore. */
      patterns?: readonly string[];
      sparesFolders?: boolean;
    }
  /** `texts` is the command's input, and `options` are for `git apply`. */
  | { of: "patch"; files: readonly string[]; texts?: readonly string[]; options: readonly string[]; isFromTop: boolean }
  /** For a rebase or its like that is under way: what differs from where it began, and what it has yet to apply. */
  | { of: "start" | "remaining" }
  /** `history` is what differs between any two revisions. */
  | { of: "staged" | "history" };

export type GitWork = {
  /** What it writes or removes in the work tree. */
  changes?: readonly GitFiles[];
  /** It moves a name or fills the index, so a later command of the call may come to change these. */
  records?: readonly GitFiles[];
  /** The pathspecs whose edited files it reads. */
  opens?: readonly string[];
  /** Words that may be revisions. One that is, is no pathspec, and between two it opens nothing. */
  unlessRevisions?: readonly string[];
  /** It may set, rename or remove a branch's settings. */
  editsBranches?: boolean;
  signs?: boolean;
  entersSubmodules?: boolean;
};

export type GitLine = Given & {
  /** The operands on each side of `--`. */
  beforeDashes: readonly string[];
  afterDashes: readonly string[];
  /** Whether git's setting of this key, in lower case, is true. */
  isOn(key: string): boolean;
};

/** What a program's output may depend on beyond its line. A text is UNKNOWN where the shell cannot tell. */
export type Surroundings = {
  directory: string;
  /** Stands for one name that is not known, such as a branch's, and so for no option. */
  someName: string;
  /** The directory, with its links resolved. */
  realDirectory(): string;
  repositoryRoot(): string;
  currentBranch(): string | undefined;
  temporaryDirectories(): readonly string[];
  /** Tells the shell that the program has just made this path. */
  noteTemporary(path: string): void;
};

/**
 * Variables that act whatever command follows, since any command may start the program that reads them.
 * Each is a regular expression for whole names.
 */
export type Inherited = {
  /** The value is run as a command. */
  commands?: string;
  /** The value names a file that even a read writes to. */
  outputs?: string;
  /** The value changes which program a name runs, or what code or config it loads. */
  code?: string;
};

/** A program, or one of its subcommands. */
export type Command = Operands & {
  /** Of this command when no subcommand follows. Without it, the effects are unknown. */
  effect?: Effects;
  harm?: Meaning["harm"];

  /** Options that change nothing we care about: those that stand alone, and those whose value is plain text. */
  flags?: readonly string[];
  values?: readonly string[];
  /** The other options. `-NUM` stands for `-5` and its like, `+` for any word that starts so, and `if=` for dd's kind. */
  options?: Readonly<Record<string, Option>>;
  /**
   * No option but those that are listed can change its effects, so a word that is only known at run time does no harm.
   * Without this, an unlisted option makes the effects unknown. It does so anyway on a line that would only read,
   * unless the user has `declared` what the program does.
   */
  otherOptions?: "harmless" | "declared";
  /** A word that is no listed option is an operand even if it starts with a dash, as in `echo ---` and `test -f a`. */
  dashedOperands?: true;
  /** Options of which only one counts, such as xz's `-t` and `-z`. Parsers differ on which, so two make the effects unknown. */
  modes?: readonly string[];
  /** On a program: it replaces an argument `@file` with the words in that file. */
  responseFiles?: true;
  /** The files of a project through which it runs code or writes. They count for its subcommands too, and for `--version`. */
  loads?: readonly Loaded[];

  /** A name may hold `*`. A word that is none of them is an operand if the row has `operands`, and unknown if not. */
  subcommands?: Readonly<Record<string, Command>>;
  /** Its options may also come after its subcommands. */
  sharesOptions?: true;
  /**
   * Where options are shared: those that the program reads the same way ahead of a subcommand. It may not know any other
   * yet, and take the wrong word for the subcommand, as in `pnpm --depth build ls`. One name stands for all its names.
   */
  ahead?: readonly string[];
  /** The usual name of the same command, program first: `docker container rm` is `docker rm`. */
  sameAs?: string;

  /**
   * How options are written. Subcommands inherit it.
   * - `clusters`, the default: `-rf` is `-r -f`.
   * - `gnu`: the same, and `--rec` is `--recursive`. List every long option of such a row that starts like another.
   * - `words`: no clusters, as in `find -name`.
   * - `go`: no clusters, and one dash is as good as two.
   * - `powershell`: any letter case, any unambiguous start, and `-Name:value`.
   * - `cmd`: `/X`, `/X:value` and `/X/Y` in any letter case, and Git Bash's `//X`. List them in upper case.
   * - `windows`: the same, and `-X` is `/X`.
   */
  style?: "clusters" | "gnu" | "words" | "go" | "powershell" | "cmd" | "windows";
  /** Options end at the first operand, as for an interpreter, whose script gets the rest. */
  optionsFirst?: true;
  /** In PowerShell, the options that unnamed arguments fill, in order. The last one repeats. */
  positions?: readonly string[];
  /** Rewrites words that no option reader could take as they are, such as tar's `cfz`. */
  prepare?: (words: readonly Word[]) => readonly Word[];
  /** What follows from the line as a whole, as when `git config` reads with one operand and writes with two. */
  refine?: (given: Given) => Meaning | undefined;

  /** As when a bare `git push` is `git push origin main`. It counts for its subcommands too. */
  amountsTo?: (given: Given, circumstances: Circumstances) => Equivalent | undefined;
  /** The branch that is checked out afterwards, for a push later in the same call. UNKNOWN if the line does not name it. */
  checksOut?: (given: Given) => string | undefined;

  /** On a subcommand of git: what it does to its repository, unless its effects say that it only reads. */
  gitWork?: (line: GitLine) => GitWork;

  /** The port of a host that is named with neither port nor scheme. Empty if it uses none. Without this, it is not known. */
  port?: (given: Given) => string | undefined;

  /** It writes to its files, other than a destination, but what they hold stays, as with `chmod` and `tee -a`. */
  keepsContents?: true | ((given: Given) => boolean);
  /** A link at its destination is replaced, and not written through. */
  replacesLinks?: true;
  /** Its destination gets what the source holds and is no link to it, as long as every option is a listed one. */
  copiesContents?: (given: Given) => boolean;
  /** It leaves a destination that is already there as it is. */
  sparesExisting?: (given: Given) => boolean;
  /** It writes nothing but the files that its line names. */
  writesOnlyNamed?: true;
  /** All that it writes is its own copy of what a remote has, so no file or branch of the project changes. */
  onlyMirrors?: (given: Given) => boolean;
  /**
   * It shows nothing of what its operands hold, so a rule against reading one does not stop it. One that `tests` prints
   * no name, one that `describes` may, and one that `lists` also shows the names in a folder.
   */
  onlyLooks?: "tests" | "describes" | "lists";
  /** It runs a script of `package.json`: the one that its first operand or an option names, or that has its own name. */
  runsScript?: "operand" | "itself" | `--${string}`;

  /** On a program: an operand of this shape leaves files out, and so names none. */
  excludingOperand?: RegExp;
  /** The directories that it walks. An operand that is moved, or removed as a tree, needs no entry here. */
  walks?: (line: WalkLine) => Walk | undefined;
  /** Its walk only says what it prints, which matters only in a pipeline, a substitution or a function. */
  onlyPrints?: true;
  /** The text that it prints, where its line spells that out. */
  prints?: (given: Given) => readonly string[];
  /** On a program: each text that `$(…)` may give for it. Undefined if that is not known without running it. */
  output?: (args: readonly string[], around: Surroundings) => readonly string[] | undefined;
  /** On a program: inside `$(…)` it needs no rule, since the path that it prints is checked where that is used. */
  spellsAPath?: (args: readonly string[]) => boolean;
  /** It prints some of the lines of its input as they are: those that pass this test, or any if there is none. */
  filters?: (given: Given) => ((line: string) => boolean) | undefined;

  /** How it stands to the commands that it starts. */
  role?: Role;
  /** The command that it starts runs on another machine or in a container, so its paths are not ours. */
  elsewhere?: true;
  /** It runs its input as code, unless it is given a script or a command. The script is its `first` operand. */
  runsInput?: true;
  /** `NAME=value` words may come before the command that it starts. */
  assigns?: true;
  /** The command runs in this very shell. */
  runs?: "here";
  /** It fills in arguments of the command that it starts: where this text stands, or else at the end. */
  fills?: (given: Given) => string | RegExp | undefined;
  /** For a program that starts commands in a way that no use describes. If this gives anything, the operands are not files. */
  starts?: (
    line: { words: readonly Word[]; operands: readonly Word[]; given: Given; unlistedOption: string | undefined },
    input: Input,
  ) => Started | undefined;

  /** Alone on the line, these only print something. The default is `--help` and `--version`. Subcommands inherit it. */
  help?: readonly string[];
  /** On a program: the environment variables that can make it do something else. Once the script sets one, its effects are unknown. */
  variables?: RegExp;
  /** On a program. Those that belong to no one program are in variables.ts. */
  inherited?: Inherited;
  /**
   * On a program: it cannot work in a sandbox, for want of the user's credentials or a daemon's socket. That holds for
   * all but its help, or where it has one of these effects. Leave it out for a client such as `curl` or `psql`, which
   * is mostly pointed at a server that runs in the sandbox.
   */
  needsHost?: "always" | readonly Effect[] | ((subcommands: readonly string[]) => readonly Effect[]);

  /** It is in the group `build`, unless it has an effect beyond writing and running. Subcommands do not inherit it. */
  builds?: Builds | ((line: GroupLine, project: Project) => Builds);
  /** Whether a read from a service goes only to the project's remotes or forge, and so is in `fetch`. Subcommands inherit it. */
  fetches?: (line: GroupLine) => boolean;

  /** How many operands a suggested approval names after the subcommand: 1 for `npm run build *`. Subcommands inherit `exact`. */
  approval?: "exact" | 1 | 2;

  /** Whole command lines, by their effects joined with `+`, as in `remote-write+destructive`. A test checks each. */
  examples?: Readonly<Record<string, readonly string[]>>;
};

/** Rows by name. */
export type Family = Readonly<Record<string, Command>>;

/** The same row for several commands that are not the same command. */
export const each = <Row>(names: readonly string[], row: Row): Record<string, Row> =>
  Object.fromEntries(names.map((name) => [name, row]));
