import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diffPolicies, lintPolicy } from "../../src/analysis.js";
import { createPolicy } from "../../src/index.js";
import { environmentOf } from "../support/policy.js";
import { runs } from "../support/runs.js";

/** Every word up to a length. `z` stands for the characters that no pattern has. */
function allWords(alphabet, longest) {
  const levels = [[""]];
  for (let length = 0; length < longest; length++)
    levels.push(levels[length].flatMap((word) => [...alphabet].map((char) => word + char)));
  return levels.flat();
}

function naiveMatcher(pattern, folds) {
  const body = (text) =>
    text
      .replaceAll("?", ".")
      .replace(/\*+/g, ".*")
      .replace(/[\\/]/g, folds ? "[\\\\/]" : "\\$&");
  return new RegExp(
    `^${pattern.endsWith(" *") ? `${body(pattern.slice(0, -2))}( .*)?` : body(pattern)}$`,
    folds ? "i" : "",
  );
}

describe.each([
  { platform: "linux", surface: "bash", characters: "aab **?", words: allWords("ab z", 6) },
  { platform: "win32", surface: "read", characters: "aA/\\ **?", words: allWords("a/ z", 6) },
])("$surface on $platform", ({ platform, surface, characters, words }) => {
  const environment = environmentOf({ platform });
  // A leading `/a` would be a Git Bash drive, which the naive matcher knows nothing of.
  const pattern = fc
    .string({ unit: fc.constantFrom(...characters), minLength: 1, maxLength: 3 })
    .filter((text) => !/^\/a/i.test(text))
    // Spaces around a command's pattern mean nothing, which the naive matcher does not know either.
    .filter((text) => surface !== "bash" || text === text.trim());
  const rules = fc.array(fc.tuple(pattern, fc.constantFrom("allow", "ask", "deny")), { maxLength: 6 });
  const sourcesOf = (list) => [
    {
      scope: "global",
      text: `{"permission": {"${surface}": {${list.map(([key, action]) => `\n${JSON.stringify(key)}: "${action}"`)}}}}`,
    },
  ];
  function winners(list) {
    const matchers = list.map(([key]) => naiveMatcher(key, platform === "win32"));
    return words.map((word) => matchers.findLastIndex((matcher) => matcher.test(word)));
  }

  test("lint flags exactly the rules that no word reaches", () => {
    const property = fc.property(rules, (list) => {
      const reached = new Set(winners(list));
      const flagged = lintPolicy(sourcesOf(list), environment).flatMap(({ code, rules }) =>
        ["shadowed-rule", "catch-all-last"].includes(code) ? rules : [],
      );
      expect(flagged.map(({ line }) => line - 2).sort()).toEqual(
        [...list.keys()].filter((index) => !reached.has(index)),
      );
    });
    fc.assert(property, { seed: 5, numRuns: runs(60, 500) });
  });

  test("diff finds every kind of change that some word shows, and each witness is true", () => {
    const edited = rules.chain((list) =>
      fc.tuple(
        fc.constant(list),
        fc.shuffledSubarray(list),
        rules.map((more) => more.slice(0, 2)),
        fc.nat(6),
      ),
    );
    const property = fc.property(edited, ([old, kept, added, at]) => {
      const fresh = kept.toSpliced(at, 0, ...added);
      const [before, after] = [old, fresh].map((list) => winners(list).map((index) => list[index]?.[1] ?? "ask"));
      const kinds = new Set(
        before.flatMap((action, index) => (action === after[index] ? [] : `${action} ${after[index]}`)),
      );
      const { changes, unknown } = diffPolicies(sourcesOf(old), sourcesOf(fresh), environment);
      expect(unknown).toEqual([]);
      const policies = [old, fresh].map((list) => createPolicy(sourcesOf(list), environment));
      const inText = new Set();
      for (const { surface, value, call, before, after } of changes) {
        const lookedUp = policies.map((policy) => policy.evaluate(surface, value).action);
        // A path is also matched in its absolute form, which only a call shows.
        if (lookedUp[0] !== lookedUp[1]) inText.add(lookedUp.join(" "));
        const answers = lookedUp[0] === lookedUp[1] ? policies.map((policy) => policy.decide(call).action) : lookedUp;
        expect(answers).toEqual([before, after]);
        expect(value).toMatch(/^[ -~]*$/);
      }
      expect(inText).toEqual(kinds);
    });
    fc.assert(property, { seed: 6, numRuns: runs(60, 500) });
  });
});
