// Splits the simple subset of PowerShell into words and operators. Whatever lies beyond it is reported, and the text
// around it is still split as well as it can be, so that a denied command inside a script block is found.

import { UNKNOWN } from "../../basics/unknown.js";
import { type Context, cannotRead } from "../context.js";
import { spanOf } from "../spans.js";
import type { Word } from "../types.js";

export type Token = Word & {
  kind: "word" | "separator" | "redirect";
  /** A word's text, split at its unquoted commas: `a,'b,c'` is a list of two. */
  items: readonly string[];
};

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

/** Splits unquoted text at its commas, apart from any in a variable's name such as `${a,b}`. */
function splitAtCommas(text: string): string[] {
  const items: string[] = [];
  let start = 0;
  for (const { 1: comma, index } of text.matchAll(/(`?,)|`.|\$(?:\{[^{}]*\}|[\w?^$]+)/gs)) {
    if (!comma) continue;
    items.push(text.slice(start, index));
    start = index + comma.length;
  }
  return [...items, text.slice(start)];
}

export function tokenize(context: Context, directory: () => string): Iterable<Token> {
  // PowerShell takes typographic quotes and dashes for the plain ones.
  const source = context.source
    .replace(/[‘’‚‛]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[–—―]/g, "-");
  const { home } = context.disk;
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

  /** The items of the word that starts here; none if no word does. */
  function readWord(): string[] {
    const items: string[] = [];
    for (let piece = take(PIECE); piece; piece = take(PIECE)) {
      const [whole, single, double] = piece;
      const quoted = single?.replaceAll("''", "'") ?? (double === undefined ? undefined : expand(double));
      const [head, ...rest] = quoted === undefined ? splitAtCommas(whole).map(expand) : [quoted];
      const isFirst = items.length === 0;
      items.push((items.pop() ?? "") + head);
      for (const item of rest) items.push(item);
      // A word that starts with a string ends with it.
      if (isFirst && quoted !== undefined && source[at] !== ",") break;
    }
    return items;
  }

  function* tokens(): Iterable<Token> {
    for (take(SKIPPED); at < source.length; take(SKIPPED)) {
      const pos = at;
      const kind = take(SEPARATOR) ? "separator" : take(REDIRECT) ? "redirect" : undefined;
      const isOperator = kind || (!source.startsWith("${", at) && take(BEYOND));
      const items = isOperator ? [] : readWord();
      const text = items.length > 0 ? items.join(",") : undefined;
      if (at === pos) at++;
      const raw = source.slice(pos, at);
      const span = spanOf(context, { pos, end: at });
      const isBeyond = !kind && (text === undefined || text.includes(UNKNOWN) || /^(@(?![\w-]+\/)|--%$)/.test(raw));
      if (isBeyond) cannotRead(context, span, `"${raw.slice(0, 40)}" is beyond the PowerShell that is understood`);
      yield { kind: kind ?? (text === undefined ? "separator" : "word"), text: text ?? raw, raw, span, items };
    }
  }
  return tokens();
}
