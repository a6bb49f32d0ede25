// The values of the parts of a written word, as marked text that has not been split or globbed yet.

import { flatMap } from "../../basics/lists.js";
import { UNKNOWN } from "../../basics/unknown.js";
import { childPath } from "../../paths/syntax.js";
import { spanOf } from "../spans.js";
import { UNKNOWN_VALUES, VALUES, type Values } from "../state/alternatives.js";
import { lookUp, type State, wasAssigned } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import type { Span } from "../types.js";
import { combinations } from "./combinations.js";
import type { ExpansionConfig } from "./config.js";
import {
  ANY_MARK,
  fieldsOf,
  GLOB_MARK,
  LOOSE,
  mark,
  NAME,
  NUMBER,
  OPEN_BRACE,
  QUOTED,
  SPLIT,
  TILDE,
  unmark,
} from "./marks.js";
import { type Inner, lookUpParameter } from "./parameters.js";
import { substitutionValues } from "./substitutions.js";

/** What a process substitution stands for: a pipe, like standard input. One that is written to is like standard output. */
export const PIPE = "/dev/stdin";

/** One written word that is being expanded. */
export type Expansion = { state: State; config: ExpansionConfig; span: Span };

function markUnquoted(text: string): string {
  return text.replace(/\\(.)|[*?[\]{,}~]/gs, (char, escaped?: string) => {
    if (escaped === undefined) return mark(char);
    return escaped === "\n" ? "" : QUOTED + escaped;
  });
}

const ANY_TEXT = new RegExp(`(?<![${NUMBER}${NAME}])${UNKNOWN}`, "g");

/** An unquoted value is split at white space, and may hold globs. */
function splitValues(values: Values, quoted: boolean, state: State): Values {
  if (quoted) return values;
  const split = values.map((value) =>
    value
      .replaceAll(QUOTED, "")
      .replace(/[ \t\n]+/g, SPLIT)
      .replace(/[*?[\]]/g, mark)
      .replace(ANY_TEXT, LOOSE + UNKNOWN),
  );
  return wasAssigned(state, "IFS") || state.hasHiddenWrites ? VALUES.union(split, [LOOSE + UNKNOWN]) : split;
}

function innerOf(expansion: Expansion): Inner {
  const { state, config, span } = expansion;
  return {
    state,
    text: (word) => expandText(word, state, config),
    pattern: (word) => markWord(word, expansion),
    spend: (characters) => config.budgets.spendOrStop("characters", characters, span),
  };
}

/** The `b` of `${a:-b}`. Its own quotes hold, so `${a:+-m "b c"}` is two arguments. */
function markOperand(operand: Syntax.Word, quoted: boolean, expansion: Expansion): Values {
  const { parts } = operand;
  if (quoted && !parts?.every(({ type }) => type === "DoubleQuoted"))
    return expandText(operand, expansion.state, expansion.config);
  const literal = (text: string): Values => [
    text.replace(/\\.|[ \t\n]+|[*?[\]~]/gs, (piece) => (/^\s/.test(piece) ? SPLIT : markUnquoted(piece))),
  ];
  const lists = parts?.map((part) => (part.type === "Literal" ? literal(part.text) : markPart(part, false, expansion)));
  return concatenations(lists ?? [literal(operand.text)], expansion);
}

function markParameter(part: Syntax.ParameterExpansionPart, quoted: boolean, expansion: Expansion): Values {
  const { operation } = part;
  const split = (values: Values): Values => splitValues(values, quoted, expansion.state);
  if (operation?.type !== "Default") return split(lookUpParameter(part, innerOf(expansion)));
  const { operator } = operation;
  const { parameter, prefix, index } = part;
  const values = lookUpParameter({ parameter, prefix, index }, innerOf(expansion));
  if (operator.endsWith("?")) return split(values);
  const mayBeEmpty = values.some((value) => !/[^\0]/.test(unmark(value).trim()));
  if (operator.endsWith("+"))
    return VALUES.union(mayBeEmpty ? [""] : [], markOperand(operation.operand, quoted, expansion));
  if (!mayBeEmpty) return split(values);
  // `${a:=b}` gives the variable's new value, in which no quotes are left.
  const operand = operator.endsWith("=")
    ? split(expandText(operation.operand, expansion.state, expansion.config))
    : markOperand(operation.operand, quoted, expansion);
  return VALUES.union(split(operator[0] === ":" ? values.filter((value) => value !== "") : values), operand);
}

function isList(part: Syntax.WordPart): boolean {
  if (part.type !== "ParameterExpansion") return part.type === "SimpleExpansion" && part.text === "$@";
  return (
    (part.index?.text ?? part.parameter) === "@" &&
    !(part.operation?.type === "Default" && part.operation.operator.endsWith("-"))
  );
}

/** Every way to put a word's parts together. */
function concatenations(lists: readonly Values[], { config, span }: Expansion): Values {
  return combinations(lists, () => LOOSE + UNKNOWN, config, span).map((pieces) => {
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
      return splitValues(
        lookUpParameter({ parameter: part.text.slice(1) }, innerOf(expansion)),
        quoted,
        expansion.state,
      );
    case "ParameterExpansion":
      return markParameter(part, quoted, expansion);
    case "ArithmeticExpansion":
      return splitValues([NUMBER + UNKNOWN], quoted, expansion.state);
    case "CommandExpansion": {
      const { state, config } = expansion;
      const values = substitutionValues(part, state, config, (args, here) =>
        plainArguments(args, { ...expansion, state: here }),
      );
      return splitValues(values, quoted, state);
    }
    case "ProcessSubstitution":
      return [part.operator === ">" ? "/dev/stdout" : PIPE];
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

export const markWord = (word: Syntax.Word, expansion: Expansion): Values =>
  word.parts ? markParts(word.parts, false, expansion) : [markUnquoted(word.text)];

const TILDE_PREFIX = new RegExp(`^(\\w+=)?${TILDE}([\\w.+-]*)(?=/|$)`);

/** The readings of a word that starts with `~`. Another user's home is taken to be beside ours. */
export function expandTilde(text: string, { state, config }: Expansion): Values {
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

/** Each reading of the arguments of a command inside a word. One with a glob or braces is unknown. */
function plainArguments(args: readonly Syntax.CommandArgument[], expansion: Expansion): string[][] {
  const lists = args.map((arg) =>
    arg.type === "Word" ? flatMap(markWord(arg, expansion), (text) => expandTilde(text, expansion)) : UNKNOWN_VALUES,
  );
  return combinations(lists, () => UNKNOWN, expansion.config, expansion.span).map((texts) =>
    fieldsOf(texts).map((field) => (GLOB_MARK.test(field) || field.includes(OPEN_BRACE) ? UNKNOWN : unmark(field))),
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
  return flatMap(concatenations(lists, expansion), (text) => expandTilde(text, expansion).map(unmark));
}
