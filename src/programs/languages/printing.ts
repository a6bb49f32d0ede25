// The text that `echo` and `printf` print. It only has to be near enough for a reader of the pipe to find what is denied.
import { UNKNOWN } from "../../basics/unknown.js";
import type { Given } from "../spec.js";

const withLineBreaks = (text: string): string =>
  text.replace(/\\([nt])/g, (_, letter) => (letter === "n" ? "\n" : "\t"));

/** A character that is given by its number, as in `\x70` or `\160`. We do not work it out, so it could spell anything. */
const BY_NUMBER = /\\([0-7]|[xuU][\da-fA-F])/;

/** A long format that is used for many values would multiply. What is past this counts as unknown. */
const MOST_CHARACTERS = 100_000;

const PLACEHOLDER = /%[-\d.]*[a-z]/g;

export function echoed({ operands, has }: Given): string[] {
  const text = operands.join(" ");
  if (!has("-e")) return [text];
  return BY_NUMBER.test(text) ? [withLineBreaks(text), UNKNOWN] : [withLineBreaks(text)];
}

/** The format is used again until no value is left, so each use is a text of its own. */
export function formatted({ operands: [format = "", ...values] }: Given): string[] {
  const pattern = withLineBreaks(format);
  const texts: string[] = [];
  let used = 0;
  // `%b` is `%s` with the escapes in its value worked out.
  function fill(placeholder: string): string {
    const value = values[used++] ?? "";
    return placeholder.endsWith("b") ? withLineBreaks(value) : value;
  }
  do texts.push(pattern.replace(PLACEHOLDER, fill));
  while (used > 0 && used < values.length && texts.length * pattern.length < MOST_CHARACTERS);
  const isCutShort = used > 0 && used < values.length;
  return isCutShort || texts.some((text) => BY_NUMBER.test(text)) ? [...texts, UNKNOWN] : texts;
}
