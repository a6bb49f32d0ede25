// What a row of the table of shapes is.

export type Span = { start: number; end: number };

/** `read` is how far the row has read. It is not asked about anchors before that, which keeps the search linear. */
export type Sighting = { secrets: (Span & { name?: string })[]; read: number };

export type Shape = {
  /** Names the mask, unless the secret has a key of its own. */
  name: string;
  /** In lower case. The row is asked wherever the text holds one of these, in any case. */
  anchors: readonly string[];
  /**
   * The tests run each one. Secrets are marked «so». `{20}` stands for 20 random letters and digits, `{20h}` for
   * hexadecimal, `{20d}` for digits, `{20U}` for capitals and digits, and `{20b}` for base64.
   */
  examples: readonly string[];
  /** With `eager`, a value is taken even if it may be a placeholder. */
  find(text: string, at: number, eager: boolean): Sighting | undefined;
};

/** So many random characters make a secret, even if the rest of it was cut off. */
export const ENOUGH = 12;

/** The code for a terminal's colour. */
export const COLOUR = String.raw`(?:\x1b|\\u001b)\[[\d;]{0,20}[mK]`;

/** The start of a word. An escape may end in a letter or a digit, and is still no part of the word after it. */
export const WORD_START = String.raw`(?<=^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2}|\\u00[\da-fA-F]{2}|${COLOUR})`;

/** `pattern` is sticky. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const CUT = /…|\.\.\.|\r?\n?$/y;

/** Whether the text was cut short here. */
export const isCutAt = (text: string, at: number): boolean => matchAt(CUT, text, at) !== null;
