// Where a piece of a script stands in the text of the tool call, so that a prompt can point at it.
import type { Span, Word } from "./types.js";

/**
 * The offset at which a script starts in the call's text. A script that does not appear there letter for letter, as in
 * `bash -c "$cmd"`, has instead the span of the word that it came from.
 */
export type Origin = number | Span;

export function spanOf({ origin }: { origin: Origin }, node: { pos: number; end: number }): Span {
  return typeof origin === "number" ? { start: origin + node.pos, end: origin + node.end } : origin;
}

export function spanOver(words: readonly Word[], fallback: Span): Span {
  return { start: (words[0]?.span ?? fallback).start, end: (words.at(-1)?.span ?? fallback).end };
}
