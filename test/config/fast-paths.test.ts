// Each fast path of loading a config, against the plain way to the same result.
import fc from "fast-check";
import { expect, test } from "vitest";
import { CONFIG_LIMITS } from "../../src/config/limits.js";
import { parseSource } from "../../src/config/parse.js";
import { createReporter } from "../../src/config/tree.js";
import { compileMatcher, wildcardMatch } from "../../src/engine/wildcard.js";
import { runs } from "../support/runs.js";

const textOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength });
const check = (property, long = 1000) => fc.assert(property, { seed: 7, numRuns: runs(long / 5, long) });

const gap = textOf([" ", "\t", "\n", "\r\n", "\r", '// a "b\u2028c\n', "//\r", "/* } \n*/", "/**/", "/*/*/"], 2);

test("plain rule: gives what an action in capitals gives, which is read the long way", () => {
  const pattern = fc.oneof(
    textOf([..."a7 *\b\f\n\r\t\ufffd", "//", "_comment", "action", "reason"], 2),
    fc.constantFrom(0, 1).map((over) => "a".repeat(CONFIG_LIMITS.patternLength + over)),
  );
  const surface = fc.constantFrom(
    "bash",
    "path",
    "Read",
    "paths",
    "path_read",
    "path_wrote",
    "mcp__a",
    "*",
    "",
    "\ufffd",
  );
  const map = fc.array(fc.tuple(pattern, fc.constantFrom("allow", "ask", "deny"), gap), { maxLength: 5 });
  check(
    fc.property(fc.array(fc.tuple(surface, map), { maxLength: 3 }), (surfaces) => {
      const load = (spell) => {
        const rule = ([key, action, space]) => `${space}${JSON.stringify(key)}:"${spell(action)}"`;
        const maps = surfaces.map(([key, rules]) => `"${key}":{${rules.map(rule)}}`);
        return parseSource({ text: `{"permission":{${maps}}}` });
      };
      expect(load((action) => action)).toEqual(load((action) => action.toUpperCase()));
    }),
  );
});

test("next line: a position does not depend on those asked for before it", () => {
  check(
    fc.property(textOf(["a", "bc", "\n", "\r", "\r\n"], 12), fc.array(fc.nat(24)), (text, offsets) => {
      const report = createReporter("f", text);
      const starts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map((end) => end.index + end[0].length)];
      for (const offset of offsets) {
        const before = starts.filter((start) => start <= offset);
        expect(report.position(offset)).toEqual({
          source: "f",
          line: before.length,
          column: offset - before.at(-1) + 1,
        });
      }
    }),
  );
});

test("patterns that cross into the engine together match as each does alone", () => {
  const text = (letters) => textOf([...letters, "b".repeat(900)], 4);
  const patterns = fc
    .constantFrom([..."aA *?"], [..."aA *?É", "\ud83d", "\ude00"])
    .chain((letters) => fc.array(text(letters), { maxLength: 600, size: "max" }));
  check(
    fc.property(patterns, text([..."a é😀"]), fc.boolean(), (all, value, caseInsensitive) => {
      const matcher = compileMatcher(all, { caseInsensitive });
      const found = [];
      for (let at = matcher.lastMatch(value); at >= 0; at = matcher.lastMatch(value, at)) found.unshift(at);
      expect(found).toEqual([...all.keys()].filter((at) => wildcardMatch(all[at], value, { caseInsensitive })));
    }),
    60,
  );
});
