// The lists of words that stand for one command. The reductions compose: each applies to every form before it.

import type { Disk } from "../../paths/disk.js";
import type { Line } from "../../programs/line.js";
import { wordAt } from "../../programs/word.js";
import type { State } from "../state/state.js";
import type { Word } from "../types.js";
import type { Invocation, ProgramName } from "./types.js";

/** `exact`: known to mean the same as what was written. */
export type Form = { words: readonly Word[]; exact: boolean };

const SYSTEM_BIN = /^(\/usr|\/usr\/local|\/opt\/homebrew)?\/s?bin\/$/;
const SYSTEM32 = /^(c:|\/c)[\\/]windows[\\/]system32[\\/]$/i;

export function programName(text: string, { platform }: Disk): ProgramName {
  const cut = Math.max(text.lastIndexOf("/"), platform === "win32" ? text.lastIndexOf("\\") : -1) + 1;
  const base = text.slice(cut);
  const known =
    platform === "win32" || platform === "darwin" ? base.toLowerCase().replace(/\.(exe|cmd|bat|com)$/, "") : base;
  const folder = text.slice(0, cut);
  return {
    base,
    known,
    trusted: cut === 0 || SYSTEM_BIN.test(folder) || (platform === "win32" && SYSTEM32.test(folder)),
  };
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

function underOtherNames(forms: readonly Form[], program: Word, name: ProgramName): Form[] {
  const renamed = (text: string, exact: boolean): Form[] =>
    forms.map((form) => ({ words: [wordAt(program, text), ...form.words.slice(1)], exact: exact && form.exact }));
  return [
    ...(name.base === program.text ? [] : renamed(name.base, name.trusted)),
    ...(name.known === name.base ? [] : renamed(name.known, false)),
  ];
}

/** A rule such as `RAILS_ENV=production *` is about one assignment, wherever it stands among the others. */
function withPrefix(forms: readonly Form[], prefix: readonly Word[]): Form[] {
  const prefixes = prefix.length > 1 ? [prefix, ...prefix.map((word) => [word])] : [prefix];
  return prefixes.flatMap((words) => forms.map((form) => ({ words: [...words, ...form.words], exact: false })));
}

/**
 * The texts with which an allow may spell out the assignments. One that changes what runs has to be named, and so must
 * all the others beside it. Of two for one name only the last holds, and of several readings of one we cannot tell which.
 */
export function prefixSpellings({ prefix = [], wasTainted }: Invocation, { taintedBy }: State): string[] {
  const names = new Set(prefix.map(({ text }) => text.split("=", 1)[0]));
  if (prefix.length === 0 || wasTainted || names.size < prefix.length) return [];
  const lists = taintedBy ? [prefix] : [prefix, ...prefix.map((word) => [word])];
  const decoded = ({ text, raw }: Word): string => (/[\0\s]/.test(text) ? raw : text);
  return [...new Set(lists.flatMap((words) => [words.map(({ raw }) => raw).join(" "), words.map(decoded).join(" ")]))];
}

/** `prefix` holds the assignments before the command. */
export function formsOf(
  words: readonly Word[],
  name: ProgramName,
  line: Line | undefined,
  prefix: readonly Word[],
): Form[] {
  const program = words[0] as Word;
  const forms: Form[] = [{ words, exact: true }];
  if (line && (line.levels[1]?.at ?? 1) > 1) {
    forms.push(
      { words: withoutGlobals(words, line, true), exact: true },
      { words: withoutGlobals(words, line, false), exact: false },
    );
  }
  if (name.known !== program.text) forms.push(...underOtherNames(forms, program, name));
  return prefix.length > 0 ? forms.concat(withPrefix(forms, prefix)) : forms;
}
