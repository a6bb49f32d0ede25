// Another agent's pattern for a shell command, as ours. We match one simple command at a time, without its redirects,
// and no allow of ours can depend on a variable.
import type { Action } from "../config/types.js";
import type { Note } from "./draft.js";

/** An ask or a deny on a redirect may become one on the files that it writes. */
export type CommandPatterns = { commands: string[]; writtenFiles: string[]; isExact: boolean };

const CHAIN = /&&|\|[|&]?|[;\n]|(?<![<>])&(?!>)/g;
const REDIRECT = /\s*(?:(?<!\S)[\d&])?(>[>&]?|<{1,3})\s*(\S*)/g;
const OF_ERRORS = /^\s*2>\s*(&1|\/dev\/null)$/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
/** Such as the no-break space that comes with a rule copied from a web page. */
const ODD_SPACE = /(?! )\p{Zs}/gu;
const SHELL = /^(?:sudo )?((?:ba|z|da|k|fi)?sh)\s*\*?$/;

const inexact = (commands: string[] = [], writtenFiles: string[] = []): CommandPatterns => ({
  commands,
  writtenFiles,
  isExact: false,
});

/** The same length, with what is quoted or escaped blanked, so that an operator in it is not taken for one. */
const unquoted = (pattern: string): string =>
  pattern.replace(/\\.|'[^']*'|"[^"]*"/gs, (text) => "_".repeat(text.length));

const namesSomething = (pattern: string): boolean => /[^\s*?/]/.test(pattern);

type Redirect = { text: string; writes: string | undefined };

function splitRedirects(pattern: string): { command: string; redirects: Redirect[] } {
  let command = "";
  let end = 0;
  const redirects = [...unquoted(pattern).matchAll(REDIRECT)].map(
    ({ 0: whole, 1: operator, 2: target = "", index }) => {
      command += pattern.slice(end, index);
      end = index + whole.length;
      const file = pattern.slice(end - target.length, end).replace(/["']/g, "");
      const isFile = /^>>?$/.test(operator ?? "") && namesSomething(file) && !/^\/dev\/null\*?$/.test(file);
      return { text: whole, writes: isFile ? file : undefined };
    },
  );
  return { command: (command + pattern.slice(end)).trim(), redirects };
}

function allowed(pattern: string, note: Note): CommandPatterns {
  const { command, redirects } = splitRedirects(pattern);
  const leftOut = (why: string): CommandPatterns => {
    note(`${why}, so it is left out`);
    return inexact();
  };
  if (unquoted(pattern).search(CHAIN) >= 0) return leftOut("rules see one command of a chain at a time");
  if (ASSIGNMENT.test(pattern)) return leftOut("an allow cannot depend on a variable");
  if (pattern.startsWith("@")) return leftOut('"@" would name an effect');
  if (redirects.length === 0) return { commands: [pattern], writtenFiles: [], isExact: true };
  if (!namesSomething(command) || !redirects.every(({ text }) => OF_ERRORS.test(text)))
    return leftOut("an allow cannot depend on a redirect");
  note("rules do not see redirects, so it holds wherever the command's errors go");
  return inexact([command]);
}

function guardedChain(pattern: string, operator: RegExpExecArray, note: Note): CommandPatterns {
  const shell = operator[0] === "|" && SHELL.exec(pattern.slice(operator.index + 1).trim())?.[1];
  if (!shell) {
    note("rules see one command of a chain at a time, so it is NOT enforced. Write a rule for one of its commands");
    return inexact();
  }
  note(`rules see one command of a chain at a time, so it holds for any script that is piped to ${shell}`);
  return inexact([shell, `${shell} -`, `${shell} -s *`]);
}

function guarded(pattern: string, note: Note): CommandPatterns {
  const operator = [...unquoted(pattern).matchAll(CHAIN)].at(-1);
  if (operator) return guardedChain(pattern, operator, note);
  const { command, redirects } = splitRedirects(pattern);
  if (redirects.length === 0) return { commands: [pattern.replace(/^@/, "?")], writtenFiles: [], isExact: true };
  const file = redirects.find(({ writes }) => writes !== undefined)?.writes;
  if (file !== undefined) {
    note(`rules do not see redirects, so it holds for every write to ${file}`);
    return inexact([], [file.replace(/\*{2,}/g, "*"), ...(file.endsWith("*") ? [] : [`${file.replace(/\/$/, "")}/*`])]);
  }
  if (!namesSomething(command)) {
    note('rules do not see redirects, so it is NOT enforced. The "write" rules decide a redirect into a file');
    return inexact();
  }
  note(`rules do not see redirects, so it holds for "${command}" with or without one`);
  return inexact([command]);
}

export function commandPatterns(pattern: string, action: Action, note: Note): CommandPatterns {
  const plain = pattern.trim().replace(/\*{2,}(?=[\\/])/g, "*");
  if (plain.search(ODD_SPACE) >= 0)
    note(
      `one of its spaces is not a plain one, so it ${action === "allow" ? "may match nothing" : "holds with either"}`,
    );
  return action === "allow" ? allowed(plain, note) : guarded(plain.replace(ODD_SPACE, "?"), note);
}
