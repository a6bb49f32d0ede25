// The shell's own commands, as far as their arguments go. What they do to the shell's state is in src/shell/.

import { UNKNOWN } from "../../basics/unknown.js";
import { pwdOutput } from "../languages/outputs.js";
import { echoed, formatted } from "../languages/printing.js";
import { type Command, each, type Family, type Option, type Started } from "../spec.js";
import { wordsWalk } from "../walks/words.js";
import { joinWords, type Word } from "../word.js";
import { ONLY_READS } from "./common.js";
import { printsVariables } from "./coreutils/printing.js";
import { byName, letters } from "./lists.js";
import { STREAM, traces } from "./shells.js";

const argumentsOf = (words: readonly Word[]): Word[] => words.slice(words[1]?.text === "--" ? 2 : 1);

function trap(words: readonly Word[]): Started | undefined {
  const [script, signal] = argumentsOf(words);
  const setsOne = script && signal && !/^(-[lpP]*|\d*)$/.test(script.text);
  return setsOne ? { role: "wrapper", runs: "later", scripts: [script] } : undefined;
}

/** An alias is checked where it is defined, as its text followed by unknown arguments. */
function alias(words: readonly Word[]): Started {
  const definitions = words.filter(({ text }) => text.includes("="));
  const scripts = definitions.map((word) => ({ ...word, text: `${word.text.slice(word.text.indexOf("=") + 1)} $_` }));
  return { role: "command", scripts };
}

/** After `-v`, no word can make `command` run anything, so a computed one is marked as an operand. */
function endOptionsAfterQuery(words: readonly Word[]): readonly Word[] {
  const [, option, name] = words;
  if (!option || !/^-p?[vV]$/.test(option.text) || !name?.text.includes(UNKNOWN)) return words;
  return [...words.slice(0, 2), { ...option, text: "--", raw: "--" }, ...words.slice(2)];
}

/** It prints something, or changes only the shell's own state. */
const plain = (example: string, row: Command = {}): Command => ({
  effect: "read", operands: ["text"], otherOptions: "harmless",
  ...row,
  examples: { read: [example], ...row.examples },
});

/** With no operand it lists the variables with their values, and `-p` shows those that are named. */
const declaration = (name: string): Command => plain(`${name} A=1`, {
  flags: letters("aAfFgiIlnprtux"),
  refine: (given) => (!given.has("-f", "-F") && (given.has("-p") || given.operands.length === 0)
    ? printsVariables(given) : undefined),
  examples: { secret: [name, `${name} -p`] },
});

/** Rows by the first word of their example. */
const named = (example: string, row: Command): Family => ({ [example.replace(/ .*/, "")]: plain(example, row) });

/** These take no options: a word with a dash is an operator, a number or text. */
const WITHOUT_OPTIONS = [
  "true --a", "false", ": -a", "exit 0", "return", "break", "continue", "shift", "let -1+2", "getopts ab name -a",
  "test -f a.txt", "[ -d src -a 1 -gt 0 ]", "times", "caller",
];

/** An example of each, and the letters of its flags. */
const WITH_FLAGS = {
  "type -a ls": "afptPw", "unset -v A": "fnv", "shopt -s nullglob": "opqsu", "unalias -a": "a", "umask -S": "pS",
  "ulimit -Sn": "abcdefiklmnpqrstuvxHPRST", "cd -P src": "eLP@", "help -d cd": "dms",
};

/** `-1` counts from the bottom of the stack of directories. */
const stack = (example: string, flags: string): Family => named(example, { flags: [...letters(flags), "-NUM"] });

const PRINTER: Command = { walks: wordsWalk, onlyPrints: true, optionsFirst: true, dashedOperands: true };

export const BUILTINS: Family = {
  ...Object.assign({}, ...WITHOUT_OPTIONS.map((example) => named(example, { dashedOperands: true }))),
  ...Object.assign({}, ...Object.entries(WITH_FLAGS).map(([line, flags]) => named(line, { flags: letters(flags) }))),
  ...stack("pushd src", "n"), ...stack("popd", "n"), ...stack("dirs -v", "clpv"),
  ...byName(["export", "declare", "typeset", "local", "readonly"], declaration),
  pwd: plain("pwd -P", { flags: letters("LPW"), output: pwdOutput, spellsAPath: () => true }),
  set: {
    effect: "secret", operands: ["text"], optionsFirst: true,
    // `-k` is left out: it turns a later command's `NAME=value` arguments into its environment.
    options: {
      ...each([..."abefhmnptuvxBCEHPT"].map((letter) => `-${letter}`), ONLY_READS),
      "-o": { ...ONLY_READS, value: (name) => (name === "keyword" ? { effect: "unknown" } : undefined),
        takesNext: /^[^-+]/ },
      "+": { ...ONLY_READS, value: "text", attached: true },
    },
    refine: (given) => ({ instead: given.operands.length > 0 ? "read" : undefined, traces: traces(given) }),
    examples: { read: ["set -euo pipefail", "set +x", "set -o", "set -- a b"], secret: ["set"] },
  },
  hash: { effect: "read", operands: ["text"], flags: ["-r", "-l", "-t", "-d"], examples: { read: ["hash -r"] } },
  history: {
    effect: "read", operands: ["text"],
    options: each<Option>(["-c", "-d", "-a", "-w"], { effect: "write", changes: { operands: ["maybe-write"] } }),
    examples: { read: ["history 10"], write: ["history -c"] },
  },
  // `-C`, `-F` and `-W` run or expand their values.
  compgen: {
    effect: "read", operands: ["text"], flags: [..."abcdefgjksuv"].map((letter) => `-${letter}`), values: ["-A"],
    examples: { read: ["compgen -c git"], unknown: ["compgen -C ./x a"] },
  },
  // Without `-l` it runs earlier commands again.
  fc: {
    effect: "run", operands: ["text"], flags: ["-n", "-r", "-NUM"],
    options: { "-l": ONLY_READS, "-s": { effect: "run" }, "-e": { value: "script" } },
    examples: { read: ["fc -l -5"], run: ["fc -s"] },
  },
  enable: {
    effect: "read", operands: [() => ({ effect: "unknown" })], flags: ["-a", "-n", "-p", "-s"],
    examples: { read: ["enable -a"], unknown: ["enable -n cd"] },
  },
  bind: {
    effect: "read", operands: [() => ({ effect: "unknown" })], flags: [..."lpPsSvVX"].map((letter) => `-${letter}`),
    values: ["-q", "-m"], examples: { read: ["bind -l"] },
  },
  complete: { operands: ["text"], options: { "-p": ONLY_READS }, examples: { read: ["complete -p"] } },
  echo: plain("echo -n --- a -x", { ...PRINTER, prints: echoed, flags: letters("neE") }),
  printf: plain("printf '%s' -a", { ...PRINTER, prints: formatted, values: ["-v"] }),
  wait: plain("wait", { flags: letters("fn"), values: ["-p"] }),
  read: plain("read -r -t 0 line", { flags: letters("eErs"), values: letters("adinNptu") }),
  "mapfile readarray": plain("mapfile -t lines", {
    flags: ["-t"], values: letters("dnOsuc"), options: { "-C": { value: "text", effect: "run" } },
  }),
  "source .": {
    effect: "run",
    examples: { run: ["source a.txt"] },
    optionsFirst: true,
    first: "load",
    // The project's virtual environment, whose tools are trusted by their paths too.
    builds: ({ operands: [file = ""] }) => /(^|\/)(\.?venv[\w.-]*|env)\/(bin|Scripts)\/activate$/.test(file),
    approval: "exact",
    starts: ({ operands }) =>
      STREAM.test(operands[0]?.text ?? "") ? { role: "command",
        doubt: "it reads its commands from a pipe" } : undefined,
  },
  eval: {
    examples: { read: ["eval ls"] },
    approval: "exact",
    starts: ({ words }) =>
      argumentsOf(words).length > 0 ? { role: "wrapper", runs: "here",
        scripts: [joinWords(argumentsOf(words))] } : undefined,
  },
  trap: plain("trap -p", { otherOptions: undefined, flags: ["-l", "-p", "-P"], starts: ({ words }) => trap(words) }),
  alias: plain("alias -p", {
    flags: ["-p"], starts: ({ words }) => alias(words),
    refine: ({ operands }) => (operands.some((text) => text.includes("=")) ? { instead: "unknown" } : undefined),
  }),
  jobs: {
    effect: "read", runs: "here", flags: ["-l", "-n", "-p", "-r", "-s"],
      options: { "-x": { changes: { operands: ["command"] } } },
    examples: { read: ["jobs -l"] },
  },
  command: {
    effect: "read",
    role: "wrapper",
    runs: "here",
    operands: ["command"],
    prepare: endOptionsAfterQuery,
    flags: ["-p"],
    options: each(["-v", "-V"], { changes: { operands: ["text"] } }),
    examples: { read: ["command -v rm", "command -V -p ls"], write: ["command rm a.txt"] },
  },
  builtin: { role: "wrapper", runs: "here", operands: ["command"], examples: { read: ["builtin echo a"] } },
  exec: { effect: "read", role: "wrapper", operands: ["command"], flags: ["-c", "-l"], values: ["-a"],
    examples: { write: ["exec rm a.txt"] } },
};
