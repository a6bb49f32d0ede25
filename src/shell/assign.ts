// Setting a variable, and what that can set off.
import { addFile, type Context, cannotRead, interpretScript } from "./context.js";
import { LIST } from "./lists.js";
import { isListed } from "./options.js";
import {
  lookUp,
  OPAQUE,
  type State,
  TAINT,
  UNKNOWN_VALUES,
  union,
  type Values,
  WIDE_GLOBS,
  withNote,
  withUnsureVariables,
  withValues,
} from "./state.js";
import type { Span, Word } from "./types.js";

const NAME_A_PROGRAM = `PAGER GIT_PAGER MANPAGER SYSTEMD_PAGER GH_PAGER EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR SUDO_EDITOR
  KUBE_EDITOR GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS SSH_ASKPASS SUDO_ASKPASS GIT_EXTERNAL_DIFF GIT_PROXY_COMMAND RSYNC_RSH
  BROWSER PROMPT_COMMAND`;

/** Values for those that switch the program off. */
export const RUNS_NOTHING = /^(|cat|true|false|:)$/;

/** Even a command that only reads writes to the file that one of these names. */
const NAME_AN_OUTPUT = /^(GIT_TRACE\w*|GIT_INDEX_FILE|SSLKEYLOGFILE)$/;

const CHANGE_WHAT_RUNS = new RegExp(
  `^(${[
    "PATH|PATHEXT|LD_\\w+|DYLD_\\w+|GCONV_PATH|BASH_ENV|ZDOTDIR|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|BASH_CMDS|BASH_ALIASES|EXECIGNORE",
    "NODE_OPTIONS|PYTHONSTARTUP|PYTHONHOME|PERL5OPT|PERL5LIB|RUBYOPT|RUBYLIB|JAVA_TOOL_OPTIONS|LESSOPEN|LESSCLOSE|TAR_OPTIONS",
    // These choose a config file, which may name programs.
    "HOME|XDG_CONFIG_HOME|GIT_EXEC_PATH|GIT_DIR|GIT_COMMON_DIR|GIT_WORK_TREE|GIT_CONFIG\\w*|RIPGREP_CONFIG_PATH",
  ].join("|")})$`,
);

/** Bash changes these by itself. */
const UNTRACKED =
  /^(_|REPLY|RANDOM|SRANDOM|SECONDS|LINENO|OPTARG|OPTIND|MAPFILE|PIPESTATUS|FUNCNAME|BASH\w*|EPOCH\w+)$/;

/** Bash runs the substitution in `a[$(…)]` whenever such text is used as a number or a name, quoted or not. */
export function reportCommandInSubscript(text: string, span: Span, context: Context): void {
  const subscript = text.search(/\w\[/);
  if (subscript >= 0 && /\$[({]|`/.test(text.slice(subscript)))
    cannotRead(context, span, "an array subscript in it may run a command");
}

export function assign(state: State, name: string, values: Values, span: Span, context: Context): State {
  let next = withValues(state, name + LIST, undefined);
  if (CHANGE_WHAT_RUNS.test(name)) next = withNote(next, TAINT, name);
  if (name === "GLOBIGNORE") next = withNote(next, WIDE_GLOBS);
  const mayBeInteger = state.variables.has(OPAQUE) || UNTRACKED.test(name) || name === "HISTCMD";
  for (const text of values) {
    if (mayBeInteger) reportCommandInSubscript(text, span, context);
    if (name === "PS4" && /\$\(|`|\0/.test(text)) cannotRead(context, span, "PS4 may run a command");
    if (isListed(name, NAME_A_PROGRAM) && !RUNS_NOTHING.test(text))
      interpretScript({ text, raw: "", span }, withUnsureVariables(state), context);
    if (NAME_AN_OUTPUT.test(name) && !/^(\d|true|false)$/.test(text))
      for (const directory of state.directories)
        addFile(context, { text, raw: text, span }, directory, "write", "redirect");
  }
  if (UNTRACKED.test(name)) return next;
  // Assigning to a read-only variable fails, and the script may go on.
  return withValues(next, name, state.variables.has(`%readonly ${name}`) ? union(lookUp(state, name), values) : values);
}

export function append(
  state: State,
  name: string,
  values: Values,
  concat = (a: string, b: string): string => a + b,
): Values {
  return lookUp(state, name)
    .flatMap((old) => values.map((value) => concat(old, value)))
    .reduce<Values>((all, value) => union(all, [value]), []);
}

/** Takes a word such as `name=value` or `name+=value`. */
export function assignWord(state: State, { text, span }: Word, context: Context): State {
  const [, name = "", subscript, plus, value = ""] = /^([^=[+]*)(\[.*?\])?(\+?)=(.*)$/s.exec(text) ?? [];
  return assign(state, name, subscript ? UNKNOWN_VALUES : plus ? append(state, name, [value]) : [value], span, context);
}
