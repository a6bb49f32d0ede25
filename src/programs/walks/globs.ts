// The patterns in programs' filters. Each function gives undefined for a pattern that it does not understand.
import { once } from "../../basics/once.js";
import { UNKNOWN } from "../../basics/unknown.js";

export type Test = (text: string) => boolean;

/** A regular expression with many stars can take very long on a name that almost matches. */
const MOST_STARS = 4;

const GLOB_TOKEN = /(?<=^|\/)\*\*(?:\/|$)|\*+|\?|\[[!^]?[\w.-]+\]|\{[^{}[\]\\]*\}|\\.|./gsu;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

export type GlobStyle = {
  /** As in `.gitignore`: `*` stops at a slash, `**` does not, and `{a,b}` is either. Otherwise `*` is any text. */
  isPath?: boolean;
  ignoresCase?: boolean;
};

function sourceOf(glob: string, isPath: boolean): string | undefined {
  const any = isPath ? "[^/]" : ".";
  const parts = (glob.match(GLOB_TOKEN) ?? []).map((token): string | undefined => {
    if (token[0] === "*")
      return !isPath || !/^\*\*\/?$/.test(token)
        ? `${any}*${token.endsWith("/") ? "/" : ""}`
        : token === "**"
          ? ".*"
          : "(?:.*/)?";
    if (token === "?") return any;
    if (token[0] === "[") return token.length > 1 ? token.replace("[!", "[^") : undefined;
    if (token[0] === "\\") return token.length > 1 ? literal(token.slice(1)) : undefined;
    if (token[0] !== "{" || (!isPath && token.length === 1)) return literal(token);
    if (!isPath) return /[*?]/.test(token) ? undefined : literal(token);
    const choices = token
      .slice(1, -1)
      .split(",")
      .map((choice) => sourceOf(choice, isPath));
    return token.length === 1 || choices.includes(undefined) ? undefined : `(?:${choices.join("|")})`;
  });
  return parts.includes(undefined) ? undefined : parts.join("");
}

function compile(source: string, ignoresCase: boolean | undefined): Test | undefined {
  try {
    const pattern = new RegExp(source, ignoresCase ? "isu" : "su");
    return (text) => pattern.test(text);
  } catch {
    // As for the range `[z-a]`.
    return undefined;
  }
}

export function globTest(glob: string, { isPath = false, ignoresCase }: GlobStyle = {}): Test | undefined {
  const stars = glob.replace(/\{[^{}]*\}/g, "*").match(/\*+/g)?.length ?? 0;
  const source = glob.includes(UNKNOWN) || stars > MOST_STARS ? undefined : sourceOf(glob, isPath);
  return source === undefined ? undefined : compile(`^(?:${source})$`, ignoresCase);
}

/** Plain text with `.`, `\.`, `.*`, `$`, and choices in one level of brackets, which all dialects read alike. */
const SIMPLE_REGEX = /^(?:\\[./-]|\.\*|[\w./$@ -]|\||\((?:\\\.|[\w.|-])+\))+$/;

/** `isExtended` says that `|` and brackets are special, as they are to `grep -E`. */
export function regexTest(regex: string, isExtended: boolean, ignoresCase: boolean): Test | undefined {
  const stars = regex.match(/\*/g)?.length ?? 0;
  const isUnderstood =
    SIMPLE_REGEX.test(regex) && stars <= 2 && !/\$[^|]/.test(regex) && (isExtended || !/[|()]/.test(regex));
  return isUnderstood ? compile(regex.replaceAll("\\-", "-"), ignoresCase) : undefined;
}

/** Whether any of the globs that are understood matches. The others leave nothing out. */
export function anyGlob(globs: readonly string[], style?: GlobStyle): Test {
  const tests = once(() => globs.map((glob) => globTest(glob, style)));
  return (text) => tests().some((test) => test?.(text));
}

/** For a program whose `*` crosses slashes: the globs that match these names in any directory. */
export const atAnyDepth = (globs: readonly string[]): string[] =>
  globs.flatMap((glob) => (glob[0] === "*" ? [glob] : [glob, `*/${glob}`]));

/** The last of the values, if it is a plain number. */
export function depthIn(values: readonly string[]): number | undefined {
  const last = values.at(-1) ?? "";
  return /^\d+$/.test(last) ? Number(last) : undefined;
}
