// The shell's own commands, as far as their arguments go. What they do to the shell's state is in src/shell/.
import { each, type Family, type Started } from "../spec.js";
import { joinWords, type Word } from "../word.js";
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

export const BUILTINS: Family = {
  ...each([
    "echo", "true", "false", ":", "type", "exit", "return", "break", "continue", "shift",
    "export", "declare", "typeset", "local", "readonly", "unset", "set", "shopt", "let", "getopts",
    "unalias", "hash", "umask", "ulimit", "cd", "pushd", "popd", "test", "[",
  ], { operands: ["text"] }),
  pwd: { effect: "read", operands: ["text"], flags: ["-L", "-P"] },
  printf: { operands: ["text"], values: ["-v"] },
  wait: { operands: ["text"], values: ["-p"] },
  read: { operands: ["text"], values: ["-a", "-d", "-i", "-n", "-N", "-p", "-t", "-u"] },
  "mapfile readarray": { operands: ["text"], values: ["-d", "-n", "-O", "-s", "-u", "-C", "-c"] },
  "source .": {
    optionsFirst: true,
    first: "read",
    approval: "exact",
    starts: ({ operands }) =>
      STREAM.test(operands[0]?.text ?? "") ? { role: "command", doubt: "it reads its commands from a pipe" } : undefined,
  },
  eval: {
    approval: "exact",
    starts: ({ words }) =>
      argumentsOf(words).length > 0 ? { role: "wrapper", runs: "here", scripts: [joinWords(argumentsOf(words))] } : undefined,
  },
  trap: { starts: ({ words }) => trap(words) },
  alias: { operands: ["text"], starts: ({ words }) => alias(words) },
  jobs: { runs: "here", flags: ["-l", "-n", "-p", "-r", "-s"], options: { "-x": { changes: { operands: ["command"] } } } },
  command: {
    role: "wrapper",
    runs: "here",
    operands: ["command"],
    flags: ["-p"],
    options: each(["-v", "-V"], { changes: { operands: ["guess"] } }),
  },
  builtin: { role: "wrapper", runs: "here", operands: ["command"] },
  exec: { role: "wrapper", operands: ["command"], flags: ["-c", "-l"], values: ["-a"] },
};
