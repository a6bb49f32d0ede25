import { createScanner, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { CONFIG_LIMITS, NOT_UTF8, TOO_DEEP, TOO_MANY_RULES } from "./limits.js";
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
const INVISIBLE = /[\u00a0\u2000-\u200d\u202f\u2060\u3000\ufeff\f\v\cZ]/g;

/** The scanner's `SyntaxKind`s. They are a `const enum`, which a file that is compiled on its own cannot import. */
const TOKEN = { openBrace: 1, closeBrace: 2, openBracket: 3, closeBracket: 4, colon: 6, unknown: 16, end: 17 };

/** A pattern is a key three objects deep: `{ "permission": { "bash": { "git *": …`. */
const PATTERN_DEPTH = 3;

/** Most files need no scan: they have nothing invisible, and too few brackets and colons to pass a limit. */
function needsScan(text: string): boolean {
  const hasMore = (mark: RegExp | string, limit: number): boolean => text.split(mark, limit + 2).length > limit + 1;
  return text.search(INVISIBLE) >= 0 || hasMore(/[{[]/, CONFIG_LIMITS.depth) || hasMore(":", CONFIG_LIMITS.rules);
}

/**
 * Enforces the limits ahead of the parser, which recurses and builds a node per token. Invisible characters outside
 * strings and comments become spaces, so that every offset stays as it is.
 */
function prepare(text: string, report: Reporter): string | undefined {
  if (!needsScan(text)) return text;
  const scanner = createScanner(text);
  const closers: number[] = [];
  let prepared = "";
  let patterns = 0;
  for (let token: number = scanner.scan(); token !== TOKEN.end; token = scanner.scan()) {
    const at = scanner.getTokenOffset();
    if (token === TOKEN.openBrace || token === TOKEN.openBracket) {
      closers.push(token === TOKEN.openBrace ? TOKEN.closeBrace : TOKEN.closeBracket);
      if (closers.length > CONFIG_LIMITS.depth) {
        report.error(at, "limit", TOO_DEEP);
        return prepared + text.slice(prepared.length, at);
      }
    } else if (token === closers.at(-1)) {
      closers.pop();
    } else if (token === TOKEN.colon && closers.length === PATTERN_DEPTH && ++patterns > CONFIG_LIMITS.rules) {
      report.error(at, "limit", TOO_MANY_RULES);
      return undefined;
    } else if (token === TOKEN.unknown) {
      prepared += text.slice(prepared.length, at) + scanner.getTokenValue().replace(INVISIBLE, " ");
    }
  }
  return prepared + text.slice(prepared.length);
}

/** A config pasted from a chat or a README keeps its Markdown fence. */
function withoutFence(text: string): string {
  return /^\s*```/.test(text) ? text.replace(/^\ufeff?```\w*/gm, (fence) => " ".repeat(fence.length)) : text;
}

/** As much of the tree as can be read. Only the first syntax error is reported, since the rest follow from it. */
export function parseJson(text: string, report: Reporter): Tree | undefined {
  // A legacy code page decodes to U+FFFD. UTF-32, and UTF-16 with no byte order mark, decode to NULs.
  const garbled = text.search(/[\0\ufffd]/);
  if (garbled >= 0) report.error(garbled, "encoding", NOT_UTF8);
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
