// Completion from schema.json, at the place that the JSON parser says the cursor is.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { getLocation, type Segment } from "jsonc-parser";
import schema from "../../schema.json" with { type: "json" };

type Schema = {
  $ref?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  enum?: string[];
  type?: string;
  description?: string;
};

const ROOT = schema as unknown as Schema & { definitions: Record<string, Schema> };

/** A schema and all that it refers to. */
function alternatives(node: Schema | boolean | undefined): Schema[] {
  if (typeof node !== "object") return [];
  const target = ROOT.definitions[node.$ref?.split("/").at(-1) ?? ""];
  return [node, ...[target, ...(node.allOf ?? []), ...(node.anyOf ?? [])].flatMap(alternatives)];
}

function schemasAt(path: readonly Segment[]): Schema[] {
  const below = (node: Schema, step: Segment): Schema[] =>
    alternatives(typeof step === "number" ? node.items : (node.properties?.[step] ?? node.additionalProperties));
  return path.reduce<Schema[]>((nodes, step) => nodes.flatMap((node) => below(node, step)), [ROOT]);
}

const keysOf = ({ properties = {} }: Schema): Completion[] =>
  Object.entries(properties)
    .filter(([, { description }]) => !description?.endsWith("It has no effect."))
    .map(([key, { description }]) => ({ label: JSON.stringify(key), displayLabel: key, info: description }));

const valuesOf = (node: Schema): Completion[] =>
  (node.type === "boolean" ? [true, false] : (node.enum ?? [])).map((value) => ({
    label: JSON.stringify(value),
    displayLabel: String(value),
  }));

export function complete(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const typed = context.matchBefore(/"?[\w$*]*/);
  const line = state.doc.lineAt(pos);
  const before = line.text.slice(0, (typed?.from ?? pos) - line.from).replace(/"(?:[^"\\]|\\.)*"/g, "");
  // In a comment, or well inside a string.
  if (!typed || /"|\/[/*]/.test(before) || (typed.text === "" && !explicit)) return null;
  const { path, isAtPropertyKey } = getLocation(state.doc.toString(), pos);
  const found = isAtPropertyKey ? schemasAt(path.slice(0, -1)).flatMap(keysOf) : schemasAt(path).flatMap(valuesOf);
  const rest = typed.text.startsWith('"') ? (/^[\w$*]*"/.exec(state.sliceDoc(pos, line.to))?.[0].length ?? 0) : 0;
  const options = [...new Map(found.map((option) => [option.label, option])).values()].map(
    (option, index): Completion => ({
      ...option,
      // In the schema's order.
      boost: -index,
      apply(view, { label }, from, to) {
        const hasColon = /^\s*:/.test(view.state.sliceDoc(to + rest, to + rest + 10));
        const insert = isAtPropertyKey && !hasColon ? `${label}: ` : label;
        view.dispatch({ changes: { from, to: to + rest, insert }, selection: { anchor: from + insert.length } });
      },
    }),
  );
  return { from: typed.from, options };
}
