// Programs that start other commands, and how to find those commands among their words.
import { UNKNOWN } from "../basics/unknown.js";
import { byName, isListed, parseArguments } from "./options.js";
import { joined, PREFIXES, readPrefix, XARGS } from "./prefixes.js";
import { programRow, SHELLS } from "./programs.js";
import type { Dialect, ShellCommand, Word } from "./types.js";

/** The readings of a heredoc or here-string, `file` for a redirect from one, and undefined for a pipe or the like. */
export type Input = () => Word[] | "file" | undefined;

export type Unwrapped = {
  role: ShellCommand["role"];
  commands?: Word[][];
  scripts?: Word[];
  dialect?: Dialect;
  /** The script's `$0`, `$1` and so on. */
  parameters?: Word[];
  assignments?: Word[];
  directory?: Word;
  /** Where the inner command runs: in this shell, in it at some later time, or in a new process. */
  runs?: "here" | "later";
  /** The words that are the wrapper's own, where it has files of its own. */
  own?: Word[];
  reads?: Word[];
  writes?: Word[];
  /** Why something else may run as well. */
  doubt?: string;
};

type Unwrap = (words: readonly Word[], input: Input) => Unwrapped | undefined;

/** Marks where another program fills in an argument. With nowhere marked, it appends them. */
function filled(words: readonly Word[], placeholder: string | RegExp | undefined): Word[] {
  const fill = (text: string): string => (placeholder ? text.replaceAll(placeholder, UNKNOWN) : text);
  if (words.some(({ text }) => fill(text) !== text)) return words.map((word) => ({ ...word, text: fill(word.text) }));
  const last = words.at(-1);
  return last ? [...words, { text: UNKNOWN, raw: "{}", span: last.span }] : [];
}

const xargs: Unwrap = (words) => {
  const unwrapped = readPrefix(XARGS, words);
  const replace = unwrapped?.options.findLast(({ option }) => isListed(option, "-I -J -i --replace"));
  const placeholder = replace && (replace.value?.text ?? "{}");
  return unwrapped && { ...unwrapped, commands: unwrapped.commands?.map((command) => filled(command, placeholder)) };
};

/** For `find` and `fd`, whose commands stand among their own arguments. */
const searcher =
  (program: string, starters: string, placeholder: RegExp): Unwrap =>
  (words) => {
    const own: Word[] = [];
    const commands: Word[][] = [];
    let command: Word[] | undefined;
    let isValue = false;
    for (const word of words) {
      const ends = word.text === ";" || (word.text === "+" && command?.at(-1)?.text === "{}");
      // `fd` also takes `-Hx rm` and `--exec=rm`.
      const [, cluster, attached] = /^(?:-[^-xXcCdeEjoSt]*([xX])|--exec(?:-batch)?=)(.*)$/s.exec(word.text) ?? [];
      const isFdForm = attached !== undefined && isListed(`-${cluster ?? "x"}`, starters);
      if (command && ends) command = undefined;
      else if (command) command.push(word);
      else if (!isValue && (isFdForm || isListed(word.text, starters))) {
        command = isFdForm && attached ? [{ ...word, text: attached, raw: attached }] : [];
        commands.push(command);
      } else if (isValue || !isListed(word.text, "( ) ! ,")) {
        own.push(word);
        isValue = !isValue && isListed(word.text, programRow(program).text);
      }
    }
    return { role: "command", own, commands: commands.map((inner) => filled(inner, placeholder)) };
  };

const STREAM = /^\/(dev\/(stdin|fd\/)|proc\/)/;

const SHELL_FLAGS = "-c -s -l -e -u -x -v -n -f --login --noprofile --norc --posix --version --help";

const shell: Unwrap = (words, input) => {
  const dashed = words.map((word) =>
    /^\+[a-z]+$/i.test(word.text) ? { ...word, text: `-${word.text.slice(1)}` } : word,
  );
  // Unlike getopt, a shell takes the name for `-o` from the next word even inside a cluster, as in `-oc pipefail`.
  const spread = dashed.map((word) =>
    /^-[a-np-z]*o[a-z]+$/.test(word.text) ? { ...word, text: `${word.text.replace("o", "")}o` } : word,
  );
  const parsed = parseArguments(
    spread,
    1,
    (option) => (isListed(option, "-o -O --rcfile --init-file") ? "value" : undefined),
    true,
  );
  const has = (list: string): boolean => parsed.some(({ option }) => isListed(option, list));
  const strange = parsed.find(
    ({ option }) => option !== undefined && option !== "-o" && !isListed(option, SHELL_FLAGS),
  );
  const doubt = strange && `the option ${strange.option} is not known`;
  const [operand, ...parameters] = words.slice(
    parsed.find(({ option }) => option === undefined)?.index ?? words.length,
  );
  if (has("-c"))
    return {
      role: "wrapper",
      scripts: operand ? [operand] : [],
      parameters,
      doubt: operand ? doubt : "its script is missing",
    };
  if (has("--version --help")) return undefined;
  if (operand?.loose) return { role: "command", own: [...words], doubt: "its options are computed" };
  const isStream = operand !== undefined && STREAM.test(operand.text);
  if (operand && operand.text !== "-" && !isStream && !has("-s")) return undefined;
  const scripts = isStream ? undefined : input();
  if (scripts === "file") return undefined;
  return scripts
    ? { role: "wrapper", scripts, doubt }
    : { role: "command", doubt: "the shell reads its commands from a pipe" };
};

const withoutDashes = (words: readonly Word[]): Word[] => words.slice(words[1]?.text === "--" ? 2 : 1);

/** For a program that takes a script as the value of `-c`. */
const dashC =
  (role: Unwrapped["role"]): Unwrap =>
  (words) => {
    const options = "-c --command --session-command";
    const parsed = parseArguments(words, 1, (option) => (isListed(option, options) ? "value" : undefined));
    const scripts = parsed.flatMap(({ option, value }) => (value && isListed(option, options) ? [value] : []));
    return scripts.length > 0 ? { role, scripts } : undefined;
  };

/** The words from `start` on are a script. */
function scriptFrom(words: readonly Word[], start: number, dialect?: Dialect): Unwrapped | undefined {
  if (start <= 0 || start >= words.length) return undefined;
  return { role: "command", dialect, scripts: [joined(words.slice(start))] };
}

const afterMatch = (words: readonly Word[], pattern: RegExp): number =>
  words.findIndex(({ text }) => pattern.test(text)) + 1;

const powerShell: Unwrap = (words) => {
  // Windows PowerShell also takes its first operand for a command.
  const isOperand = ({ text }: Word, at: number): boolean =>
    at > 0 && text[0] !== "-" && !/^-(e[xp]|w|v|[io])/i.test(words[at - 1]?.text ?? "");
  const start = afterMatch(words, /^-c(om\w*)?$/i) || words.findIndex(isOperand);
  const options = start < 0 ? words : words.slice(0, start);
  if (afterMatch(options, /^-e(c|n\w*)?$/i)) return { role: "command", doubt: "its script is encoded" };
  const isFile =
    afterMatch(options, /^-f(i\w*)?$/i) || (!afterMatch(options, /^-c/i) && /\.ps1$/i.test(words[start]?.text ?? ""));
  return isFile ? undefined : scriptFrom(words, start, "powershell");
};

const git: Unwrap = (words) => {
  if (afterMatch(words, /^--config-env\b/))
    return { role: "command", own: [...words], doubt: "a setting that it gives to git is computed" };
  const subcommand = afterMatch(words, /^(submodule|bisect)$/);
  const verb = subcommand && words.findIndex(({ text }, at) => at >= subcommand && text[0] !== "-");
  if (verb <= 0 || !isListed(words[verb]?.text, "foreach run")) return undefined;
  const start = words.findIndex(({ text }, at) => at > verb && text[0] !== "-");
  const unwrapped = scriptFrom(words, start);
  return unwrapped && { ...unwrapped, own: words.slice(0, start) };
};

const source: Unwrap = (words) =>
  STREAM.test(withoutDashes(words)[0]?.text ?? "")
    ? { role: "command", doubt: "it reads its commands from a pipe" }
    : undefined;

const SPECIAL: Record<string, Unwrap> = {
  xargs,
  find: searcher("find", "-exec -execdir -ok -okdir", /\{\}/g),
  "fd fdfind": searcher("fd", "-x -X --exec --exec-batch", /\{(\/|\/\/|\.|\/\.)?\}/g),
  [SHELLS]: shell,
  "source .": source,
  eval: (words) =>
    withoutDashes(words).length > 0
      ? { role: "wrapper", runs: "here", scripts: [joined(withoutDashes(words))] }
      : undefined,
  trap: (words) => {
    const [script, signal] = withoutDashes(words);
    return script && signal && !/^(-[lpP]*|\d*)$/.test(script.text)
      ? { role: "wrapper", runs: "later", scripts: [script] }
      : undefined;
  },
  jobs: (words) => {
    const start = afterMatch(words, /^-\w*x/);
    return start > 0 ? { role: "command", runs: "here", commands: [withoutDashes(words.slice(start - 1))] } : undefined;
  },
  alias: (words) => {
    const definitions = words.filter(({ text }) => text.includes("="));
    const scripts = definitions.map((word) => ({ ...word, text: `${word.text.slice(word.text.indexOf("=") + 1)} $_` }));
    return { role: "command", scripts };
  },
  "parallel rust-parallel rush": (words) => {
    const start = words.findIndex(({ text }, index) => index > 0 && !/^(-|\d+$)/.test(text));
    const end = words.findIndex(({ text }) => text.startsWith(":::"));
    const command = start < 0 ? [] : words.slice(start, end < 0 ? undefined : end);
    return {
      role: "command",
      scripts: command.length > 0 ? [joined(command)] : [],
      doubt: "it builds its commands at run time",
    };
  },
  git,
  su: dashC("privileged"),
  "script fish csh tcsh mksh": dashC("command"),
  "pwsh powershell": powerShell,
  cmd: (words) => scriptFrom(words, afterMatch(words, /^\/\/?[ck]$/i), "powershell"),
};

export const WRAPPERS: ReadonlyMap<string, Unwrap> = new Map([
  ...[...byName(PREFIXES)].map(([name, prefix]): [string, Unwrap] => [name, (words) => readPrefix(prefix, words)]),
  ...byName(SPECIAL),
]);

/** The programs that run a command as another user. */
export const PRIVILEGED: readonly string[] = [
  "su",
  ...[...byName(PREFIXES)].flatMap(([name, { role }]) => (role === "privileged" ? [name] : [])),
];
