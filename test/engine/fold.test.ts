import { expect, test } from "vitest";
import { foldTogether } from "../../src/engine/fold.js";

const WINDOWS = { caseInsensitive: true, windowsSeparators: true };

test.each([
  ["C:\\Users\\*", "c:/USERS/Kim", WINDOWS, "c:/users/*", "c:/users/kim"],
  // `toLowerCase` would keep the two sigmas apart, and give two characters for İ.
  ["ΟΔΟΣ\\İ", "οδοσ/\u{10400}\ud800", WINDOWS, "οδος/İ", "οδος/\u{10428}\ud800"],
  ["A\\b", "B\\a", { caseInsensitive: true }, "a\\b", "b\\a"],
  ["A\\b", "B\\a", {}, "A\\b", "B\\a"],
])("folds %s with %s", (pattern, value, options, foldedPattern, foldedValue) => {
  expect(foldTogether(pattern, value, options)).toEqual({ pattern: foldedPattern, value: foldedValue });
});
