import { ChangeSet, Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { addTest } from "../../src/playground/add-test.js";

const added = (text: string) => {
  const changes = addTest(text, { tool: "ls" });
  return changes && String(ChangeSet.of(changes, text.length).apply(Text.of(text.split("\n"))));
};

test.each([
  ["{}", '{\n  "tests": [\n    { "tool": "ls" }\n  ]\n}'],
  ['{\n  "a": 1 // b, c\n}', '{\n  "a": 1, // b, c\n  "tests": [\n    { "tool": "ls" }\n  ]\n}'],
  ['{"tests": [\n    {},\n  ]}', '{"tests": [\n    {},\n    { "tool": "ls" }\n  ]}'],
  ['{"tests": [{}]}', '{"tests": [{},\n    { "tool": "ls" }\n  ]}'],
  ['{"tests": 1}', undefined],
  ['{"a": ', undefined],
])("adds a test to %j", (text, expected) => {
  expect(added(text)).toBe(expected);
});
