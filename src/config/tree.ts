// The syntax tree that JSON and frontmatter both become, and the diagnostics that point into it.
import type { Diagnostic, Position } from "./types.js";

/** The shape of jsonc-parser's nodes, restated because the published types must not need that package. */
export type Tree = {
  type: "object" | "array" | "property" | "string" | "number" | "boolean" | "null";
  offset: number;
  value?: unknown;
  children?: Tree[];
};

export type Entry = { key: string; offset: number; value: Tree };

export type Reporter = {
  diagnostics: Diagnostic[];
  position(offset: number): Position;
  error(offset: number, code: string, message: string): void;
  warn(offset: number, code: string, message: string): void;
};

/** Of each severity, so that a flood of warnings cannot hide an error. */
const MOST_DIAGNOSTICS = 50;

/** An object's properties in the order written, duplicates included. One cut short of its value is left out. */
export function entries(object: Tree): Entry[] {
  const found: Entry[] = [];
  for (const property of object.children ?? []) {
    const key = property.children?.[0];
    const value = property.children?.[1];
    if (key && value) found.push({ key: String(key.value), offset: key.offset, value });
  }
  return found;
}

export function plainValue(tree: Tree): unknown {
  if (tree.type === "array") return (tree.children ?? []).map(plainValue);
  if (tree.type !== "object") return tree.value;
  return Object.fromEntries(entries(tree).map(({ key, value }) => [key, plainValue(value)]));
}

/** The key or list item that a path leads to, or the last one on the way. Items go by their value. */
export function offsetOf(tree: Tree, [step, ...rest]: readonly string[]): number | undefined {
  if (tree.type === "array") return tree.children?.find(({ value }) => value === step)?.offset;
  const entry = entries(tree).findLast(({ key }) => key === step);
  return entry && (offsetOf(entry.value, rest) ?? entry.offset);
}

/** Where a key or a list's string stands, and what is inside it. */
export type Landmark = { name: string; position: Position; inside: Landmark[] };

export function landmarksOf(tree: Tree, depth: number, report: Reporter): Landmark[] {
  if (depth === 0) return [];
  const items = (tree.children ?? []).map((item) => ({ key: String(item.value), offset: item.offset, value: item }));
  return (tree.type === "array" ? items : entries(tree)).map(({ key, offset, value }) => ({
    name: key,
    position: report.position(offset),
    inside: landmarksOf(value, depth - 1, report),
  }));
}

export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

function lineStarts(text: string): number[] {
  const starts = [text.startsWith("\ufeff") ? 1 : 0];
  const lines = text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
  for (let end = lines.indexOf("\n"); end >= 0; end = lines.indexOf("\n", end + 1)) starts.push(end + 1);
  return starts;
}

function lineAt(starts: readonly number[], offset: number): number {
  let low = 0;
  for (let high = starts.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function createReporter(source: string, text: string): Reporter {
  const diagnostics: Diagnostic[] = [];
  const counts = { error: 0, warning: 0 };
  const starts = lineStarts(text);
  let line = 0;

  function position(offset: number): Position {
    // The fast path "next line": rules are read in order, so most are on the line after the one found last.
    const isNext = line + 2 < starts.length && offset >= (starts[line + 1] ?? 0) && offset < (starts[line + 2] ?? 0);
    line = isNext ? line + 1 : lineAt(starts, offset);
    return { source, line: line + 1, column: Math.max(1, offset - (starts[line] ?? 0) + 1) };
  }

  const report =
    (severity: keyof typeof counts) =>
    (offset: number, code: string, message: string): void => {
      // In a file of the wrong encoding, the other faults follow from that one.
      if (diagnostics[0]?.code === "encoding") return;
      if (counts[severity]++ < MOST_DIAGNOSTICS) diagnostics.push({ severity, code, message, ...position(offset) });
    };
  return { diagnostics, position, error: report("error"), warn: report("warning") };
}
