// The shell's own commands, as far as their arguments go. What they do to the shell's state is in src/shell/.
import { UNKNOWN } from "../../basics/unknown.js";
import { echoed, formatted } from "../languages/printing.js";
import { type Command, each, type Family, type Option, type Started } from "../spec.js";
import { wordsWalk } from "../walks/words.js";
import { joinWords, type Word } from "../word.js";
import { ONLY_READS } from "./common.js";
import { printsVariables } from "./coreutils/printing.js";
import { STREAM } from "./shells.js";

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
  flags: ["-p", "-f", "-F"],
  refine: (given) => (!given.has("-f", "-F") && (given.has("-p") || given.operands.length === 0)
    ? printsVariables(given) : undefined),
  examples: { secret: [name, `${name} -p`] },
});

export const BUILTINS: Family = {
  ...Object.fromEntries([
    "true", "false", ":", "type ls", "exit 0", "return", "break", "continue", "shift", "unset A",
      "let 1+1",
    "shopt -s nullglob", "getopts ab name", "unalias -a", "umask", "ulimit -n", "cd src", "pushd src", "popd",
      "dirs -v", "pwd -P",
    "test -f a.txt", "[ -d src ]", "help cd", "times", "caller",
  ].map((example) => [example.replace(/ .*/, ""), plain(example)])),
  ...Object.fromEntries(["export", "declare", "typeset", "local", "readonly"].map((name) => [name, declaration(name)])),
  set: {
    effect: "secret", operands: ["text"], optionsFirst: true,
    // `-k` is left out: it turns a later command's `NAME=value` arguments into its environment.
    options: {
      ...each([..."abefhmnptuvxBCEHPT"].map((letter) => `-${letter}`), ONLY_READS),
      "-o": { ...ONLY_READS, value: (name) => (name === "keyword" ? { effect: "unknown" } : undefined),
        takesNext: /^[^-+]/ },
      "+": { ...ONLY_READS, value: "text", attached: true },
    },
    refine: ({ operands }) => (operands.length > 0 ? { instead: "read" } : undefined),
    examples: { read: ["set -euo pipefail", "set +x", "set -o", "set -- a b"], secret: ["set"] },
  },
  hash: { effect: "read", operands: ["text"], flags: ["-r", "-l", "-t", "-d"], examples: { read: ["hash -r"] } },
  history: {
    effect: "read", operands: ["text"],
    options: each<Option>(["-c", "-d", "-a", "-w"], { effect: "write", changes: { operands: ["poke"] } }),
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
  echo: plain("echo hello", { walks: wordsWalk, onlyPrints: true, prints: echoed, optionsFirst: true }),
  printf: plain("printf '%s' a", { walks: wordsWalk, onlyPrints: true, prints: formatted, optionsFirst: true, values: ["-v"] }),
  wait: plain("wait", { values: ["-p"] }),
  read: plain("read -r -t 0 line", { values: ["-a", "-d", "-i", "-n", "-N", "-p", "-t", "-u"] }),
  "mapfile readarray": plain("mapfile -t lines", {
    values: ["-d", "-n", "-O", "-s", "-u", "-c"], options: { "-C": { value: "text", effect: "run" } },
  }),
  "source .": {
    effect: "run",
    examples: { run: ["source a.txt"] },
    optionsFirst: true,
    first: "read",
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
    starts: ({ words }) => alias(words),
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
