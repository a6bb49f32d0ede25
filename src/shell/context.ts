// What an analysis has found so far, and which script it is in. What is known of the shell itself is in state/.

import { UNKNOWN } from "../basics/unknown.js";
import type { Disk } from "../paths/disk.js";
import { shellPlace } from "../paths/shell-path.js";
import { hasDotDot } from "../paths/syntax.js";
import { isTemporary } from "../paths/temporary.js";
import type { Declarations } from "../programs/declared.js";
import { type Budgets, SHELL_LIMITS, TOO_DEEP } from "./budgets.js";
import { pathOf } from "./path-of.js";
import type { Origin } from "./spans.js";
import { type EndStates, endsIn } from "./state/end-states.js";
import type { List } from "./state/lists.js";
import type { State } from "./state/state.js";
import type { Syntax } from "./syntax.js";
import type { Dialect, Direction, Listed, ShellAnalysis, ShellCommand, ShellFile, Span, Word } from "./types.js";

/** One for each tool call. It is filled in as the script is interpreted. */
export type Analysis = ShellAnalysis & {
  declared: Declarations | undefined;
  /** Whether the value of a variable such as `API_KEY` has been taken from the environment. */
  hasExpandedSecret: boolean;
  holdsSecrets(file: ShellFile): boolean;
  /** Whether such a file has been loaded, so that any variable may hold a secret, whatever its name. */
  hasLoadedSecrets: boolean;
  /** Whether an option such as `set -x` may be on. */
  isTraced: boolean;
  /** Whether a redirect has opened a file whose name is only known at run time. */
  hasUnknownInput: boolean;
  /** Whether some command opens names that it is handed. */
  opensHandedNames: boolean;
  /** What the commands so far may have printed, where that was names of files. */
  printed: Listed[];
  /** The same, where a substitution caught it. Any unknown word from there on may be one of those names. */
  captured: Listed[];
  /** The syntax nodes already met, so that a second round of a loop does not count them again. */
  seen: Set<object>;
  /** Every body seen for each function name. */
  functions: Map<string, Set<ShellFunction>>;
  /** The states at each `break`, `continue` and `return` so far. */
  jumps: State[];
  /** The states just before each `local` that hides a value, which comes back when its function returns. */
  beforeLocals: State[];
  /** Code that runs at some later time, such as a trap. It is interpreted once the script's last state is known. */
  later: ((last: State) => void)[];
  /** The entries of PowerShell's hashtables that were set. A hashtable is shared, and so is no part of a state. */
  setEntries: { table: Map<string, readonly List[]>; key: string }[];
  /** For each trap, a state that covers all those from there to the next trap. */
  sinceTraps: State[];
  // Scripts hold commands and commands hold scripts. These two are handed in so that the modules form no cycle.
  interpreters: Record<Dialect, (state: State, context: Context) => EndStates>;
  handlers: Handlers;
};

/** Interprets one type of node of a bash script. */
export type Handler<Node = Syntax.SyntaxNode> = (node: Node, state: State, context: Context) => EndStates;

export type Handlers = { [Type in Syntax.SyntaxNode["type"]]: Handler<Extract<Syntax.SyntaxNode, { type: Type }>> };

export type ShellFunction = { called: boolean; running: boolean; run(state: State, caller: Context): State };

/** One stage of a pipeline. Its commands fill in the last three fields. */
export type Pipe = {
  /** A stage of PowerShell's has none. */
  readonly node?: Syntax.SyntaxNode;
  /** It is not the first stage. */
  readonly isFed: boolean;
  /** An earlier stage may have printed the names of files. */
  readonly holdsNames: boolean;
  /** Its input is nothing but paths, as `find` prints them. */
  readonly holdsOnlyPaths: boolean;
  /** The text that earlier stages spell out, as `echo` does. */
  readonly piped: readonly Word[];
  /** The text that this stage spells out. */
  readonly prints: Word[];
  printsOnlyPaths: boolean;
  /** The lines of its input that it lets through, where we can tell. */
  keeps: ((line: string) => boolean) | undefined;
};

/** Where the interpreter is. Each level of nesting has its own copy. */
export type Context = {
  readonly analysis: Analysis;
  readonly disk: Disk;
  readonly budgets: Budgets;
  /** The paths that stand for what `mktemp` makes. One set for each tool call. */
  readonly temporaries: Set<string>;
  /** The branch that an earlier command has checked out, by the root of its repository. One map for each tool call. */
  readonly checkedOut: Map<string, string>;
  readonly dialect: Dialect;
  /** The text being interpreted: the call's own, or a script inside it. */
  readonly source: string;
  readonly origin: Origin;
  readonly depth: number;
  readonly inFunction: boolean;
  readonly inSubstitution: boolean;
  readonly pipe: Pipe | undefined;
  /** The names that reach this part through a pipe, or from `find -exec`. */
  readonly handedOn: readonly Listed[];
  /** The script runs on another machine or in a container, so its paths are not ours. */
  readonly isElsewhere: boolean;
  /** The command that starts the ones found here, as `sudo` does in `sudo rm x`. */
  readonly parent: ShellCommand | undefined;
};

/** What an argument names, and where it stands. */
export type FileName = Pick<Word, "text" | "span">;

const LONG_DIRECTORY = 1024;

export function cannotRead({ analysis }: Context, span: Span, detail: string): void {
  analysis.unreadable.push({ span, kind: "unreadable", detail });
}

/** After `cd "$somewhere"` a relative path may be anywhere. What `mktemp` has just made is the script's own. */
function isOutside({ disk, temporaries }: Context, word: FileName, path: string): boolean | undefined {
  if (path.startsWith(UNKNOWN)) return word.text.startsWith(UNKNOWN) ? undefined : true;
  for (const made of temporaries)
    if (`${path}/`.startsWith(`${made}/`) && !hasDotDot(path, disk.platform) && !disk.kind(made))
      return isTemporary(disk, shellPlace(disk, made).real ?? made) ? false : undefined;
  return undefined;
}

/** Records an access to the file that a word names, and returns its path. */
export function addFile(
  context: Context,
  word: FileName,
  directory: string,
  direction: Direction,
  effect?: ShellFile["effect"],
  more?: Pick<ShellFile, "keeps" | "isGuess" | "sources" | "isPlainCopy" | "onlyIfMissing" | "look">,
): string {
  if (directory.length > LONG_DIRECTORY) context.budgets.spendOrStop("longDirectories", directory.length, word.span);
  const path = pathOf(context, word.text, directory);
  const typed = directory === context.disk.cwd || word.text.startsWith("/") ? word.text : undefined;
  const outside = isOutside(context, word, path);
  if (word.text !== "" && !context.isElsewhere)
    context.analysis.files.push({ span: word.span, path, typed, outside, direction, effect, ...more });
  return path;
}

/** Each `cd` that may fail doubles the directories that the shell may be in. Past the limit, it may be anywhere. */
export function withinDirectoryLimit(state: State, { budgets }: Context, span: Span): State {
  if (state.directories.length <= SHELL_LIMITS.directories) return state;
  budgets.reportLimit(span, "it may be in more than the limit of 64 directories");
  return { ...state, directories: [UNKNOWN] };
}

/** The context one level further in, or undefined past the limit. */
export function deeper(context: Context, span: Span): Context | undefined {
  if (context.depth < SHELL_LIMITS.depth) return { ...context, depth: context.depth + 1 };
  context.budgets.reportLimit(span, TOO_DEEP);
  return undefined;
}

/**
 * Interprets text that a command hands to a shell. If part of it is unknown, as in `eval "rm -rf / $x"`, it is
 * unreadable, but the rest is still searched, since it may hold something that is denied.
 */
export function interpretScript(script: Word, state: State, outer: Context, dialect: Dialect = "bash"): EndStates {
  const { text, raw, span } = script;
  const context = deeper(outer, span);
  if (!context) return endsIn(state);
  context.budgets.spendOrStop("characters", text.length, span);
  if (text.includes(UNKNOWN)) cannotRead(context, span, "the script that it runs is computed");
  // The value of `$_` is never tracked, so it is unknown again when the script expands it.
  const source = text.replaceAll(UNKNOWN, "${_}");
  const isAsWritten = typeof outer.origin === "number" && span.end - span.start === raw.length;
  const offset = isAsWritten ? raw.indexOf(source) : -1;
  const origin = offset < 0 ? span : span.start + offset;
  return context.analysis.interpreters[dialect](state, { ...context, dialect, source, origin });
}
