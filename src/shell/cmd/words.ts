// Variables, quotes and wildcards: from cmd's text and tokens to the words that a command gets.

import { UNKNOWN } from "../../basics/unknown.js";
import { type Context, cannotRead } from "../context.js";
import { expandGlob } from "../expand/glob.js";
import { mark } from "../expand/marks.js";
import { noteSecret } from "../interpret/expansions.js";
import { pathOf } from "../path-of.js";
import { DOTGLOB, NOCASEGLOB } from "../state/glob-options.js";
import { lookUp, type State } from "../state/state.js";
import type { Span, Word } from "../types.js";
import type { Token } from "./parse.js";

/** What the variables of the enclosing `for` loops hold. */
export type Bindings = ReadonlyMap<string, string>;

/** Where a command runs. `named` holds the variables that the whole text refers to, in upper case. */
export type Scope = { context: Context; bindings: Bindings; named: ReadonlySet<string> };

const VARIABLE = /%([a-z_]\w*(?:\(x86\))?)%/gi;
const EDITED_VARIABLE = /%[a-z_]\w*:(~|[^%=]{1,256}=)[^%]{0,256}%/i;
/** An unknown part of the script, a variable of the environment, or that of a loop with its modifiers. */
const REFERENCE = /\$\{_\}|%[a-z_]\w+(?:\(x86\))?%|%%?(~[a-z]{0,12}?)?([a-z])(?!(?<=~[a-z]*)[a-z])(%?)/gi;

/** What a token counts for beyond its length, so that a loop cannot repeat thousands of short ones for long. */
const TOKEN_COST = 64;

export const namedVariables = (source: string): Set<string> =>
  new Set([...source.replaceAll("^", "").matchAll(/%(\w+)(?=[%:])/g)].map(([, name = ""]) => name.toUpperCase()));

/** Undefined stands for a value from the environment. A name in lower case may be one that the shell did not export. */
function valuesOf(name: string, state: State, { disk }: Context): (string | undefined)[] {
  const stored = [...state.variables.keys()].filter((key) => key.toUpperCase() === name);
  const values = stored.flatMap((key) => lookUp(state, key));
  if (stored.includes(name)) return values;
  const directories = state.directories.map((path) => (path.includes(UNKNOWN) ? undefined : path));
  return [...values, ...(name === "CD" ? directories : [name === "TEMP" || name === "TMP" ? disk.tmpDir : undefined])];
}

/** cmd puts the values in before it parses, so they can hold operators. There is one text for each choice of values. */
export function withVariables(state: State, span: Span, context: Context): string[] {
  const { source, budgets } = context;
  if (EDITED_VARIABLE.test(source)) cannotRead(context, span, "it edits the value of a variable");
  let texts = [source];
  for (const name of new Set([...source.matchAll(VARIABLE)].map(([, each = ""]) => each.toUpperCase()))) {
    budgets.spendOrStop("steps", 1, span);
    noteSecret(name, state, context);
    const values = valuesOf(name, state, context);
    if (values.every((value) => value === undefined)) continue;
    if (values.some((value) => value?.includes(UNKNOWN)))
      cannotRead(context, span, "the script that it runs is computed");
    const substitute = (text: string, value: string | undefined): string => {
      budgets.spendOrStop("characters", text.length, span);
      budgets.spendOrStop("steps", 1, span);
      return text.replace(VARIABLE, (whole, each: string) => {
        if (value === undefined || each.toUpperCase() !== name) return whole;
        budgets.spendOrStop("characters", value.length, span);
        return value.replaceAll(UNKNOWN, "${_}");
      });
    };
    texts = texts.flatMap((text) => values.map((value) => substitute(text, value)));
  }
  return texts;
}

export const unquoted = (raw: string): string => raw.replaceAll('"', "");

/** `%~nxi` and its like. Those that ask the disk, such as `%~zi`, are unknown. */
function modified(value: string, modifiers: string, directory: string, context: Context): string {
  if (modifiers === "") return value;
  if (modifiers === "~") return unquoted(value);
  if (value.includes(UNKNOWN) || /[^~fdpnx]/.test(modifiers)) return UNKNOWN;
  const path = pathOf(context, unquoted(value), directory);
  if (modifiers.includes("f")) return path;
  const cut = Math.max(path.lastIndexOf("\\"), path.lastIndexOf("/")) + 1;
  const dot = path.lastIndexOf(".") < cut ? path.length : path.lastIndexOf(".");
  const parts = { d: path.slice(0, 2), p: path.slice(2, cut), n: path.slice(cut, dot), x: path.slice(dot) };
  return Object.entries(parts)
    .map(([letter, part]) => (modifiers.includes(letter) ? part : ""))
    .join("");
}

/** The token with the loops' variables put in. In `raw`, what is not known stays as it was written. */
export function resolve(token: Token, directory: string, { context, bindings }: Scope): Token & { text: string } {
  context.budgets.spendOrStop("characters", token.raw.length + TOKEN_COST, token.span);
  const put = (keepsUnknown: boolean): string =>
    token.raw.replace(REFERENCE, (whole, modifiers = "", letter = "", closing = "") => {
      const bound = bindings.get(letter);
      if (bound === undefined && letter && !closing) return whole;
      const value = bound === undefined ? UNKNOWN : modified(bound, modifiers.toLowerCase(), directory, context);
      // In `%a%b` the second sign starts another variable of a loop.
      if (bound !== undefined && closing) cannotRead(context, token.span, "it joins the variables of loops");
      context.budgets.spendOrStop("characters", value.length, token.span);
      return keepsUnknown && value.includes(UNKNOWN) ? whole : value;
    });
  return { ...token, raw: put(true), text: put(false) };
}

/** A program's arguments end at blanks, and those of cmd's own commands also at the `signs`. */
export function toWords(tokens: readonly Token[], directory: string, scope: Scope, signs = ""): Word[] {
  const field = new RegExp(`(?:"[^"]*"?|[^\\s"${signs}]+)+`, "g");
  return tokens.flatMap((token) => {
    const { text, raw, span } = resolve(token, directory, scope);
    const fields = text.match(field) ?? [];
    return fields.map((each) => {
      const written = fields.length === 1 && each.includes(UNKNOWN) ? raw : each.replaceAll(UNKNOWN, "${_}");
      const loose = each.replace(/"[^"]*"?/g, "").includes(UNKNOWN);
      return { text: unquoted(each), raw: written, span, loose };
    });
  });
}

/** The names that a word's `*` and `?` match, or the word itself if there are none. `kind` keeps only files or folders. */
export function matchesOf(word: Word, directory: string, context: Context, kind?: "file" | "directory"): Word[] {
  if (!/[*?]/.test(word.text) || /^(-|\/[^/\\]*$)/.test(word.text)) return [word];
  const fromStar = /(^|[\\/])\*(\.\*)?$/.test(word.text);
  const marked = word.text.replace(/\.\*$/, "*").replace(/[*?]/g, mark);
  const names = expandGlob(context, marked, directory, DOTGLOB | NOCASEGLOB, word.span).filter((name) => {
    const found = name.includes(UNKNOWN) ? undefined : context.disk.resolve(pathOf(context, name, directory)).kind;
    return found && (!kind || found === kind);
  });
  return names.length > 0
    ? names.map((text) => ({ text, raw: text, span: word.span, fromStar }))
    : [{ ...word, fromStar }];
}
