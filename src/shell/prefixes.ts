// The wrappers that stand in front of their command, such as `timeout 5`. Adding one is adding a row.

import { type Argument, type Arity, isListed, parseArguments } from "./options.js";
import { spanOver } from "./spans.js";
import type { ShellCommand, Word } from "./types.js";
import type { Unwrapped } from "./wrappers.js";

/** A wrapper of the usual shape: options, perhaps some operands, then a command. */
type Prefix = {
  flags?: string;
  values?: string;
  attached?: string;
  /** Options with which it runs nothing. */
  idle?: string;
  /** Options whose value is the directory to run in, a file read or written, or a script to run. */
  directory?: string;
  read?: string;
  write?: string;
  script?: string;
  /** An operand comes before the command. */
  operand?: "text" | "write";
  assigns?: boolean;
  /** The command's words are joined and given to a shell. */
  joins?: boolean;
  role?: ShellCommand["role"];
  runs?: "here";
};

const DIGITS = "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9";

export const XARGS: Prefix = {
  flags: "-0 --null -r --no-run-if-empty -t --verbose -p --interactive -x --exit -o --open-tty",
  values: "-n --max-args -P --max-procs -I -J -L -s --max-chars -d --delimiter -E",
  attached: "-i --replace -l --max-lines -e --eof",
  read: "-a --arg-file",
};

export const PREFIXES: Record<string, Prefix> = {
  time: {
    flags: "-p -v -q -l -a --portability --verbose --quiet --append",
    values: "-f --format",
    write: "-o --output",
  },
  "timeout gtimeout": {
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
    operand: "write",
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
  "pkexec run0": { role: "privileged", values: "-u --user" },
  // These do something of their own, so they need a rule as well as the command that they start.
  busybox: { role: "command" },
  "winpty unbuffer chronic fakeroot": { role: "command" },
  chroot: { role: "command", values: "--userspec --groups", operand: "text" },
  caffeinate: { role: "command", flags: "-d -i -m -s -u", values: "-t -w" },
  ionice: { role: "command", flags: "-t", values: "-c -n --class --classdata", idle: "-p" },
  taskset: { role: "command", flags: "-c -a --cpu-list", idle: "-p", operand: "text" },
  chrt: { role: "command", flags: "-b -f -i -o -r -v", idle: "-p -m", operand: "text" },
  unshare: {
    role: "command",
    flags: "-c -f -i -m -n -p -r -u -U --fork --map-root-user --mount-proc --net --pid --user",
  },
  nsenter: { role: "command", flags: "-a -i -m -n -p -u -U --all", values: "-t --target" },
  "xvfb-run": { role: "command", flags: "-a --auto-servernum", values: "-n -s --server-num --server-args" },
  wsl: {
    role: "command",
    flags: "-e --exec",
    values: "-d -u --distribution --user",
    idle: "-l -v --list --verbose --status --shutdown",
  },
  "strace ltrace": { role: "command", flags: "-f -c -t -T -y -q -v", values: "-e -s -p", write: "-o" },
};

export function joined(words: readonly Word[]): Word {
  const [first] = words as [Word];
  if (words.length === 1) return first;
  const text = words.map((word) => word.text).join(" ");
  return { text, raw: words.map((word) => word.raw).join(" "), span: spanOver(words, first.span) };
}

export function readPrefix(prefix: Prefix, words: readonly Word[]): (Unwrapped & { options: Argument[] }) | undefined {
  const arityOf = (option: string): Arity | undefined => {
    if (
      [prefix.values, prefix.directory, prefix.read, prefix.write, prefix.script].some((list) => isListed(option, list))
    )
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
    reads: valuesOf(prefix.read),
    writes: [...valuesOf(prefix.write), ...(prefix.operand === "write" && operand?.value ? [operand.value] : [])],
    doubt: strange ? `the option ${strange.option} is not known` : isComputed ? "its options are computed" : undefined,
  };
}
