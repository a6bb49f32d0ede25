// Each fast path of loading a config, against the plain way to the same result.
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/config/json.js";
import { CONFIG_LIMITS } from "../../src/config/limits.js";
import { parseSource } from "../../src/config/parse.js";
import { BUILT_IN_SURFACES } from "../../src/config/surfaces.js";
import { createReporter, entries } from "../../src/config/tree.js";
import { readWellFormed } from "../../src/config/well-formed.js";
import { compileMatcher, wildcardMatch } from "../../src/engine/wildcard.js";
import { describeMachine } from "../../src/paths/disk.js";
import { expandPattern, patternExpander } from "../../src/policy/rules/patterns.js";
import { createRuleSet, rulesOf } from "../../src/policy/rules/rule-set.js";
import { allowRule, compileTable } from "../../src/policy/rules/rule-table.js";

const textOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength });
const check = (property, numRuns = 1000) => fc.assert(property, { seed: 7, numRuns });

const MACHINES = [
  { platform: "linux", home: "/home/u", cwd: "/home/u/app" },
  { platform: "win32", home: "C:\\Users\\u", cwd: "C:\\Users\\u\\app" },
].map(describeMachine);

const gap = textOf([" ", "\t", "\n", "\r\n", "\r", '// a "b\u2028c\n', "//\r", "/* } \n*/", "/**/", "/*/*/"], 2);
const string = textOf([..."a1 */{:é😀\u00a0\u2028", "\\\\", '\\"', "\\n", "\\/", "\\u00e9", "\\ud83d"], 4).map(
  (text) => `"${text}"`,
);
const spaced = (token) => fc.tuple(gap, token, gap).map((parts) => parts.join(""));
const listOf = (item, [open, close]) =>
  fc
    .tuple(fc.array(item, { maxLength: 4 }), fc.boolean(), gap)
    .map(([items, comma, end]) => open + items.join(",") + (comma && items.length > 0 ? "," : "") + end + close);
const { json: anyJson } = fc.letrec((tie) => ({
  json: spaced(
    fc.oneof(
      { maxDepth: 3 },
      fc.oneof(string, fc.constantFrom("true", "false", "null", "0", "-0", "12", "-1.50", "2E+3", "1e999")),
      listOf(tie("json"), "[]"),
      listOf(
        fc.tuple(spaced(string), tie("json")).map((parts) => parts.join(":")),
        "{}",
      ),
    ),
  ),
}));

const ruleText = fc
  .tuple(gap, string, fc.constantFrom(":", ": ", " : "), fc.constantFrom('"allow"', '"ask"', '"deny"', '"asks"', "{}"))
  .map((parts) => parts.join(""));
/** Half are shaped as a config is, so that they have runs of rules. */
const json = fc.oneof(
  anyJson,
  listOf(ruleText, "{}").map((map) => `{"p":{"s":${map}}}`),
);

function asRead(tree) {
  const { type, offset, value, children } = tree;
  if (type === "array") return { type, offset, items: children.map(asRead) };
  if (type !== "object") return { type, offset, value };
  return { type, offset, entries: entries(tree).map((entry) => ({ ...entry, value: asRead(entry.value) })) };
}

function expectSameTree(text, fast) {
  const report = createReporter("", text);
  const plain = parseJson(text, report);
  expect(report.diagnostics).toEqual([]);
  expect(asRead(fast)).toEqual(asRead(plain));
}

test("well-formed JSON: reads every text without a fault as the parser does", () => {
  const marked = fc.tuple(fc.constantFrom("", "\ufeff"), json).map((parts) => parts.join(""));
  check(fc.property(marked, (text) => expectSameTree(text, readWellFormed(text))));
});

test("well-formed JSON: takes no text in which the parser finds a fault", () => {
  const edit = fc.tuple(fc.nat(), fc.nat(2), textOf([...'{}[]":,\\/*\n\t\0 -+.0eux\u00a0\ufeff'], 2));
  const counts = { taken: 0, refused: 0 };
  check(
    fc.property(json, edit, (good, [place, drop, put]) => {
      const at = place % (good.length + 1);
      const text = good.slice(0, at) + put + good.slice(at + drop);
      const fast = readWellFormed(text);
      counts[fast ? "taken" : "refused"]++;
      if (fast) expectSameTree(text, fast);
    }),
    4000,
  );
  expect(Math.min(counts.taken, counts.refused)).toBeGreaterThan(1000);
});

test("well-formed JSON: ends exactly at the limits", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const rules = (count) => `{"permission":{"bash":{${'"a":"ask",'.repeat(count)}}}}`;
  expect([0, 1].map((over) => Boolean(readWellFormed(nested(CONFIG_LIMITS.depth + over))))).toEqual([true, false]);
  expect([0, 1].map((over) => Boolean(readWellFormed(rules(CONFIG_LIMITS.rules + over))))).toEqual([true, false]);
});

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

test("as written: a pattern is expanded as it is on its own", () => {
  const pattern = textOf(
    [..."aC~$./\\* \t\n\u00a0'", "$HOME", "$TMPDIR", "$PI_CODING_AGENT_DIR", "/c/", "../", "{cwd}"],
    4,
  );
  check(
    fc.property(pattern, (written) => {
      for (const machine of MACHINES)
        for (const surface of BUILT_IN_SURFACES)
          expect(patternExpander(surface, machine)(written)).toBe(expandPattern(written, surface, machine));
    }),
  );
});

test("one table for both directions: each surface has the table that it would have alone", () => {
  const surfaces = ["path", "path_read", "path_write", "external_directory_read", "external_directory_write", "bash"];
  const rule = fc.tuple(fc.constantFrom(...surfaces, "path_*", "*_read"), fc.constantFrom("*", "./a", "~/b"));
  check(
    fc.property(fc.array(rule, { maxLength: 4 }), fc.shuffledSubarray(surfaces), (written, asked) => {
      const rules = written.map(([surface, pattern]) => allowRule(surface, pattern));
      const ruleSet = createRuleSet(rules, MACHINES[0]);
      for (const surface of asked) {
        const alone = compileTable(rulesOf(rules, surface), surface, MACHINES[0]);
        expect(ruleSet.table(surface)).toMatchObject({ rules: alone.rules, patterns: alone.patterns });
      }
    }),
    300,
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
