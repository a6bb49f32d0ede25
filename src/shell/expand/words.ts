// Turns written words into the arguments that a program gets. Where a variable has several possible values, so has the
// result: each of them is called a reading.

import { flat, flatMap } from "../../basics/lists.js";
import { quoteForShell } from "../../basics/shell-quote.js";
import { UNKNOWN } from "../../basics/unknown.js";
import { spanOf } from "../spans.js";
import type { GlobOptions } from "../state/glob-options.js";
import type { State } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import type { Span, Word } from "../types.js";
import { expandBraces } from "./braces.js";
import { combinations } from "./combinations.js";
import type { ExpansionConfig } from "./config.js";
import { expandGlob } from "./glob.js";
import {
  fieldsOf,
  GLOB_MARK,
  holdsReservedCharacter,
  LOOSE,
  MANY,
  NAME,
  NUMBER,
  OPEN_BRACE,
  QUOTED,
  STAR,
  unmark,
} from "./marks.js";
import { type Expansion, expandText, expandTilde, markWord } from "./parts.js";

export function quoteWord(text: string): string {
  return text === "" || /\s/.test(text) ? quoteForShell(text) : text;
}

/** One argument, with what the marks of its field tell of its unknown parts. */
function wordOf(text: string, raw: string, span: Span, fromStar: boolean, field: string): Word {
  if (!field.includes(UNKNOWN)) return { text, raw, span, fromStar };
  return {
    text,
    raw,
    span,
    fromStar,
    loose: field.includes(LOOSE),
    isList: field.includes(MANY),
    isPath: field === NAME + UNKNOWN,
    onlyNumbers: !field.replaceAll(NUMBER + UNKNOWN, "").includes(UNKNOWN),
  };
}

function toWords(
  marked: readonly string[],
  raw: string,
  directory: string,
  { config, span }: Expansion,
  globOptions: GlobOptions,
): Word[] {
  const words = flatMap(fieldsOf(marked), (field) => {
    const isGlob = GLOB_MARK.test(field) && !field.includes(UNKNOWN);
    const bare = field.replaceAll(QUOTED, "");
    const texts = isGlob ? expandGlob(config, bare, directory, globOptions, span) : [unmark(field)];
    const fromStar = isGlob && (field === STAR || field.endsWith(`/${STAR}`));
    return texts.map((text) => wordOf(text, raw, span, fromStar, bare));
  });
  if (words.length > 1) for (const word of words) word.raw = quoteWord(word.text.replaceAll(UNKNOWN, "$_"));
  return words;
}

const isPlain = (node: Syntax.CommandArgument): boolean =>
  node.type === "Word" && !node.parts && !/[\\~]/.test(node.text);

/** The fast path for a word that is one pair of quotes around plain text, such as a message or a pattern. */
function quotedText({ parts }: Syntax.Word): string | undefined {
  const only = parts?.length === 1 ? parts[0] : undefined;
  const inner = only?.type === "DoubleQuoted" && only.parts.length === 1 ? only.parts[0] : undefined;
  const text = only?.type === "SingleQuoted" ? only.value : inner?.type === "Literal" ? inner.value : undefined;
  return text === undefined || holdsReservedCharacter(text) ? undefined : text;
}

/** Each reading of an array's items. With keys, as in `([b]=c)`, the values are kept but their places are unknown. */
export function expandArray(
  { elements }: Syntax.ArrayValue,
  directory: string,
  state: State,
  config: ExpansionConfig,
): Word[][] {
  const [first] = elements;
  if (!first || !elements.some(({ text }) => text.startsWith("[")))
    return expandWords(elements, directory, state, config);
  const span = spanOf(config, first);
  const texts = elements.flatMap((element) => expandText(element, state, config));
  const keyOf = (text: string): number => Number(/^\[(\d+)\]/.exec(text)?.[1]);
  if (texts.every((text) => keyOf(text) >= 0)) texts.sort((a, b) => keyOf(a) - keyOf(b));
  const items = texts.map((text) => ({ text: text.replace(/^\[.*?\]\+?=/s, ""), raw: text, span }));
  return [items, [{ text: UNKNOWN, raw: first.text, span, isList: true }]];
}

/** Different alternatives often give the same words, and each repeat would multiply with the other words. */
function distinct(readings: Word[][]): Word[][] {
  if (readings.length === 1) return readings;
  const keyOf = (words: Word[]): string => JSON.stringify(words.map(({ raw, span, ...meaning }) => meaning));
  return [...new Map(readings.map((words) => [keyOf(words), words])).values()];
}

/** Each reading of one written word, as the arguments that it gives. */
function expandWord(node: Syntax.CommandArgument, directory: string, state: State, config: ExpansionConfig): Word[][] {
  const span = spanOf(config, node);
  const raw = node.text;
  if (node.type === "Assignment") {
    const start = `${node.name}${node.index ? `[${UNKNOWN}]` : ""}${node.append ? "+" : ""}=`;
    if (node.value.type === "Word")
      return expandText(node.value, state, config).map((value) => [{ text: start + value, raw, span }]);
    return expandArray(node.value, directory, state, config).map((elements) => [
      { text: start + UNKNOWN, raw, span, elements },
    ]);
  }
  if (isPlain(node)) return [[{ text: raw, raw, span }]];
  const quoted = quotedText(node);
  if (quoted !== undefined) {
    config.budgets.spendOrStop("characters", quoted.length, span);
    return [[{ text: quoted, raw, span, fromStar: false }]];
  }
  const expansion = { state, config, span };
  return flatMap(markWord(node, expansion), (marked) => {
    const braced = marked.includes(OPEN_BRACE)
      ? (expandBraces(marked, config.budgets, span) ?? [LOOSE + UNKNOWN])
      : [marked];
    const tildes = braced.map((text) => expandTilde(text, expansion));
    const settings = GLOB_MARK.test(marked) ? state.globOptions : [0];
    return flatMap(
      combinations(tildes, () => UNKNOWN, config, span),
      (texts) => settings.map((options) => toWords(texts, raw, directory, expansion, options)),
    );
  });
}

/** Each reading of a list of written words. */
export function expandWords(
  nodes: readonly Syntax.CommandArgument[],
  directory: string,
  state: State,
  config: ExpansionConfig,
): Word[][] {
  if (nodes.every(isPlain))
    return [nodes.map((node) => ({ text: node.text, raw: node.text, span: spanOf(config, node) }))];
  const lists = nodes.map((node) => distinct(expandWord(node, directory, state, config)));
  const span = spanOf(config, { pos: nodes[0]?.pos ?? 0, end: nodes.at(-1)?.end ?? 0 });
  const unknown = (at: number): Word[] => {
    const node = nodes[at] as Syntax.CommandArgument;
    return [{ text: UNKNOWN, raw: node.text, span: spanOf(config, node), loose: true }];
  };
  return combinations(lists, unknown, config, span).map(flat);
}
