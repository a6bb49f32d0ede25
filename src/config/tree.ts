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

export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function createReporter(source: string, text: string): Reporter {
  const diagnostics: Diagnostic[] = [];
  const counts = { error: 0, warning: 0 };
  const lineStarts = [text.startsWith("\ufeff") ? 1 : 0];
  for (const lineEnd = /\r\n?|\n/g; lineEnd.test(text); ) lineStarts.push(lineEnd.lastIndex);

  function position(offset: number): Position {
    let low = 0;
    for (let high = lineStarts.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if ((lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { source, line: low + 1, column: Math.max(1, offset - (lineStarts[low] ?? 0) + 1) };
  }

  const report =
    (severity: Diagnostic["severity"]) =>
    (offset: number, code: string, message: string): void => {
      if (counts[severity]++ < MOST_DIAGNOSTICS) diagnostics.push({ severity, code, message, ...position(offset) });
    };
  return { diagnostics, position, error: report("error"), warn: report("warning") };
}
