// Adds to a config's `tests` and leaves the rest as written. jsonc-parser's `modify` would move a trailing comment.
import { findNodeAtLocation, type Node, type ParseError, parseTree, stripComments } from "jsonc-parser";

export type Insertion = { from: number; insert: string };

function append(text: string, container: Node, item: string, indent: string): Insertion[] {
  const closer = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  const end = last ? last.offset + last.length : closer;
  const needsComma = last && !stripComments(text.slice(end, closer)).includes(",");
  const from = text.slice(0, closer).trimEnd().length;
  const closerLine = text.slice(from, closer).includes("\n") ? "" : `\n${indent.slice(2)}`;
  return [...(needsComma ? [{ from: end, insert: "," }] : []), { from, insert: `\n${indent}${item}${closerLine}` }];
}

/** Undefined if the text is not a JSON object that can take one. */
export function addTest(text: string, test: Record<string, unknown>): Insertion[] | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (root?.type !== "object" || errors.length > 0) return undefined;
  const fields = Object.entries(test).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`);
  const item = `{ ${fields.join(", ")} }`;
  const tests = findNodeAtLocation(root, ["tests"]);
  if (!tests) return append(text, root, `"tests": [\n    ${item}\n  ]`, "  ");
  return tests.type === "array" ? append(text, tests, item, "    ") : undefined;
}
