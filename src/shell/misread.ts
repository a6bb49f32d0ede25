// Where the parser reads text in another way than bash does. Each of these asks.
import { cannotRead, type Frame, spanOf } from "./frame.js";
import type { Syntax } from "./syntax.js";

type Text = { parts?: readonly Syntax.WordPart[] } | undefined;

/** For where single quotes stop no substitution: arithmetic, a subscript, or the default in a heredoc's `${a:-…}`. */
export function checkQuotes(text: Text, frame: Frame): void {
  for (const part of text?.parts ?? []) {
    if (part.type === "SingleQuoted" || part.type === "AnsiCQuoted") {
      if (/[$`]/.test(part.value)) cannotRead(frame, spanOf(frame, part), "its quotes do not stop a command here");
    } else if (part.type === "Glob" || part.type === "BraceExpansion") checkQuotes(part, frame);
    else if (part.type === "ParameterExpansion" && part.operation?.type === "Default")
      checkQuotes(part.operation.operand, frame);
  }
}

/** The subscript of an array's element, as in `a=([key]=value)`. */
export function keyOf({ text, pos, parts }: Syntax.Word): Text {
  const length = text[0] === "[" ? Math.max(text.lastIndexOf("]="), text.lastIndexOf("]+=")) : 0;
  return { parts: parts?.filter((part) => part.pos < pos + length) };
}

/** For text that the parser calls plain. It says so of `a=($(b))c`, and of a `$` before a line continuation. */
export function checkPlain(node: Syntax.Word | Syntax.LiteralPart, frame: Frame): void {
  const unescaped = node.text.replace(/\\[^\n]/g, "_");
  const hidden = node.type === "Word" ? /`|[$<>]\(|\$([{[]|\\\n)/ : /\$\\\n/;
  if (hidden.test(unescaped)) cannotRead(frame, spanOf(frame, node), "an expansion in it could not be parsed");
}

/** The parser takes some descriptors for arguments: `{a['b']}>file`, or `2>file` with a line continuation in it. */
export function checkDescriptors({ args, redirects }: Syntax.Command, frame: Frame): void {
  const starts = new Set(redirects.map(({ pos }) => pos));
  for (const word of args) {
    let { end } = word;
    while (frame.source.startsWith("\\\n", end)) end += 2;
    const isBeforeRedirect = starts.has(end) && frame.source[end] !== "&";
    if (isBeforeRedirect && /^(\d+|\{\w+(\[.*\])?\})$/s.test(word.text.replaceAll("\\\n", "")))
      cannotRead(frame, spanOf(frame, word), "the descriptor of a redirect could not be parsed");
  }
}
