// An awk program can run commands, write files, read others and print the environment. This finds where it does.
import type { Effect, FileUse, Meaning } from "../spec.js";
import { isPlainVariable } from "./environment.js";

const SPECIAL_NAME = /system|getline|extension|ENVIRON|ARGV|SYMTAB|@/;
const SPACE = /(?:[ \t\r]|\\\n)+|#[^\n]*/y;
const TOKEN =
  /"(?:\\.|[^"\\\n])*"|[A-Za-z_]\w*(?!\w|\\\n\w)|[\d.]+(?:[eE][+-]?\d+)?(?![\w.])|\|\||\+\+|--|>>|[<>]=|[^\w"\\]/y;
/** Awks differ on whether a slash in brackets ends it, so one that has such a slash does not match. */
const REGEX = /\/(?:\\.|\[(?:\^\]?|\]|(?![\]^]))(?:\[:\w+:\]|\\.|[^[\]\\/\n])*\]|[^[\\/\n])*\//y;
const BEFORE_VALUE = /^(print|printf|return|exit|case|do|else|in)$/;
/** After these, some awks divide and others start a regular expression. */
const AMBIGUOUS = /^(\+\+|--|length|getline)$/;
/** Stands for the `)` that closes a condition, after which a statement starts. */
const END_OF_CONDITION = ");";

const endsValue = (token = ""): boolean => /^([\w."]|\/.|[)\]]$|\+\+|--)/.test(token) && !BEFORE_VALUE.test(token);

/** True of most programs, and whichever way their strings and regular expressions are read. */
function isPlainAtSight(text: string): boolean {
  const joined = text.replaceAll("\\\n", "");
  const printAt = joined.indexOf("print");
  const mayRedirect = printAt >= 0 && joined.includes(">", printAt);
  return !mayRedirect && !SPECIAL_NAME.test(joined) && !joined.replaceAll("||", "").includes("|");
}

/** Undefined if awks may split the text in different ways. */
function tokensOf(text: string): string[] | undefined {
  const tokens: string[] = [];
  const conditions: boolean[] = [];
  for (let at = 0; at < text.length; ) {
    SPACE.lastIndex = at;
    if (SPACE.test(text)) {
      at = SPACE.lastIndex;
      continue;
    }
    const previous = tokens.at(-1) ?? "";
    if (text[at] === "/" && (AMBIGUOUS.test(previous) || previous === END_OF_CONDITION)) return undefined;
    const pattern = text[at] === "/" && !endsValue(previous) ? REGEX : TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(text)?.[0];
    if (!token) return undefined;
    at += token.length;
    if (token === "(") conditions.push(/^(if|while|for)$/.test(previous));
    tokens.push(token === ")" && conditions.pop() ? END_OF_CONDITION : token);
  }
  return tokens;
}

/** The text of a string that has no escapes and is the whole expression, unlike the one in `"out" n`. */
function literalAt(tokens: readonly string[], at: number): string | undefined {
  return /^([;})\]\n>]|$)/.test(tokens[at + 1] ?? "") ? /^"([^\\]+)"$/.exec(tokens[at] ?? "")?.[1] : undefined;
}

/** Where the statement's own `<` or `>` are: in `print (a > b) > c`, only the second. */
function redirectsOf(tokens: readonly string[]): { at: number; use: FileUse }[] {
  const found: { at: number; use: FileUse }[] = [];
  // For each open bracket, which of the two keywords have been seen in it.
  const levels: Set<string>[] = [new Set()];
  for (const [at, token] of tokens.entries()) {
    const seen = levels.at(-1) as Set<string>;
    if (token === "(" || token === "[") levels.push(new Set());
    else if (/^[)\]]/.test(token) && levels.length > 1) levels.pop();
    else if (/^[;{}]$/.test(token) || (token === "\n" && endsValue(tokens[at - 1]))) seen.clear();
    else if (/^(printf?|getline)$/.test(token)) seen.add(token === "getline" ? token : "print");
    else if (/^>>?$/.test(token) && seen.has("print")) found.push({ at, use: "redirect" });
    else if (token === "<" && seen.has("getline")) found.push({ at, use: "read" });
  }
  return found;
}

export function awkProgram(text: string): Meaning | undefined {
  if (isPlainAtSight(text)) return undefined;
  const tokens = tokensOf(text);
  if (!tokens) return { doubt: "its awk program is not understood" };
  const effect: (Effect | "unknown")[] = [];
  const files: { name: string; use: FileUse }[] = [];
  for (const { at, use } of redirectsOf(tokens)) {
    const name = literalAt(tokens, at + 1);
    // To gawk, /inet/tcp/… is a connection.
    if (name === undefined || name.startsWith("/inet")) effect.push(use === "read" ? "unknown" : "write", "unknown");
    else if (name !== "-" || use !== "read") files.push({ name: name === "-" ? "./-" : name, use });
  }
  for (const [at, token] of tokens.entries()) {
    if (token === "ENVIRON" && !isPlainVariable(literalAt(tokens, at + 2) ?? "")) effect.push("secret");
    // A change to ARGV chooses the files that are read, and SYMTAB reaches any variable.
    const isCompared = tokens[at - 1] === "=" && tokens[at - 2] === "=" && tokens[at + 1] === "[";
    if (token === "SYMTAB" || (token === "ARGV" && !isCompared)) effect.push("unknown");
  }
  // `@` loads an extension, includes a file, or calls a function whose name is computed.
  const runs = tokens.some((token) => /^(system|extension|\||@)$/.test(token));
  return runs ? { files, effect: [...effect, "run"], doubt: "its awk program runs a command" } : { files, effect };
}
