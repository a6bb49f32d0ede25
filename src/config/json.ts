import { type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { CONFIG_LIMITS, TOO_DEEP, TOO_MANY_RULES } from "./limits.js";
import type { Reporter, Tree } from "./tree.js";

const BACKSLASH_FIX = "A backslash must be doubled in JSON. Write \\\\ or, in a path, /.";

const SYNTAX_FIXES: Record<string, string> = {
  InvalidSymbol: "Unexpected text. Keys and strings need double quotes, and comments start with //.",
  InvalidNumberFormat: "This is not a valid number.",
  PropertyNameExpected: "Expected a key in double quotes.",
  ValueExpected: "Expected a value.",
  ColonExpected: 'Expected ":" after the key.',
  CommaExpected: "Expected a comma before this.",
  CloseBraceExpected: 'The file ends before its closing "}".',
  CloseBracketExpected: 'The file ends before its closing "]".',
  EndOfFileExpected: 'Text follows the closing "}". Is there one "}" too many above?',
  UnexpectedEndOfComment: 'This comment has no closing "*/".',
  UnexpectedEndOfString: "This string has no closing quote.",
  InvalidUnicode: BACKSLASH_FIX,
  InvalidEscapeCharacter: BACKSLASH_FIX,
  InvalidCharacter: "This string holds a control character. Remove or escape it.",
};

/** What editors, web pages and DOS leave between tokens. */
const INVISIBLE = /[\u00a0\u2000-\u200d\u202f\u2060\u3000\ufeff\f\v\cZ]/;

/** The offset of the last character of the string or comment that starts at `start`. */
function skip(text: string, start: number): number {
  if (text[start] === "/" && text[start + 1] === "*") return text.indexOf("*/", start + 2) + 1 || text.length;
  const inString = text[start] === '"';
  if (!inString && text[start + 1] !== "/") return start;
  let at = start + 1;
  for (; at < text.length; at++) {
    const char = text[at];
    if (char === "\n" || char === "\r" || (inString && char === '"')) break;
    if (inString && char === "\\") at++;
  }
  return at;
}

/** Enforces the limits ahead of the parser, which recurses and builds a node per token, and blanks what is invisible. */
function prepare(text: string, report: Reporter): string | undefined {
  const closers: string[] = [];
  let prepared = "";
  let patterns = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === " " || char === "\n" || char === ",") continue;
    if (char === '"' || char === "/") at = skip(text, at);
    else if (char === "{" || char === "[") {
      if (closers.push(char === "{" ? "}" : "]") <= CONFIG_LIMITS.depth) continue;
      report.error(at, "limit", TOO_DEEP);
      return prepared + text.slice(prepared.length, at);
    } else if (char === closers.at(-1)) closers.pop();
    else if (char === ":") {
      if (closers.length !== 3 || ++patterns <= CONFIG_LIMITS.rules) continue;
      report.error(at, "limit", TOO_MANY_RULES);
      return undefined;
    } else if (INVISIBLE.test(char)) prepared += `${text.slice(prepared.length, at)} `;
  }
  return prepared + text.slice(prepared.length);
}

/** A config pasted from a chat or a README keeps its Markdown fence. */
function withoutFence(text: string): string {
  return /^\s*```/.test(text) ? text.replace(/^\ufeff?```\w*/gm, (fence) => " ".repeat(fence.length)) : text;
}

/** As much of the tree as can be read. Only the first syntax error is reported, since the rest follow from it. */
export function parseJson(text: string, report: Reporter): Tree | undefined {
  const prepared = prepare(withoutFence(text), report);
  if (prepared === undefined) return undefined;
  const errors: ParseError[] = [];
  const tree = parseTree(prepared, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first && report.diagnostics.length === 0) {
    const fix = /['‘’“”„]/.test(text.charAt(first.offset))
      ? 'Use straight double quotes (") around keys and strings.'
      : SYNTAX_FIXES[printParseErrorCode(first.error)];
    report.error(first.offset, "syntax", fix ?? "This is not valid JSON.");
  }
  return tree;
}
