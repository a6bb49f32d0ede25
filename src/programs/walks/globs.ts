// The patterns in programs' filters. Each function gives undefined for a pattern that it does not understand.
import { type GlobStyle, globTest, type Test } from "../../basics/glob.js";
import { once } from "../../basics/once.js";

export { globTest, type Test };

/** Plain text with `.`, `\.`, `.*`, `$`, and choices in one level of brackets, which all dialects read alike. */
const SIMPLE_REGEX = /^(?:\\[./-]|\.\*|[\w./$@ -]|\||\((?:\\\.|[\w.|-])+\))+$/;

const AS_GLOB: Readonly<Record<string, string>> = { ".*": "*", ".": "?", "(": "{", ")": "}" };

/** `isExtended` says that `|` and brackets are special, as they are to `grep -E`. */
export function regexTest(regex: string, isExtended: boolean, ignoresCase: boolean): Test | undefined {
  if (!SIMPLE_REGEX.test(regex) || /\$[^|]/.test(regex) || (!isExtended && /[|()]/.test(regex))) return undefined;
  const tests = regex
    .replace(/\([^)]*\)/g, (group) => group.replaceAll("|", ","))
    .split("|")
    .map((choice) => choice.replace(/\\.|\.\*|[.()]/g, (token) => AS_GLOB[token] ?? token.slice(1)))
    .map((glob) =>
      globTest(glob.endsWith("$") ? `*${glob.slice(0, -1)}` : `*${glob}*`, { hasChoices: true, ignoresCase }),
    );
  return tests.every((test) => test !== undefined) ? (text) => tests.some((test) => test(text)) : undefined;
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
