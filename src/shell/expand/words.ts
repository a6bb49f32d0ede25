// Written words to the arguments that a program gets. A word has several readings when a variable has several values.

import { UNKNOWN } from "../../basics/unknown.js";
import { childPath } from "../../paths/syntax.js";
import { type Context, spanOf, spend, spendOrStop } from "../context.js";
import { lookUpParameter } from "../lists.js";
import { lookUp, OPAQUE, type State, UNKNOWN_VALUES, union, type Values, WIDE_GLOBS } from "../state.js";
import type { Syntax } from "../syntax.js";
import type { Span, Word } from "../types.js";
import { expandBraces } from "./braces.js";
import { expandGlob } from "./glob.js";
import { ANY_MARK, GLOB_MARK, LOOSE, mark, OPEN_BRACE, QUOTED, SPLIT, TILDE, unmark } from "./marks.js";

/** What a process substitution stands for: a pipe, like standard input. */
export const PIPE = "/dev/stdin";

type ExpansionConfig = { state: State; context: Context; span: Span };

/** Every way to take one from each list; undefined past the budget. */
function product<T>(lists: readonly (readonly T[])[], context: Context, span: Span): T[][] | undefined {
  const count = lists.reduce((total, list) => total * list.length, 1);
  if (count === 1) return [lists.map((list) => list[0] as T)];
  if (!spend(context, "words", count, span)) return undefined;
  spendOrStop(context, "characters", count * lists.length, span);
  return Array.from({ length: count }, (_, index) => {
    let rest = index;
    return lists.map((list) => {
      const choice = list[rest % list.length] as T;
      rest = Math.floor(rest / list.length);
      return choice;
    });
  });
}

function markUnquoted(text: string): string {
  return text.replace(/\\(.)|[*?[\]{,}~]/gs, (char, escaped?: string) => {
    if (escaped === undefined) return mark(char);
    return escaped === "\n" ? "" : QUOTED + escaped;
  });
}

/** An unquoted value is split at white space, and may hold globs. */
function splitValues(values: Values, quoted: boolean, { variables }: State): Values {
  if (quoted) return values;
  const split = values.map((value) =>
    value
      .replaceAll(QUOTED, "")
      .replace(/[ \t\n]+/g, SPLIT)
      .replace(/[*?[\]]/g, mark)
      .replaceAll(UNKNOWN, LOOSE + UNKNOWN),
  );
  return variables.has("IFS") || variables.has(OPAQUE) ? union(split, [LOOSE + UNKNOWN]) : split;
}

function parameterValues(part: Syntax.ParameterExpansionPart, config: ExpansionConfig): Values {
  const { parameter, prefix, index, operation } = part;
  if (prefix) return UNKNOWN_VALUES;
  const values = lookUpParameter(config.state, parameter, index?.text);
  if (!operation) return values;
  if (operation.type !== "Default") return UNKNOWN_VALUES;
  if (operation.operator.endsWith("?")) return values;
  const operand = expandText(operation.operand, config.state, config.context);
  if (operation.operator.endsWith("+")) return union([""], operand);
  return values.some((value) => value === "" || value.endsWith(UNKNOWN)) ? union(values, operand) : values;
}

const isList = ({ type, text }: Syntax.WordPart): boolean =>
  type !== "Literal" && /^\$(@|\{(@|\w+\[@\])\})$/.test(text);

/** Every way to put a word's parts together. */
function concatenations(lists: readonly Values[], { context, span }: ExpansionConfig): Values {
  return (product(lists, context, span) ?? [UNKNOWN_VALUES]).map((pieces) => {
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    spendOrStop(context, "characters", length, span);
    return pieces.join("");
  });
}

function markPart(part: Syntax.WordPart, quoted: boolean, config: ExpansionConfig): Values {
  const around = (open: string, parts: readonly Syntax.WordPart[], close: string, inQuotes: boolean): Values =>
    markParts(parts, inQuotes, config).map((text) => open + text + close);
  switch (part.type) {
    case "Literal":
      return [quoted ? part.value : markUnquoted(part.text)];
    case "SingleQuoted":
      return [QUOTED + part.value];
    case "AnsiCQuoted":
      return [QUOTED + (ANY_MARK.test(part.value) ? UNKNOWN : part.value.split("\0", 1)[0])];
    case "DoubleQuoted":
    case "LocaleString":
      // An empty list gives no argument, even in quotes.
      return around(part.parts.length > 0 && part.parts.every(isList) ? "" : QUOTED, part.parts, "", true);
    case "Glob":
    case "BraceExpansion":
      if (!part.parts) return [markUnquoted(part.text)];
      return around(mark(part.text.charAt(0)), part.parts, mark(part.text.slice(-1)), quoted);
    case "SimpleExpansion":
      return splitValues(lookUpParameter(config.state, part.text.slice(1)), quoted, config.state);
    case "ParameterExpansion":
      return splitValues(parameterValues(part, config), quoted, config.state);
    case "ArithmeticExpansion":
      return UNKNOWN_VALUES;
    case "ProcessSubstitution":
      return [PIPE];
    default:
      return splitValues(UNKNOWN_VALUES, quoted, config.state);
  }
}

function markParts(parts: readonly Syntax.WordPart[], quoted: boolean, config: ExpansionConfig): Values {
  const lists = parts.map((part, index) =>
    // Braces expand first, so `$a{b,c}` reads the variables `ab` and `ac`.
    part.type === "SimpleExpansion" && parts[index + 1]?.type === "BraceExpansion"
      ? [LOOSE + UNKNOWN]
      : markPart(part, quoted, config),
  );
  return concatenations(lists, config);
}

const markWord = (word: Syntax.Word, config: ExpansionConfig): Values =>
  word.parts ? markParts(word.parts, false, config) : [markUnquoted(word.text)];

const TILDE_PREFIX = new RegExp(`^(\\w+=)?${TILDE}([\\w.+-]*)(?=/|$)`);

/** The readings of a word that starts with `~`. Another user's home is taken to be beside ours. */
function expandTilde(text: string, { state, context }: ExpansionConfig): Values {
  const match = TILDE_PREFIX.exec(text);
  if (!match) return [text];
  const [whole, assignment = "", user = ""] = match;
  const { home, platform } = context.analysis.disk;
  const variable = user === "" ? "HOME" : user === "+" ? "PWD" : user === "-" ? "OLDPWD" : undefined;
  const otherHome = (): string =>
    user === "root" && platform === "linux" ? "/root" : childPath(home, `../${user}`, platform);
  return (variable ? lookUp(state, variable) : [otherHome()]).map(
    (path) => assignment + path + text.slice(whole.length),
  );
}

/** The values of text that is neither split nor globbed: an assignment's value, a heredoc or a here-string. */
export function expandText(node: Syntax.Word | Syntax.HereDocBody, state: State, context: Context): Values {
  const config = { state, context, span: spanOf(context, node) };
  if (node.type === "HereDocBody") return node.parts ? markParts(node.parts, true, config).map(unmark) : [node.text];
  // Only the literal parts are unquoted here, for the sake of their escapes and tilde.
  const lists = node.parts?.map((part) => markPart(part, part.type !== "Literal", config)) ?? [
    [markUnquoted(node.text)],
  ];
  return concatenations(lists, config).flatMap((text) => expandTilde(text, config).map(unmark));
}

export function quoteWord(text: string): string {
  return text === "" || /\s/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : text;
}

function toWords(
  marked: readonly string[],
  raw: string,
  directory: string,
  { state, context, span }: ExpansionConfig,
): Word[] {
  const words = marked
    .flatMap((text) => text.split(SPLIT))
    .filter((field) => field !== "")
    .flatMap((field): Word[] => {
      const isGlob = GLOB_MARK.test(field) && !field.includes(UNKNOWN);
      const wide = state.variables.has(WIDE_GLOBS);
      const texts = isGlob ? expandGlob(context, field.replaceAll(QUOTED, ""), directory, wide, span) : [unmark(field)];
      const loose = field[field.indexOf(UNKNOWN) - 1] === LOOSE;
      return texts.map((text) => ({ text, raw: quoteWord(text.replaceAll(UNKNOWN, "$_")), span, loose }));
    });
  return words.length === 1 ? words.map((word) => ({ ...word, raw })) : words;
}

const isPlain = (node: Syntax.CommandArgument): boolean =>
  node.type === "Word" && !node.parts && !/[\\~]/.test(node.text);

/** Each reading of one written word, as the arguments that it gives. */
function expandWord(node: Syntax.CommandArgument, directory: string, state: State, context: Context): Word[][] {
  const span = spanOf(context, node);
  const raw = node.text;
  if (node.type === "Assignment") {
    const values = node.value.type === "Word" && !node.index ? expandText(node.value, state, context) : UNKNOWN_VALUES;
    return values.map((value) => [{ text: `${node.name}${node.append ? "+" : ""}=${value}`, raw, span }]);
  }
  if (isPlain(node)) return [[{ text: raw, raw, span }]];
  const config = { state, context, span };
  return markWord(node, config).flatMap((marked) => {
    const braced = marked.includes(OPEN_BRACE) ? (expandBraces(marked, context, span) ?? [LOOSE + UNKNOWN]) : [marked];
    const readings = product(
      braced.map((text) => expandTilde(text, config)),
      context,
      span,
    ) ?? [UNKNOWN_VALUES];
    return readings.map((texts) => toWords(texts, raw, directory, config));
  });
}

/** Each reading of a list of written words. */
export function expandWords(
  nodes: readonly Syntax.CommandArgument[],
  directory: string,
  state: State,
  context: Context,
): Word[][] {
  if (nodes.every(isPlain))
    return [nodes.map((node) => ({ text: node.text, raw: node.text, span: spanOf(context, node) }))];
  const lists = nodes.map((node) => expandWord(node, directory, state, context));
  const span = spanOf(context, { pos: nodes[0]?.pos ?? 0, end: nodes.at(-1)?.end ?? 0 });
  return (product(lists, context, span) ?? [lists.map((readings) => readings[0] ?? [])]).map((words) => words.flat());
}
