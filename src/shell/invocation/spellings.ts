// The ways to write one command. The reductions compose: each is applied to every form that came before it.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { isNamed } from "../../programs/given.js";
import type { Line } from "../../programs/line.js";
import { wordAt } from "../../programs/word.js";
import { quoteWord } from "../expand/words.js";
import type { ShellCommand, Spelling, Word } from "../types.js";

export type ProgramName = {
  /** Without its directory. */
  base: string;
  /** As the tables know it: also in lower case and without `.exe`, where the disk ignores those. */
  known: string;
  /** A bare name, or one in a system directory. Any other may be a different program that has the same name. */
  trusted: boolean;
};

export type Form = { words: readonly Word[]; exact: boolean };

const SYSTEM_BIN = /^(\/usr|\/usr\/local|\/opt\/homebrew)?\/s?bin\/$/;

const RM_FLAGS = {
  both: ["-rf", "-fr", "-Rf", "-fR", "-r -f", "-f -r", "-R -f", "--recursive --force", "--force --recursive"],
  recursive: ["-r", "-R", "--recursive"],
  force: ["-f", "--force"],
};

export function programName(text: string, { platform }: Disk): ProgramName {
  const cut = Math.max(text.lastIndexOf("/"), platform === "win32" ? text.lastIndexOf("\\") : -1) + 1;
  const base = text.slice(cut);
  const known =
    platform === "win32" || platform === "darwin" ? base.toLowerCase().replace(/\.(exe|cmd|bat|com)$/, "") : base;
  return { base, known, trusted: cut === 0 || SYSTEM_BIN.test(text.slice(0, cut)) };
}

/** `rm` with the given flags in each usual form and order, then its operands. */
export function rmForms(program: Word, recursive: boolean, force: boolean, operands: readonly Word[]): Form[] {
  const spelled = [recursive && force && RM_FLAGS.both, recursive && RM_FLAGS.recursive, force && RM_FLAGS.force, [""]];
  return spelled
    .flatMap((forms) => forms || [])
    .map((flags) => [program, ...(flags ? flags.split(" ") : []).map((flag) => wordAt(program, flag)), ...operands])
    .map((words) => ({ words, exact: false }));
}

function reorderedRm({ words, options, operands: given }: Line): Form[] {
  const has = (name: string): boolean => options.some((option) => isNamed(option, [name]));
  const operands = given.map(({ word }) => word);
  if (operands.length === words.length - 1) return [];
  const program = words[0] as Word;
  if (operands.some(({ text }) => text.startsWith("-"))) operands.unshift(wordAt(program, "--"));
  return rmForms(program, has("-r"), has("-f"), operands);
}

/** Without what stands between the program and its subcommand, as `-C dir` does in `git -C dir push`. */
export function withoutGlobals(
  words: readonly Word[],
  { levels, options }: Line,
  transparentOnly: boolean,
): readonly Word[] {
  const subcommand = levels[1]?.at ?? 1;
  if (subcommand === 1) return words;
  const isTransparent = (at: number): boolean =>
    options.some(({ known, start, end }) => known?.transparent && start <= at && at < end);
  return words.filter((_, at) => at === 0 || at >= subcommand || (transparentOnly && !isTransparent(at)));
}

export function formsOf(words: readonly Word[], name: ProgramName, line: Line | undefined): Form[] {
  const program = words[0] as Word;
  let forms: Form[] = [{ words, exact: true }];
  if (line && (line.levels[1]?.at ?? 1) > 1) {
    forms.push(
      { words: withoutGlobals(words, line, true), exact: true },
      { words: withoutGlobals(words, line, false), exact: false },
    );
  }
  for (const { known } of line?.options ?? []) {
    if (known?.hoisted)
      forms.push({ words: [program, wordAt(program, known.names[0] ?? ""), ...words.slice(1)], exact: false });
  }
  if (line && name.known === "rm") forms = forms.concat(reorderedRm(line));
  // Git also installs each subcommand as a program, such as `git-push`.
  if (name.known.startsWith("git-")) {
    const subcommand = wordAt(program, name.known.slice("git-".length));
    forms.push({ words: [wordAt(program, "git"), subcommand, ...words.slice(1)], exact: false });
  }
  if (name.known === program.text) return forms;
  const renamed = (text: string, exact: boolean): Form[] =>
    forms.map((form) => ({ words: [wordAt(program, text), ...form.words.slice(1)], exact: exact && form.exact }));
  return forms.concat(
    name.base === program.text ? [] : renamed(name.base, name.trusted),
    name.known === name.base ? [] : renamed(name.known, false),
  );
}

const isUnknown = (word: Word): boolean => word.text.includes(UNKNOWN);
const decoded = (word: Word): string => (isUnknown(word) ? word.raw : quoteWord(word.text));

export function spell(
  written: string,
  forms: readonly Form[],
  outside: ReadonlyMap<Word, string>,
  home: string,
): Pick<ShellCommand, "spellings" | "beforeUnknown"> {
  const spellings: Spelling[] = [{ text: written, exact: true }];
  const beforeUnknown: ShellCommand["beforeUnknown"] = [];
  const absolute = (word: Word): string => (outside.has(word) ? quoteWord(outside.get(word) ?? "") : decoded(word));
  // Most commands are plain words with single spaces between, which spell only themselves.
  const isPlain =
    forms.length === 1 && outside.size === 0 && !/[^\w ./=:,+@%-]| {2}/.test(written) && !written.includes(home);
  if (isPlain && forms[0]?.words.every(({ raw, text }) => raw === text)) return { spellings, beforeUnknown };
  for (const { words, exact } of forms) {
    const add = (texts: string[], isExact: boolean): void => {
      const text = texts.join(" ");
      if (!spellings.some((known) => known.text === text && known.exact === isExact))
        spellings.push({ text, exact: isExact });
    };
    add(words.map(decoded), exact);
    if (words.some(({ raw, text }) => raw !== text))
      add(
        words.map(({ raw }) => raw),
        exact,
      );
    if (outside.size > 0) add(words.map(absolute), exact);
    // For a deny such as `rm -rf ~`, however the home directory was named.
    const isAtHome = (text: string): boolean => text.startsWith(home) && /^([\\/]|$)/.test(text.slice(home.length));
    if (words.some((word) => isAtHome(absolute(word)))) {
      add(
        words.map(absolute).map((text) => (isAtHome(text) ? `~${text.slice(home.length)}` : text)),
        false,
      );
    }
    const first = words.findIndex(isUnknown);
    const unknown = words[first];
    // An unknown program is unreadable, which says more than any one rule that it might match.
    if (!unknown || first === 0) continue;
    // For an exact deny such as `git push`, since unknown words at the end may be no words at all.
    add(words.slice(0, words.findLastIndex(({ text }) => text !== UNKNOWN) + 1).map(decoded), false);
    const known = unknown.text.slice(0, unknown.text.indexOf(UNKNOWN));
    const text = [...words.slice(0, first).map(decoded), known].join(" ");
    beforeUnknown.push({ text, mayBeOption: Boolean(unknown.loose) || known !== "" });
  }
  return { spellings, beforeUnknown };
}
