// Turns written words into the arguments that a program gets. Where a variable has several possible values, so has the
// result: each of them is called a reading.

import { UNKNOWN } from "../../basics/unknown.js";
import { childPath } from "../../paths/syntax.js";
import { spanOf } from "../spans.js";
import { UNKNOWN_VALUES, VALUES, type Values } from "../state/alternatives.js";
import { lookUp, type State, wasAssigned } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import type { Span, Word } from "../types.js";
import { expandBraces } from "./braces.js";
import type { ExpansionConfig } from "./config.js";
import { expandGlob } from "./glob.js";
import { ANY_MARK, GLOB_MARK, LOOSE, mark, OPEN_BRACE, QUOTED, SPLIT, STAR, TILDE, unmark } from "./marks.js";
import { lookUpParameter } from "./parameters.js";

/** What a process substitution stands for: a pipe, like standard input. */
export const PIPE = "/dev/stdin";

/** One written word that is being expanded. */
type Expansion = { state: State; config: ExpansionConfig; span: Span };

/** Every way to take one from each list; undefined past the budget. */
function product<T>(lists: readonly (readonly T[])[], config: ExpansionConfig, span: Span): T[][] | undefined {
  const count = lists.reduce((total, list) => total * list.length, 1);
  if (count === 1) return [lists.map((list) => list[0] as T)];
  if (!config.budgets.spend("words", count, span)) return undefined;
  config.budgets.spendOrStop("characters", count * lists.length, span);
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
function splitValues(values: Values, quoted: boolean, state: State): Values {
  if (quoted) return values;
  const split = values.map((value) =>
    value
      .replaceAll(QUOTED, "")
      .replace(/[ \t\n]+/g, SPLIT)
      .replace(/[*?[\]]/g, mark)
      .replaceAll(UNKNOWN, LOOSE + UNKNOWN),
  );
  return wasAssigned(state, "IFS") || state.hasHiddenWrites ? VALUES.union(split, [LOOSE + UNKNOWN]) : split;
}

function parameterValues(part: Syntax.ParameterExpansionPart, expansion: Expansion): Values {
  const { parameter, prefix, index, operation } = part;
  if (prefix) return UNKNOWN_VALUES;
  const values = lookUpParameter(expansion.state, parameter, index?.text);
  if (!operation) return values;
  if (operation.type !== "Default") return UNKNOWN_VALUES;
  if (operation.operator.endsWith("?")) return values;
  const operand = expandText(operation.operand, expansion.state, expansion.config);
  if (operation.operator.endsWith("+")) return VALUES.union([""], operand);
  return values.some((value) => value === "" || value.endsWith(UNKNOWN)) ? VALUES.union(values, operand) : values;
}

const isList = ({ type, text }: Syntax.WordPart): boolean =>
  type !== "Literal" && /^\$(@|\{(@|\w+\[@\])\})$/.test(text);

/** Every way to put a word's parts together. */
function concatenations(lists: readonly Values[], { config, span }: Expansion): Values {
  return (product(lists, config, span) ?? [UNKNOWN_VALUES]).map((pieces) => {
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    config.budgets.spendOrStop("characters", length, span);
    return pieces.join("");
  });
}

function markPart(part: Syntax.WordPart, quoted: boolean, expansion: Expansion): Values {
  const around = (open: string, parts: readonly Syntax.WordPart[], close: string, inQuotes: boolean): Values =>
    markParts(parts, inQuotes, expansion).map((text) => open + text + close);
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
      return splitValues(lookUpParameter(expansion.state, part.text.slice(1)), quoted, expansion.state);
    case "ParameterExpansion":
      return splitValues(parameterValues(part, expansion), quoted, expansion.state);
    case "ArithmeticExpansion":
      return UNKNOWN_VALUES;
    case "ProcessSubstitution":
      return [PIPE];
    default:
      return splitValues(UNKNOWN_VALUES, quoted, expansion.state);
  }
}

function markParts(parts: readonly Syntax.WordPart[], quoted: boolean, expansion: Expansion): Values {
  const lists = parts.map((part, index) =>
    // Braces expand first, so `$a{b,c}` reads the variables `ab` and `ac`.
    part.type === "SimpleExpansion" && parts[index + 1]?.type === "BraceExpansion"
      ? [LOOSE + UNKNOWN]
      : markPart(part, quoted, expansion),
  );
  return concatenations(lists, expansion);
}

const markWord = (word: Syntax.Word, expansion: Expansion): Values =>
  word.parts ? markParts(word.parts, false, expansion) : [markUnquoted(word.text)];

const TILDE_PREFIX = new RegExp(`^(\\w+=)?${TILDE}([\\w.+-]*)(?=/|$)`);

/** The readings of a word that starts with `~`. Another user's home is taken to be beside ours. */
function expandTilde(text: string, { state, config }: Expansion): Values {
  const match = TILDE_PREFIX.exec(text);
  if (!match) return [text];
  const [whole, assignment = "", user = ""] = match;
  const { home, platform } = config.disk;
  const variable = user === "" ? "HOME" : user === "+" ? "PWD" : user === "-" ? "OLDPWD" : undefined;
  const otherHome = (): string =>
    user === "root" && platform === "linux" ? "/root" : childPath(home, `../${user}`, platform);
  return (variable ? lookUp(state, variable) : [otherHome()]).map(
    (path) => assignment + path + text.slice(whole.length),
  );
}

/** The values of text that is neither split nor globbed: an assignment's value, a heredoc or a here-string. */
export function expandText(node: Syntax.Word | Syntax.HereDocBody, state: State, config: ExpansionConfig): Values {
  const expansion = { state, config, span: spanOf(config, node) };
  if (node.type === "HereDocBody") return node.parts ? markParts(node.parts, true, expansion).map(unmark) : [node.text];
  // Only the literal parts are unquoted here, for the sake of their escapes and tilde.
  const lists = node.parts?.map((part) => markPart(part, part.type !== "Literal", expansion)) ?? [
    [markUnquoted(node.text)],
  ];
  return concatenations(lists, expansion).flatMap((text) => expandTilde(text, expansion).map(unmark));
}

export function quoteWord(text: string): string {
  return text === "" || /\s/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : text;
}

function toWords(
  marked: readonly string[],
  raw: string,
  directory: string,
  { state, config, span }: Expansion,
): Word[] {
  const words = marked
    .flatMap((text) => text.split(SPLIT))
    .filter((field) => field !== "")
    .flatMap((field): Word[] => {
      const isGlob = GLOB_MARK.test(field) && !field.includes(UNKNOWN);
      const wide = state.hasWideGlobs;
      const texts = isGlob ? expandGlob(config, field.replaceAll(QUOTED, ""), directory, wide, span) : [unmark(field)];
      const loose = field[field.indexOf(UNKNOWN) - 1] === LOOSE;
      const fromStar = isGlob && (field === STAR || field.endsWith(`/${STAR}`));
      return texts.map((text) => ({ text, raw: quoteWord(text.replaceAll(UNKNOWN, "$_")), span, loose, fromStar }));
    });
  return words.length === 1 ? words.map((word) => ({ ...word, raw })) : words;
}

const isPlain = (node: Syntax.CommandArgument): boolean =>
  node.type === "Word" && !node.parts && !/[\\~]/.test(node.text);

/** Each reading of one written word, as the arguments that it gives. */
function expandWord(node: Syntax.CommandArgument, directory: string, state: State, config: ExpansionConfig): Word[][] {
  const span = spanOf(config, node);
  const raw = node.text;
  if (node.type === "Assignment") {
    const values = node.value.type === "Word" && !node.index ? expandText(node.value, state, config) : UNKNOWN_VALUES;
    return values.map((value) => [{ text: `${node.name}${node.append ? "+" : ""}=${value}`, raw, span }]);
  }
  if (isPlain(node)) return [[{ text: raw, raw, span }]];
  const expansion = { state, config, span };
  return markWord(node, expansion).flatMap((marked) => {
    const braced = marked.includes(OPEN_BRACE)
      ? (expandBraces(marked, config.budgets, span) ?? [LOOSE + UNKNOWN])
      : [marked];
    const readings = product(
      braced.map((text) => expandTilde(text, expansion)),
      config,
      span,
    ) ?? [UNKNOWN_VALUES];
    return readings.map((texts) => toWords(texts, raw, directory, expansion));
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
  const lists = nodes.map((node) => expandWord(node, directory, state, config));
  const span = spanOf(config, { pos: nodes[0]?.pos ?? 0, end: nodes.at(-1)?.end ?? 0 });
  return (product(lists, config, span) ?? [lists.map((readings) => readings[0] ?? [])]).map((words) => words.flat());
}
