// Completion at the place that the JSON parser says the cursor is.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { getLocation } from "jsonc-parser";
import { keysAt, valuesAt } from "./suggestions.js";

export function complete(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const typed = context.matchBefore(/"?[\w$*@.-]*/);
  const line = state.doc.lineAt(pos);
  const before = line.text.slice(0, (typed?.from ?? pos) - line.from).replace(/"(?:[^"\\]|\\.)*"/g, "");
  // In a comment, or well inside a string.
  if (!typed || /"|\/[/*]/.test(before) || (typed.text === "" && !explicit)) return null;
  const { path, isAtPropertyKey } = getLocation(state.doc.toString(), pos);
  const found = isAtPropertyKey ? keysAt(path.slice(0, -1)) : valuesAt(path);
  const rest = typed.text.startsWith('"') ? (/^[\w$*@.-]*"/.exec(state.sliceDoc(pos, line.to))?.[0].length ?? 0) : 0;
  const options = [...new Map(found.map((option) => [option.label, option])).values()].map(
    (option, index): Completion => ({
      ...option,
      // In the order in which they are listed.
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
