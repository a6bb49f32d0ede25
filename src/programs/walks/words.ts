// The names that are handed on as plain text, as in `echo a b | xargs cat`.
import type { Entry } from "../../basics/selection.js";
import type { Walk, WalkLine } from "../spec.js";

const plainPath = (path: string): string => path.replace(/^(\.\/)+(?=.)|(?<=.)\/+$/g, "");
const directoryOf = (path: string): string => /^.*(?=\/)/.exec(path)?.[0].replace(/^$/, "/") ?? ".";

/** Each word is an entry of its directory, so it is as if that directory were listed for just these. */
export function listOf(texts: readonly string[]): Walk {
  const words = texts.flatMap((text) => [text, ...text.split(/\s+|\\[n0t]/)]);
  const paths = new Set(words.filter(Boolean).map(plainPath));
  const takes = ({ shown }: Entry): boolean => paths.has(plainPath(shown));
  return { does: "list", roots: [...new Set([...paths].map(directoryOf))], selection: { maxDepth: 1, takes } };
}

export const wordsWalk = ({ operands }: WalkLine): Walk => listOf(operands);

/** For `xargs` with a heredoc or a here-string. */
export function inputWalk({ input }: WalkLine): Walk | undefined {
  const texts = input();
  return texts && listOf(texts);
}
