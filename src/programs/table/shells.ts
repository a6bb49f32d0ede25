// Programs that take a script: from `-c`, from a file, or from their input.
import { type Command, each, type Family, type Started } from "../spec.js";
import { joinWords, type Word } from "../word.js";

export const STREAM = /^\/(dev\/(stdin|fd\/)|proc\/)/;

/** A shell takes `+e` as well as `-e`, and the name for `-o` from the next word even inside a cluster, as in `-oc pipefail`. */
function asGetopt(words: readonly Word[]): Word[] {
  let isInOptions = true;
  return words.map((word, at) => {
    isInOptions &&= at === 0 || /^[-+]/.test(word.text) || /^[-+]\w*[oO]|^--(rc|init-)file$/.test(words[at - 1]?.text ?? "");
    if (!isInOptions || !/^[-+][a-z]+$/i.test(word.text)) return word;
    const letters = word.text.slice(1);
    return { ...word, text: `-${letters.includes("o") ? `${letters.replace("o", "")}o` : letters}` };
  });
}

const startsBash: Command["starts"] = ({ operands, given, stranger }, input) => {
  const strange = stranger ?? ["-O", "--rcfile", "--init-file"].find((name) => given.has(name));
  const doubt = strange && `the option ${strange} is not known`;
  const [operand, ...parameters] = operands;
  if (given.has("-c")) {
    return { role: "wrapper", scripts: operands.slice(0, 1), parameters, doubt: operand ? doubt : "its script is missing" };
  }
  if (given.has("--version", "--help")) return undefined;
  if (operand?.loose) return { role: "command", doubt: "its options are computed" };
  const isStream = operand !== undefined && STREAM.test(operand.text);
  if (operand && operand.text !== "-" && !isStream && !given.has("-s")) return undefined;
  const scripts = isStream ? undefined : input();
  if (scripts === "file") return undefined;
  return scripts ? { role: "wrapper", scripts, doubt } : { role: "command", doubt: "the shell reads its commands from a pipe" };
};

const afterMatch = (words: readonly Word[], pattern: RegExp): number => words.findIndex(({ text }) => pattern.test(text)) + 1;

/** The words from `start` on are a script. */
function powerShellFrom(words: readonly Word[], start: number): Started | undefined {
  if (start <= 0 || start >= words.length) return undefined;
  return { role: "command", dialect: "powershell", scripts: [joinWords(words.slice(start))] };
}

const startsPowerShell: Command["starts"] = ({ words }) => {
  // Windows PowerShell also takes its first operand for a command.
  const isOperand = ({ text }: Word, at: number): boolean =>
    at > 0 && text[0] !== "-" && !/^-(e[xp]|w|v|[io])/i.test(words[at - 1]?.text ?? "");
  const start = afterMatch(words, /^-c(om\w*)?$/i) || words.findIndex(isOperand);
  const options = start < 0 ? words : words.slice(0, start);
  if (afterMatch(options, /^-e(c|n\w*)?$/i)) return { role: "command", doubt: "its script is encoded" };
  const isFile = afterMatch(options, /^-f(i\w*)?$/i) || (!afterMatch(options, /^-c/i) && /\.ps1$/i.test(words[start]?.text ?? ""));
  return isFile ? undefined : powerShellFrom(words, start);
};

export const SHELLS: Family = {
  // Their scripts are read as bash.
  ...each<Command>(["bash", "rbash", "sh", "dash", "zsh", "ksh", "ash"], {
    prepare: asGetopt,
    optionsFirst: true,
    first: "peek",
    flags: ["-c", "-s", "-l", "-e", "-u", "-x", "-v", "-n", "-f", "--login", "--noprofile", "--norc", "--posix"],
    values: ["-o", "-O"],
    options: { "--rcfile --init-file": { value: "guess" } },
    approval: "exact",
    starts: startsBash,
  }),
  ...each<Command>(["fish", "csh", "tcsh", "mksh"], { approval: "exact", options: { "-c --command": { value: "script" } } }),
  nu: { approval: "exact" },
  "pwsh powershell": { approval: "exact", starts: startsPowerShell },
  cmd: { approval: "exact", starts: ({ words }) => powerShellFrom(words, afterMatch(words, /^\/\/?[ck]$/i)) },
};
