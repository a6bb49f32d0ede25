// The one option reader: clusters, attached values, abbreviations, and values in the words that follow.
import { exactOption, findOption, type KnownOption, type Style } from "./option-index.js";
import type { Command, Use } from "./spec.js";
import { type Word, wordAt } from "./word.js";

export type GivenOption = {
  /** As written. */
  name: string;
  known: KnownOption | undefined;
  value: Word | undefined;
  /** For a value that takes the words after it too: the value, and those words. */
  rest: Word[] | undefined;
  /** The words that it came from, `end` excluded. */
  start: number;
  end: number;
};

export const takesRest = (use: Use | null | undefined): boolean =>
  use === "command" || use === "package" || use === "joined";

function restOf(option: KnownOption, words: readonly Word[], start: number): { rest: Word[]; end: number } {
  const isEnd = ({ text }: Word, at: number): boolean =>
    at >= start && Boolean(option.until?.includes(text)) && (text !== "+" || words[at - 1]?.text === "{}");
  const end = words.findIndex(isEnd);
  return end < 0 ? { rest: words.slice(start), end: words.length } : { rest: words.slice(start, end), end: end + 1 };
}

/** `attached` is what follows the name in the same word. */
function withValue(
  name: string,
  known: KnownOption | undefined,
  attached: string | undefined,
  words: readonly Word[],
  start: number,
): GivenOption {
  const word = words[start] as Word;
  const inWord = attached === undefined ? undefined : { ...word, text: attached };
  if (known && takesRest(known.value)) {
    const { rest, end } = restOf(known, words, start + 1);
    if (attached !== undefined) rest.unshift(wordAt(word, attached));
    return { name, known, value: rest[0], rest, start, end };
  }
  let count = 0;
  if (known?.value && !inWord) {
    const next = words[start + 1]?.text;
    if (known.takesNext) count = next !== undefined && known.takesNext.test(next) ? 1 : 0;
    else if (!known.attached) count = known.pair ? 2 : 1;
  }
  const value = count > 0 ? words[start + count] : inWord;
  return { name, known, value, rest: undefined, start, end: start + 1 + count };
}

/** What Go's programs take for the value of a flag. */
const SWITCH = /^=(t|f|true|false|0|1)$/i;

function readCluster(scope: readonly Command[], words: readonly Word[], start: number): GivenOption[] {
  const { text } = words[start] as Word;
  const found: GivenOption[] = [];
  for (let at = 1; at < text.length; at++) {
    const name = `-${text[at]}`;
    const known = exactOption(scope, name) ?? (/\d/.test(name) ? exactOption(scope, "-NUM") : undefined);
    const after = text.slice(at + 1);
    if (known?.value) return [...found, withValue(name, known, after || undefined, words, start)];
    // In `-n=false`, and in `-x=name` for an unlisted `-x`, the letters after the sign are no options.
    if (after[0] === "=" && (!known || SWITCH.test(after)))
      return [...found, withValue(name, known, after.slice(1), words, start)];
    found.push(withValue(name, known, undefined, words, start));
  }
  return found;
}

/** Some options have no dash: dd's `if=a`, find's `!`, and `+nightly`. */
function readUndashed(scope: readonly Command[], words: readonly Word[], start: number): GivenOption[] | undefined {
  const { text } = words[start] as Word;
  const name = text[0] === "+" ? "+" : text.slice(0, text.indexOf("=") + 1 || text.length);
  const known = exactOption(scope, name);
  return known && [withValue(name, known, known.value ? text.slice(name.length) : undefined, words, start)];
}

/** `/c/app` is a path, since not all of its names are switches. */
function readSwitches(
  scope: readonly Command[],
  style: Style,
  words: readonly Word[],
  start: number,
): GivenOption[] | undefined {
  const { text, raw } = words[start] as Word;
  const lead = style === "windows" ? /^(?:\/\/?|-)([^:]+)(?::(.*))?$/s : /^\/\/?([^:]+)(?::(.*))?$/s;
  const [, written, attached] = lead.exec(text) ?? [];
  if (written === undefined) return undefined;
  const names = written.split("/").map((name) => `/${name.toUpperCase()}`);
  const mayBePath = names.length > 1 || written.includes("\\") || (style === "cmd" && raw[0] === '"');
  if (mayBePath && !names.every((name) => exactOption(scope, name))) return undefined;
  return names.map((name, at) =>
    withValue(name, exactOption(scope, name), at === names.length - 1 ? attached : undefined, words, start),
  );
}

/** The options in `words[start]`, or undefined if it is an operand. */
export function readOption(
  scope: readonly Command[],
  style: Style,
  words: readonly Word[],
  start: number,
): GivenOption[] | undefined {
  if (style === "cmd" || style === "windows") return readSwitches(scope, style, words, start);
  const { text, raw } = words[start] as Word;
  // In PowerShell, quotes make a word an operand.
  if (style === "powershell" && !(raw[0] === "-" && /^-[a-z]+(:|$)/i.test(text))) return undefined;
  if (text[0] !== "-" || text === "-") return readUndashed(scope, words, start);
  const cut = text.indexOf(style === "powershell" ? ":" : "=");
  const name = cut < 0 ? text : text.slice(0, cut);
  const hasClusters = (style === "clusters" || style === "gnu") && text[1] !== "-";
  // In `-d=x`, getopt takes `=x` for the value.
  const known = hasClusters && name.length <= 2 && cut >= 0 ? undefined : findOption(scope, name, style);
  if (!known && hasClusters) return readCluster(scope, words, start);
  const attached = cut < 0 || (style === "powershell" && cut === text.length - 1) ? undefined : text.slice(cut + 1);
  return [
    withValue(name, known ?? (/^-\d+$/.test(name) ? exactOption(scope, "-NUM") : undefined), attached, words, start),
  ];
}
