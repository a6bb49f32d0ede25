// Programs that take a script: from `-c`, from a file, or from their input.

import { pipedTo } from "../given.js";
import type { Command, Family, Given, Input, Started } from "../spec.js";
import { joinWords, type Word } from "../word.js";
import { byName } from "./lists.js";

export const STREAM = /^\/(dev\/(stdin|fd\/)|proc\/)/;

/** A shell takes `+e` as well as `-e`, and the name for `-o` from the next word even inside a cluster, as in `-oc pipefail`. */
function asGetopt(words: readonly Word[]): Word[] {
  let isInOptions = true;
  return words.map((word, at) => {
    isInOptions &&= at === 0 || /^[-+]/.test(word.text) || /^[-+]\w*[oO]|^--(rc|init-)file$/.test(words[at - 1]?.text ?? "");
    if (!isInOptions || !/^[-+][a-z]+$/i.test(word.text)) return word;
    // `+n` undoes `-n`, so its plus stays, as an option that we do not know.
    const letters = /^\+.*n/.test(word.text) ? word.text : word.text.slice(1);
    return { ...word, text: `-${letters.includes("o") ? `${letters.replace("o", "")}o` : letters}` };
  });
}

/** With `-n` a shell only checks the syntax. `+o noexec` would undo that. */
const onlyChecks = ({ has }: Given): boolean => has("-n") && !has("-o", "-O", "-l", "--login", "--rcfile");

export const traces = ({ has, values }: Given): boolean =>
  has("-x", "-v") || values("-o").some((name) => name === "xtrace" || name === "verbose");

const FROM_PIPE: Started = { role: "command", doubt: "the shell reads its commands from a pipe" };

/** `typed` is what the shell makes of a heredoc. What is piped to it always asks, but may also hold something denied. */
function startsInput(input: Input, typed: Started): Started | undefined {
  const source = input();
  if (source === "file") return undefined;
  return Array.isArray(source)
    ? { ...typed, scripts: source }
    : { ...FROM_PIPE, dialect: typed.dialect, scripts: [...pipedTo(input)] };
}

const startsBash: Command["starts"] = ({ operands, given, unlistedOption }, input) => {
  const unfollowed = unlistedOption ?? ["-O", "--rcfile", "--init-file"].find((name) => given.has(name));
  const doubt = unfollowed && `the option ${unfollowed} is not known`;
  const [operand, ...parameters] = operands;
  if (given.has("-c")) {
    return { role: "wrapper", scripts: operands.slice(0, 1), parameters, doubt: operand
      ? doubt : "its script is missing" };
  }
  if (given.has("--version", "--help")) return undefined;
  if (operand?.loose) return { role: "command", doubt: "its options are computed" };
  if (onlyChecks(given) && !unlistedOption) return undefined;
  const isStream = operand !== undefined && STREAM.test(operand.text);
  if (operand && operand.text !== "-" && !isStream && !given.has("-s")) return undefined;
  return isStream ? FROM_PIPE : startsInput(input, { role: "wrapper", doubt });
};

/** Its language is not bash, so what we find in its script can only add to the rule that the shell itself needs. */
const startsOtherShell: Command["starts"] = ({ operands, given, unlistedOption }, input) => {
  if (given.has("-c", "--version", "--help")) return undefined;
  const [operand] = operands;
  const isStream = operand !== undefined && (STREAM.test(operand.text) || Boolean(operand.loose));
  if (operand && operand.text !== "-" && !isStream && !unlistedOption) return undefined;
  return isStream ? FROM_PIPE : startsInput(input, { role: "command" });
};

const afterMatch = (words: readonly Word[], pattern: RegExp): number =>
  words.findIndex(({ text }) => pattern.test(text)) + 1;

/** The words from `start` on are a script. */
function powerShellFrom(words: readonly Word[], start: number): Started | undefined {
  if (start <= 0 || start >= words.length) return undefined;
  return { role: "command", dialect: "powershell", scripts: [joinWords(words.slice(start))] };
}

/** `-EncodedCommand` takes UTF-16 in base64. */
function startsEncoded(word: Word | undefined): Started {
  if (!word || word.text.length % 4 !== 0 || !/^[a-z\d+/]+={0,2}$/i.test(word.text))
    return { role: "command", doubt: "its script is encoded" };
  const text = new TextDecoder("utf-16le").decode(Uint8Array.from(atob(word.text), (char) => char.charCodeAt(0)));
  return { role: "command", dialect: "powershell", scripts: [{ ...word, text }] };
}

const startsPowerShell: Command["starts"] = ({ words }, input) => {
  // Windows PowerShell also takes its first operand for a command.
  const isOperand = ({ text }: Word, at: number): boolean =>
    at > 0 && text[0] !== "-" && !/^-(e[xp]|w|v|[io])/i.test(words[at - 1]?.text ?? "");
  const start = afterMatch(words, /^-c(om\w*)?$/i) || words.findIndex(isOperand);
  const options = start < 0 ? words : words.slice(0, start);
  const encoded = afterMatch(options, /^(--?|\/)e(c|n\w*)?$/i);
  if (encoded) return startsEncoded(words[encoded]);
  const isFile = afterMatch(options, /^-f(i\w*)?$/i) || (!afterMatch(options,
    /^-c/i) && /\.ps1$/i.test(words[start]?.text ?? ""));
  const readsInput = words.at(-1)?.text === "-" || (start < 0 && !isFile && !afterMatch(words, /^--?(v|h|\?)/i));
  if (!readsInput) return isFile ? undefined : powerShellFrom(words, start);
  return startsInput(input, { role: "command", dialect: "powershell" });
};

const CMD_SETTINGS = /^(\/\/?([adqsuxy]|[efvt]:\w+))+$/i;
/** Other switches may come before it in the same word, and the script may start there too. */
const CMD_RUNS = /^((?:\/\/?(?:[adqsuxy]|[efvt]:\w+))*\/\/?[ckr])(.*)$/is;

const startsCmd: Command["starts"] = ({ words }, input) => {
  const at = afterMatch(words, CMD_RUNS) - 1;
  const word = words[at];
  if (!word) return { ...FROM_PIPE, ...startsInput(input, { role: "command", dialect: "cmd" }) };
  const [, last = "", attached = ""] = CMD_RUNS.exec(word.text) ?? [];
  const settings = words.slice(1, at).map(({ text }) => text);
  const start = attached ? [{ ...word, text: attached, raw: word.raw.replace(last, "") }] : [];
  return {
    role: "wrapper",
    dialect: "cmd",
    commandLine: { switches: [...settings, last].join(""), words: [...start, ...words.slice(at + 1)] },
    doubt: settings.every((text) => CMD_SETTINGS.test(text)) ? undefined : "one of its switches is not known",
  };
};

const shells = (names: readonly string[], row: Command): Family =>
  byName(names, (name) => ({ effect: "run", approval: "exact", examples: { run: [`${name} a.txt`] }, ...row }));

export const SHELLS: Family = {
  // Their scripts are read as bash.
  ...shells(["bash", "rbash", "sh", "dash", "zsh", "ksh", "ash", "mksh", "ksh93", "yash", "posh"], {
    refine: (given) => ({ instead: onlyChecks(given) ? "read" : undefined, traces: traces(given) }),
    prepare: asGetopt,
    optionsFirst: true,
    first: "maybe-read",
    flags: ["-c", "-s", "-l", "-e", "-u", "-x", "-v", "-n", "-f", "--login", "--noprofile", "--norc", "--posix"],
    values: ["-o", "-O"],
    options: { "--rcfile --init-file": { value: "guess" } },
    starts: startsBash,
  }),
  ...shells(["fish", "csh", "tcsh", "nu", "elvish", "xonsh"], {
    optionsFirst: true,
    first: "maybe-read",
    flags: ["-l --login", "-f", "-e", "-x", "-v", "-N --no-config"],
    options: { "-c --command --commands": { value: "script" }, "-C --init-command": { value: "script" } },
    starts: startsOtherShell,
  }),
  "pwsh powershell": { effect: "run", approval: "exact", starts: startsPowerShell, style: "words",
    help: ["--help", "--version", "-Version", "-v", "-h"], examples: { run: ["pwsh a.ps1"] } },
  cmd: {
    effect: "run",
    approval: "exact",
    optionsFirst: true,
    starts: startsCmd,
    inherited: { code: "COMSPEC" },
    examples: { read: ["cmd /c dir"], write: ["cmd //d //c del a.txt"] },
  },
};
