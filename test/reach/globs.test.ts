import fc from "fast-check";
import { expect, test } from "vitest";
import { globTest, regexTest } from "../../src/programs/walks/globs.js";

const SOURCES = {
  a: "a",
  b: "b",
  "/": "/",
  "?": "[^/]",
  "*a": "[^/]*a",
  "[a-b]": "[a-b]",
  "{*,a}": "([^/]*|a)",
  "{a/,}": "(a/|)",
  "/**/": "/(.*/)?",
};
const joined = (parts, maxLength) => fc.array(fc.constantFrom(...parts), { maxLength });

test("a glob matches what its regular expression does", () => {
  fc.assert(
    fc.property(joined(Object.keys(SOURCES), 4), joined(["a", "b", "/", "😀"], 5), (parts, letters) => {
      const expected = new RegExp(`^${parts.map((part) => SOURCES[part]).join("")}$`, "u").test(letters.join(""));
      return globTest(parts.join(""), { isPath: true })(letters.join("")) === expected;
    }),
    { seed: 24, numRuns: 5000 },
  );
});

test("a simple regular expression matches as it does in JavaScript", () => {
  const parts = joined(["a", "B", ".", "\\.", ".*", "|", "(a|b.)", "(a|)"], 4).filter((all) => all.length > 0);
  fc.assert(
    fc.property(
      parts,
      fc.constantFrom("", "$"),
      joined(["a", "b", "."], 4),
      fc.boolean(),
      (all, end, letters, folds) => {
        const [regex, text] = [all.join("") + end, letters.join("")];
        return regexTest(regex, true, folds)(text) === new RegExp(regex, folds ? "i" : "").test(text);
      },
    ),
    { seed: 24, numRuns: 5000 },
  );
});

// With backtracking, these would outlast any timeout.
test("many choices and stars are matched at once", () => {
  const name = `b${"a".repeat(200)}`;
  expect(globTest(`${"{*,a}".repeat(100)}b`, { isPath: true })(name)).toBe(false);
  expect(globTest(`${"*a".repeat(100)}*b`)(name)).toBe(false);
  expect(regexTest(`${"(a|a)".repeat(100)}b`, true, false)(name)).toBe(false);
});

test.each(["[z-a]", "[[:alpha:]]", "{a,{b,c}}", "a\\", "a".repeat(2000)])("glob %# is not understood", (glob) => {
  expect(globTest(glob, { isPath: true })).toBeUndefined();
});
