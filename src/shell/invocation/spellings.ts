// The texts that rules are matched against, for each form of a command.

import { flatMap } from "../../basics/lists.js";
import { once } from "../../basics/once.js";
import { UNKNOWN } from "../../basics/unknown.js";
import { quoteWord } from "../expand/words.js";
import type { ShellCommand, Spelling, TextBeforeUnknown, Word } from "../types.js";
import type { Absolutes } from "./files.js";
import type { Form } from "./forms.js";

const isUnknown = (word: Word): boolean => word.text.includes(UNKNOWN);
const decoded = (word: Word): string => (isUnknown(word) ? word.raw : quoteWord(word.text));

/** With `~` for the home directory, for a deny such as `rm -rf ~`, however the directory was named. */
function withTilde(texts: readonly string[], home: string): string | undefined {
  const isAtHome = (text: string): boolean => text.startsWith(home) && /^([\\/]|$)/.test(text.slice(home.length));
  if (!texts.some(isAtHome)) return undefined;
  return texts.map((text) => (isAtHome(text) ? `~${text.slice(home.length)}` : text)).join(" ");
}

/** With each file outside the project, or each file at all, by its absolute path. */
function absoluteSpellings(
  { words, exact }: Form,
  absolutes: Absolutes,
  alsoInside: boolean,
  home: string,
): Spelling[] {
  const paths = words.map((word) =>
    alsoInside || absolutes.get(word)?.madeAbsolute !== "inside" ? absolutes.get(word) : undefined,
  );
  const texts = words.map((word, at) => (paths[at] ? quoteWord(paths[at].path) : decoded(word)));
  const marks = flatMap(paths, (path) => (path ? [path.madeAbsolute] : []));
  const madeAbsolute = marks.includes("inside") ? "inside" : marks.includes("outside") ? "outside" : undefined;
  const tilde = withTilde(texts, home);
  return [
    ...(marks.length > 0 ? [{ text: texts.join(" "), exact, madeAbsolute } as const] : []),
    ...(tilde === undefined ? [] : [{ text: tilde, exact: false, madeAbsolute } as const]),
  ];
}

function spellForm(form: Form, absolutes: Absolutes, home: string): Spelling[] {
  const { words, exact } = form;
  const text = words.map(decoded).join(" ");
  const spellings: Spelling[] = [{ text, exact }];
  if (words.some(({ raw, text }) => raw !== text))
    spellings.push({ text: words.map(({ raw }) => raw).join(" "), exact });
  if (absolutes.size > 0 || text.includes(home)) spellings.push(...absoluteSpellings(form, absolutes, false, home));
  if (words.findIndex(isUnknown) > 0) {
    // For an exact deny such as `git push`, since unknown words at the end may be no words at all.
    const known = words.slice(0, words.findLastIndex(({ text }) => text !== UNKNOWN) + 1);
    spellings.push({ text: known.map(decoded).join(" "), exact: false });
  }
  return spellings;
}

function distinct(spellings: Spelling[]): Spelling[] {
  if (spellings.length === 1) return spellings;
  const [exact, inexact] = [new Set<string>(), new Set<string>()];
  return spellings.filter((spelling) => {
    const seen = spelling.exact ? exact : inexact;
    return seen.size < seen.add(spelling.text).size;
  });
}

/** Also with the files inside the project by their absolute paths, which no allow may count on. */
export function inexactSpellings(lists: readonly (readonly Word[])[], absolutes: Absolutes, home: string): Spelling[] {
  const forms = lists.map((words) => ({ words, exact: false }));
  return distinct(
    flatMap(forms, (form) => [
      ...spellForm(form, absolutes, home),
      ...(absolutes.size > 0 ? absoluteSpellings(form, absolutes, true, home) : []),
    ]),
  );
}

function textBeforeUnknown({ words }: Form): TextBeforeUnknown[] {
  const first = words.findIndex(isUnknown);
  const unknown = words[first];
  // An unknown program is unreadable, which says more than any one rule that it might match.
  if (!unknown || first === 0) return [];
  const known = unknown.text.slice(0, unknown.text.indexOf(UNKNOWN));
  const before = words.slice(0, first).map(decoded).join(" ");
  // If the rest holds a space, the word is spelled in quotes.
  return (known === "" ? [known] : [known, `'${known}`]).map((start) => ({
    text: `${before} ${start}`,
    mayBeOption: Boolean(unknown.loose) || known !== "",
  }));
}

function spellingsOf(written: string, forms: readonly Form[], absolutes: Absolutes, home: string): Spelling[] {
  const asWritten: Spelling = { text: written, exact: true };
  // Most commands are plain words with single spaces between, which spell only themselves.
  const isPlain =
    forms.length === 1 &&
    !/[^\w ./=:,+@%-]| {2}/.test(written) &&
    !written.includes(home) &&
    forms[0]?.words.every(
      (word) => word.raw === word.text && (!absolutes.has(word) || absolutes.get(word)?.madeAbsolute === "inside"),
    );
  if (isPlain) return [asWritten];
  return distinct([asWritten, ...flatMap(forms, (form) => spellForm(form, absolutes, home))]);
}

export function spell(
  written: string,
  forms: readonly Form[],
  absolutes: Absolutes,
  home: string,
): Pick<ShellCommand, "spellings" | "beforeUnknown"> {
  return {
    spellings: once(() => spellingsOf(written, forms, absolutes, home)),
    beforeUnknown: once(() => flatMap(forms, textBeforeUnknown)),
  };
}
