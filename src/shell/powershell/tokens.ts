// Splits the simple subset of PowerShell into words and operators. Whatever lies beyond it is reported, and the text
// around it is still split as well as it can be, so that a denied command inside a script block is found.
import { UNKNOWN } from "../../basics/unknown.js";
import { type Context, cannotRead, spanOf } from "../context.js";
import { COMMA, mark } from "../expand/marks.js";
import type { Word } from "../types.js";

/** A word's text has marks for its wildcards and its unquoted commas. */
export type Token = Word & { kind: "word" | "separator" | "redirect" };

const SKIPPED = /(?:[^\S\r\n]|`\r?\n|#[^\r\n]*|<#[\s\S]*?#>)+/y;
const SEPARATOR = /&&|\|\||[;|\r\n]/y;
const REDIRECT = /[1-6*]?>>?(&[12])?/y;
const BEYOND = /[$@]?[({]|[)}&<]/y;
const PIECE = /'((?:[^']|'')*)'|"((?:[^"`]|`[\s\S]|"")*)"|(?:\$\{[^{}]*\}|`[^\r\n]|\$(?!\()|[^\s;|&(){}<>'"`$])+/y;
const ESCAPE_OR_VARIABLE = /`([\s\S])|""|\$(?:\{([^{}]*)\}|((?:env:)?[\w?^$]+)|[({])/gi;
const ESCAPES: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  0: "",
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  v: "\v",
  u: UNKNOWN,
};

export function tokenize(context: Context, directory: () => string): Iterable<Token> {
  // PowerShell takes typographic quotes and dashes for the plain ones.
  const source = context.source
    .replace(/[‘’‚‛]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[–—―]/g, "-");
  const { home } = context.analysis.disk;
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    at += match?.[0].length ?? 0;
    return match;
  };

  const expand = (text: string): string =>
    text.replace(ESCAPE_OR_VARIABLE, (whole, escaped?: string, braced?: string, plain?: string) => {
      if (escaped !== undefined) return ESCAPES[escaped] ?? escaped;
      if (whole === '""') return '"';
      const name = (braced ?? plain ?? "").toLowerCase();
      if (name === "home" || name === "env:userprofile" || name === "env:home") return home;
      return name === "pwd" ? directory() : /^(null|true|false)$/.test(name) ? `$${name}` : UNKNOWN;
    });

  function readWord(): string | undefined {
    let text: string | undefined;
    for (let piece = take(PIECE); piece; piece = take(PIECE)) {
      const [whole, single, double] = piece;
      const isBare = single === undefined && double === undefined;
      const value = single?.replaceAll("''", "'") ?? expand(double ?? whole.replaceAll(",", COMMA));
      const isFirst = text === undefined;
      text = (text ?? "") + value.replace(/[*?[\]]/g, mark);
      // A word that starts with a string ends with it.
      if (isFirst && !isBare && source[at] !== ",") break;
    }
    return text;
  }

  function* tokens(): Iterable<Token> {
    for (take(SKIPPED); at < source.length; take(SKIPPED)) {
      const pos = at;
      const kind = take(SEPARATOR) ? "separator" : take(REDIRECT) ? "redirect" : undefined;
      const text =
        kind || (source[at + 1] !== "{" || source[at] !== "$" ? take(BEYOND) : null) ? undefined : readWord();
      if (at === pos) at++;
      const raw = source.slice(pos, at);
      const span = spanOf(context, { pos, end: at });
      const isBeyond = !kind && (text === undefined || text.includes(UNKNOWN) || /^(@(?![\w-]+\/)|--%$)/.test(raw));
      if (isBeyond) cannotRead(context, span, `"${raw.slice(0, 40)}" is beyond the PowerShell that is understood`);
      yield { kind: kind ?? (text === undefined ? "separator" : "word"), text: text ?? raw, raw, span };
    }
  }
  return tokens();
}
