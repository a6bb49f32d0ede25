/** Offsets into the command's text; `end` is exclusive. */
export type Span = { start: number; end: number };

/** One argument after expansion. */
export type Word = {
  /** Decoded. What is only known at run time is UNKNOWN. */
  text: string;
  /** As written, where one written word gave one argument. */
  raw: string;
  span: Span;
  /** Its unknown part is unquoted, so it may turn into options or several words. */
  loose?: boolean;
  /** It starts with a name that `find` or its like fills in, which is a path and never an option. */
  isPath?: boolean;
  /** Each of its unknown parts is a whole number, as in `"$((n + 1))p"`. */
  onlyNumbers?: boolean;
  /** It stands for a list that is not known, as `"$@"` may, so it is any number of arguments. */
  isList?: boolean;
  /** The items of the array that it declares, as in `local a=(b c)`. */
  elements?: readonly Word[];
  /** It is one of the names that a lone `*` gave. */
  fromStar?: boolean;
};

/** A word that was not written, but stands where `like` does. */
export const wordAt = (like: Word, text: string): Word => ({ text, raw: text, span: like.span });

/** Takes at least one word. */
export function joinWords(words: readonly Word[]): Word {
  const [first, last] = [words[0] as Word, words.at(-1) as Word];
  if (words.length === 1) return first;
  return {
    text: words.map(({ text }) => text).join(" "),
    raw: words.map(({ raw }) => raw).join(" "),
    span: { start: first.span.start, end: last.span.end },
  };
}
