// The places where the parser reads text in another way than bash does. Each is reported as unreadable.
import { type Context, cannotRead } from "../context.js";
import { spanOf } from "../spans.js";
import type { Syntax } from "../syntax.js";

type Text = { parts?: readonly Syntax.WordPart[] } | undefined;

/** Single quotes do not stop a substitution in arithmetic, a subscript, or the default in a heredoc's `${a:-…}`. */
export function reportIgnoredQuotes(text: Text, context: Context): void {
  for (const part of text?.parts ?? []) {
    if (part.type === "SingleQuoted" || part.type === "AnsiCQuoted") {
      if (/[$`]/.test(part.value)) cannotRead(context, spanOf(context, part), "its quotes do not stop a command here");
    } else if (part.type === "Glob" || part.type === "BraceExpansion") reportIgnoredQuotes(part, context);
    else if (part.type === "ParameterExpansion" && part.operation?.type === "Default")
      reportIgnoredQuotes(part.operation.operand, context);
  }
}

/** The subscript of an array's element, as in `a=([key]=value)`. */
export function keyOf({ text, pos, parts }: Syntax.Word): Text {
  const length = text[0] === "[" ? Math.max(text.lastIndexOf("]="), text.lastIndexOf("]+=")) : 0;
  return { parts: parts?.filter((part) => part.pos < pos + length) };
}

/** The parser takes some text for plain that bash expands: `a=($(b))c`, and a `$` before a line continuation. */
export function reportHiddenExpansion(node: Syntax.Word | Syntax.LiteralPart, context: Context): void {
  if (!/[$`(]/.test(node.text)) return;
  const unescaped = node.text.replace(/\\[^\n]/g, "_");
  const hidden = node.type === "Word" ? /`|[$<>]\(|\$([{[]|\\\n)/ : /\$\\\n/;
  if (hidden.test(unescaped)) cannotRead(context, spanOf(context, node), "an expansion in it could not be parsed");
}

/** The parser takes some descriptors for arguments: `{a['b']}>file`, or `2>file` with a line continuation in it. */
export function reportMisreadDescriptors({ args, redirects }: Syntax.Command, context: Context): void {
  const candidates = args.filter(({ text }) => /^[\d{\\]/.test(text));
  if (candidates.length === 0) return;
  const starts = new Set(redirects.map(({ pos }) => pos));
  for (const word of candidates) {
    let { end } = word;
    while (context.source.startsWith("\\\n", end)) end += 2;
    const isBeforeRedirect = starts.has(end) && context.source[end] !== "&";
    if (isBeforeRedirect && /^(\d+|\{\w+(\[.*\])?\})$/s.test(word.text.replaceAll("\\\n", "")))
      cannotRead(context, spanOf(context, word), "the descriptor of a redirect could not be parsed");
  }
}
