// Changes to JSON that leave the rest as written. jsonc-parser's `modify` would move comments and reformat neighbours.
import { type Node, stripComments } from "jsonc-parser";
import { parseJson } from "./json.js";
import { createReporter } from "./tree.js";

export const rootOf = (text: string): Node => parseJson(text, createReporter("", text)) as Node;
export const keyOf = (property: Node): string => String(property.children?.[0]?.value);
export const held = (property: Node): Node => property.children?.[1] as Node;

const splice = (text: string, from: number, to: number, insert: string): string =>
  text.slice(0, from) + insert + text.slice(to);

const endOf = ({ offset, length }: Node): number => offset + length;
export const textOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node));
export const replaceNode = (text: string, node: Node, by: string): string => splice(text, node.offset, endOf(node), by);

const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";
const lineStart = (text: string, at: number): number =>
  Math.max(text.lastIndexOf("\n", at - 1), text.lastIndexOf("\r", at - 1)) + 1;
const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? "";
const startsLine = (text: string, at: number): boolean => lineStart(text, at) + indentAt(text, at).length === at;

/** A file of nothing but comments gets its braces. */
export function withRoot(text: string): string {
  if (rootOf(text)) return text;
  const lineEnd = lineEndOf(text);
  return `${text}${/[^\r\n\ufeff]$/.test(text) ? lineEnd : ""}{}${lineEnd}`;
}

/** The comma after an item, or -1. */
function commaAfter(text: string, item: Node): number {
  const siblings = item.parent?.children ?? [];
  const until = siblings[siblings.indexOf(item) + 1]?.offset ?? endOf(item.parent ?? item);
  const between = text.slice(endOf(item), until);
  const commas = [...between.matchAll(/,/g)].map(({ index }) => index);
  const found = commas.find((at) => stripComments(between.slice(0, at + 1)).includes(","));
  return found === undefined ? -1 : endOf(item) + found;
}

/** Adds an item at the end of an object or a list, laid out as its neighbours are. */
export function appendItem(text: string, container: Node, item: string): string {
  const closer = endOf(container) - 1;
  const last = container.children?.at(-1);
  const from = text.slice(0, closer).trimEnd().length;
  const hasTrailingComma = last !== undefined && commaAfter(text, last) >= 0;
  const isClosedBelow = /[\r\n]/.test(text.slice(from, closer));
  const [lineEnd, outer] = [lineEndOf(text), indentAt(text, container.offset)];
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const indent = last && startsLine(text, last.offset) ? indentAt(text, last.offset) : outer + step;
  const staysOnLine = !isClosedBelow && (last ? !startsLine(text, last.offset) : false);
  const added = `${staysOnLine ? " " : lineEnd + indent}${item}${hasTrailingComma ? "," : ""}`;
  const longer = splice(text, from, from, last || isClosedBelow ? added : added + lineEnd + outer);
  return last && !hasTrailingComma ? splice(longer, endOf(last), endOf(last), ",") : longer;
}

/** Adds an item ahead of another, and of the comment lines above that one. */
export function insertBefore(text: string, next: Node, item: string): string {
  if (!startsLine(text, next.offset)) return splice(text, next.offset, next.offset, `${item}, `);
  const lineEnd = lineEndOf(text);
  let at = lineStart(text, next.offset);
  const above = (): number => lineStart(text, at - lineEnd.length);
  while (above() < at && /^[ \t]*\/\/(?!.*\*\/)/.test(text.slice(above(), at))) at = above();
  return splice(text, at, at, `${indentAt(text, next.offset)}${item},${lineEnd}`);
}

/** Takes an item out, with its line if nothing else is on that. The comments around it stay. */
export function removeItem(text: string, item: Node): string {
  const comma = commaAfter(text, item);
  const previous = comma < 0 ? item.parent?.children?.at(-2) : undefined;
  // With no comment beside it, a last item goes exactly as `appendItem` put it there.
  if (previous && text.slice(endOf(previous), item.offset).trim() === "," && /^\s*[\]}]/.test(text.slice(endOf(item))))
    return splice(text, endOf(previous), endOf(item), "");
  const rest = (comma < 0 ? text : splice(text, comma, comma + 1, "")).slice(endOf(item)).replace(/^[ \t]+/, "");
  const hasOwnLine = startsLine(text, item.offset) && /^[\r\n]/.test(rest);
  const shorter = hasOwnLine
    ? text.slice(0, lineStart(text, item.offset)) + rest.replace(/^(\r\n?|\n)/, "")
    : text.slice(0, item.offset) + rest;
  const spare = previous ? commaAfter(text, previous) : -1;
  return spare < 0 ? shorter : splice(shorter, spare, spare + 1, "");
}
