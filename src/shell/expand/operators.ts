// What `${f%.bak}`, `${f/a/b}`, `${f^^}` and `${f:1:2}` make of a value that is known.
import { UNKNOWN } from "../../basics/unknown.js";
import type { Syntax } from "../syntax.js";
import { patternMatcher } from "./glob.js";
import { QUOTED, SPLIT, TILDE, unmark } from "./marks.js";

/** Gives UNKNOWN where it cannot tell. */
export type Edit = (value: string) => string;

const toUnknown: Edit = () => UNKNOWN;

/** Matching tries every piece of a value, so only short ones are edited. Beyond ASCII the locale would matter. */
export const isEditable = (value: string): boolean => /^[\t\n -~]{0,256}$/.test(value);

/** Not a pattern that is partly unknown, was split, or may hold a tilde, an escape, an extended glob or a named class. */
function matcherOf(pattern: string): ((text: string) => boolean) | undefined {
  const plain = unmark(pattern);
  const isInDoubt = pattern.includes(SPLIT) || pattern.startsWith(TILDE) || /[\\(]|\[[:=.]/.test(plain);
  return isInDoubt || !isEditable(plain) ? undefined : patternMatcher(pattern.replaceAll(QUOTED, ""));
}

/** The offsets in a value from `from` to its end. */
const offsets = (value: string, from = 0): number[] =>
  Array.from({ length: value.length + 1 - from }, (_, index) => from + index);

export function removing(operator: Syntax.ParameterRemoveOperation["operator"], pattern: string): Edit {
  const matches = matcherOf(pattern);
  if (!matches) return toUnknown;
  return (value) => {
    const cuts = operator === "##" || operator === "%" ? offsets(value).reverse() : offsets(value);
    return operator[0] === "#"
      ? value.slice(cuts.find((cut) => matches(value.slice(0, cut))))
      : value.slice(
          0,
          cuts.find((cut) => matches(value.slice(cut))),
        );
  };
}

export function replacing(operator: Syntax.ParameterReplaceOperation["operator"], pattern: string, by: string): Edit {
  const matches = matcherOf(pattern);
  // What `&` and a backslash mean in the replacement depends on the version of bash.
  if (!matches || /[&\\]/.test(by) || matches("")) return toUnknown;
  return (value) => {
    let result = "";
    for (let at = 0; at < value.length; ) {
      const ends = operator === "/%" ? [value.length] : operator === "/#" && at > 0 ? [] : offsets(value, at + 1);
      const end = ends.findLast((each) => matches(value.slice(at, each)));
      if (end !== undefined && operator !== "//") return result + by + value.slice(end);
      result += end === undefined ? value.charAt(at) : by;
      at = end ?? at + 1;
    }
    return result;
  };
}

export function changingCase(operator: Syntax.ParameterCaseOperation["operator"]): Edit {
  return (value) =>
    value.replace(operator.length === 1 ? /^./ : /.+/s, (text) =>
      operator[0] === "^" ? text.toUpperCase() : text.toLowerCase(),
    );
}

/** Where a slice starts and ends. A negative offset or length counts from the end. */
export function sliceBounds(size: number, offset: number, length = size): [start: number, end: number] {
  const start = offset < 0 ? size + offset : offset;
  return start < 0 ? [0, 0] : [start, length < 0 ? Math.max(size + length, 0) : start + length];
}
