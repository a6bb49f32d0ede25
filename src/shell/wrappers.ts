// Programs that start other commands, and how to find those commands among their words.
import { UNKNOWN } from "../paths/syntax.js";
import { type Dialect, spanOver } from "./frame.js";
import { type Argument, type Arity, isListed, parseArguments } from "./options.js";
import type { ShellCommand, Word } from "./types.js";
import { PIPE } from "./words.js";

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
  files?: Word[];
  /** Why something else may run as well. */
  doubt?: string;
};

type Unwrap = (words: readonly Word[], input: Input) => Unwrapped | undefined;

/** A wrapper of the usual shape: options, perhaps some operands, then a command. */
type Prefix = {
  flags?: string;
  values?: string;
  attached?: string;
  /** Options with which it runs nothing. */
  idle?: string;
  /** Options whose value is the directory to run in, a file, or a script to run. */
  directory?: string;
  file?: string;
  script?: string;
  /** An operand comes before the command. */
  operand?: "text" | "file";
  assigns?: boolean;
  /** The command's words are joined and given to a shell. */
  joins?: boolean;
  role?: ShellCommand["role"];
  runs?: "here";
};

const DIGITS = "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9";

const XARGS: Prefix = {
  flags: "-0 --null -r --no-run-if-empty -t --verbose -p --interactive -x --exit -o --open-tty",
  values: "-n --max-args -P --max-procs -I -J -L -s --max-chars -d --delimiter -E",
  attached: "-i --replace -l --max-lines -e --eof",
  file: "-a --arg-file",
};

const PREFIXES: Record<string, Prefix> = {
  time: {
    flags: "-p -v -q -l -a --portability --verbose --quiet --append",
    values: "-f --format",
    file: "-o --output",
  },
  timeout: {
    flags: "-v -f -p --verbose --foreground --preserve-status",
    values: "-k -s --kill-after --signal",
    operand: "text",
  },
  nice: { flags: DIGITS, values: "-n --adjustment" },
  nohup: {},
  stdbuf: { values: "-i -o -e --input --output --error" },
  setsid: { flags: "-c -f -w --ctty --fork --wait" },
  env: {
    flags: "- -i -0 -v --ignore-environment --null --debug",
    values: "-u --unset",
    directory: "-C --chdir",
    script: "-S --split-string",
    assigns: true,
  },
  command: { flags: "-p", idle: "-v -V", runs: "here" },
  builtin: { runs: "here" },
  exec: { flags: "-c -l", values: "-a" },
  watch: {
    flags: "-b -c -e -g -p -t -w -x --color --no-title --exec",
    values: "-n --interval",
    attached: "-d --differences",
    joins: true,
  },
  flock: {
    flags: "-s -x -e -u -n -o -F --shared --exclusive --unlock --nonblock --close --no-fork --verbose",
    values: "-w -E --wait --timeout",
    script: "-c --command",
    operand: "file",
  },
  sudo: {
    role: "privileged",
    flags: "-A -b -E -H -k -n -P -S --non-interactive --set-home --stdin --background",
    values: "-u -g -p -C -T --user --group --prompt",
    attached: "--preserve-env",
    idle: "-l -v -V -K --list",
    directory: "-D --chdir",
    assigns: true,
  },
  doas: { role: "privileged", flags: "-n", values: "-u" },
  // These do something of their own, so they need a rule as well as the command that they start.
  busybox: { role: "command" },
  winpty: { role: "command" },
  caffeinate: { role: "command", flags: "-d -i -m -s -u", values: "-t -w" },
  ionice: { role: "command", flags: "-t", values: "-c -n --class --classdata", idle: "-p" },
  taskset: { role: "command", flags: "-c -a --cpu-list", idle: "-p", operand: "text" },
  strace: { role: "command", flags: "-f -c -t -T -y -q -v", values: "-e -s -p", file: "-o" },
};

function joined(words: readonly Word[]): Word {
  const [first] = words as [Word];
  if (words.length === 1) return first;
  const text = words.map((word) => word.text).join(" ");
  return { text, raw: words.map((word) => word.raw).join(" "), span: spanOver(words, first.span) };
}

function readPrefix(prefix: Prefix, words: readonly Word[]): (Unwrapped & { options: Argument[] }) | undefined {
  const arityOf = (option: string): Arity | undefined => {
    if ([prefix.values, prefix.directory, prefix.file, prefix.script].some((list) => isListed(option, list)))
      return "value";
    if (isListed(option, prefix.attached)) return "attached";
    return isListed(option, prefix.flags) || isListed(option, prefix.idle) ? "flag" : undefined;
  };
  let parsed = parseArguments(words, 1, arityOf, true);
  const operand = prefix.operand && parsed.at(-1)?.option === undefined ? parsed.pop() : undefined;
  if (operand) parsed = parsed.concat(parseArguments(words, operand.next, arityOf, true));
  const options = parsed.filter(({ option }) => option !== undefined);
  const valuesOf = (list: string | undefined): Word[] =>
    options.flatMap(({ option, value }) => (value && isListed(option, list) ? [value] : []));

  const start = parsed[options.length]?.index ?? words.length;
  let end = start;
  while (prefix.assigns && /^[^=\0]+=/.test(words[end]?.text ?? "")) end++;
  const rest = words.slice(end);
  const script = [...valuesOf(prefix.script), ...(prefix.joins || valuesOf(prefix.script).length > 0 ? rest : [])];
  const role = prefix.role ?? "wrapper";
  const isIdle = options.some(({ option }) => isListed(option, prefix.idle)) || script.length + rest.length === 0;
  const strange = options.find(({ option }) => !arityOf(option ?? "") && !isListed(option, "--help --version"));
  if (isIdle && !strange) return role === "privileged" ? { role, options } : undefined;
  const isComputed = words.slice(1, start).some((word) => word.loose);
  return {
    role,
    options,
    runs: prefix.runs,
    commands: script.length > 0 || rest.length === 0 ? [] : [rest],
    scripts: script.length > 0 ? [joined(script)] : [],
    assignments: words.slice(start, end),
    directory: valuesOf(prefix.directory).at(-1),
    files: [...valuesOf(prefix.file), ...(prefix.operand === "file" && operand?.value ? [operand.value] : [])],
    doubt: strange ? `the option ${strange.option} is not known` : isComputed ? "its options are computed" : undefined,
  };
}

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
  (starters: string, placeholder: RegExp): Unwrap =>
  (words) => {
    const own: Word[] = [];
    const commands: Word[][] = [];
    let command: Word[] | undefined;
    for (const word of words) {
      const ends = word.text === ";" || (word.text === "+" && command?.at(-1)?.text === "{}");
      // `fd` also takes `-Hx rm` and `--exec=rm`.
      const [, cluster, attached] =
        /^(?:-[HIsiuLp1a0gF]*(?=[xX])([xX])|--exec(?:-batch)?=)(.*)$/s.exec(word.text) ?? [];
      const isFdForm = attached !== undefined && isListed(`-${cluster ?? "x"}`, starters);
      if (command && ends) command = undefined;
      else if (command) command.push(word);
      else if (isFdForm || isListed(word.text, starters)) {
        command = isFdForm && attached ? [{ ...word, text: attached, raw: attached }] : [];
        commands.push(command);
      } else if (!isListed(word.text, "( ) ! ,")) own.push(word);
    }
    return { role: "command", own, commands: commands.map((inner) => filled(inner, placeholder)) };
  };

const SHELL_FLAGS = "-c -s -l -e -u -x -v -n -f --login --noprofile --norc --posix --version --help";

const shell: Unwrap = (words, input) => {
  const dashed = words.map((word) =>
    /^\+[a-z]+$/i.test(word.text) ? { ...word, text: `-${word.text.slice(1)}` } : word,
  );
  // Unlike getopt, a shell takes the name for `-o` from the next word even inside a cluster, as in `-oc pipefail`.
  const spread = dashed.map((word) =>
    /^-[a-z]*o[a-z]+$/.test(word.text) ? { ...word, text: `${word.text.replace("o", "")}o` } : word,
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
  const isStream = operand !== undefined && /^\/(dev\/(stdin|fd\/)|proc\/)/.test(operand.text);
  if (operand && operand.text !== "-" && !isStream && !has("-s")) return undefined;
  const scripts = isStream ? undefined : input();
  if (scripts === "file") return undefined;
  return scripts
    ? { role: "wrapper", scripts, doubt }
    : { role: "command", doubt: "the shell reads its commands from a pipe" };
};

const withoutDashes = (words: readonly Word[]): Word[] => words.slice(words[1]?.text === "--" ? 2 : 1);

/** For `su -c`, `pwsh -Command` and `cmd /c`. */
const afterOption =
  (option: RegExp, unwrapped: Unwrapped, hidden?: RegExp): Unwrap =>
  (words) => {
    const at = words.findIndex(({ text }) => option.test(text));
    const script = at < 0 ? [] : words.slice(at + 1, unwrapped.dialect ? undefined : at + 2);
    if (script.length > 0) return { ...unwrapped, scripts: [joined(script)] };
    return words.some(({ text }) => hidden?.test(text))
      ? { role: "command", doubt: "its script is encoded" }
      : undefined;
  };

const source: Unwrap = (words) =>
  withoutDashes(words)[0]?.text === PIPE ? { role: "command", doubt: "it reads its commands from a pipe" } : undefined;

const SPECIAL: Record<string, Unwrap> = {
  xargs,
  find: searcher("-exec -execdir -ok -okdir", /\{\}/g),
  "fd fdfind": searcher("-x -X --exec --exec-batch", /\{(\/|\/\/|\.|\/\.)?\}/g),
  "bash sh dash zsh ksh ash": shell,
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
  su: afterOption(/^(-l?c|--command)$/, { role: "privileged" }),
  "pwsh powershell": afterOption(/^-c(om\w*)?$/i, { role: "command", dialect: "powershell" }, /^-e(c|n\w*)?$/i),
  cmd: afterOption(/^\/\/?[ck]$/i, { role: "command", dialect: "powershell" }),
};

export const WRAPPERS: ReadonlyMap<string, Unwrap> = new Map([
  ...Object.entries(PREFIXES).map(([name, prefix]): [string, Unwrap] => [name, (words) => readPrefix(prefix, words)]),
  ...Object.entries(SPECIAL).flatMap(([names, unwrap]) =>
    names.split(" ").map((name): [string, Unwrap] => [name, unwrap]),
  ),
]);
