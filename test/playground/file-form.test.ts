import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { formAfter, formOf, textIn } from "../../src/playground/editor/file-form.js";

test.each([
  ["", [{ from: 0, insert: "a\nb" }], "a\nb"],
  ["\ufeffa\r\n", [{ from: 0, to: 2, insert: "b\n\nc" }], "\ufeffb\r\n\r\nc"],
  ["a\rb\r", [{ from: 4, insert: "\n" }], "a\rb\r\r"],
  ["a\nb\r\nc\r\n", [{ from: 3, insert: "\r\nx" }], "a\nb\r\nx\r\nc\r\n"],
  [
    "a\r\nb\nc\rd\n",
    [
      { from: 1, to: 2 },
      { from: 4, insert: "x\n" },
    ],
    "ab\nx\nc\rd\n",
  ],
])("%j keeps its form through %j", (text, edits, expected) => {
  const form = formOf(text);
  const before = EditorState.create({ doc: text.slice(form.mark.length) });
  const { changes, newDoc } = before.update({ changes: edits });
  expect(textIn(form, before.doc)).toBe(text);
  expect(textIn(formAfter(form, before.doc, changes), newDoc)).toBe(expected);
});
