import { describe, expect, test } from "vitest";
import {
  compileMatcher,
  compileWildcardPattern,
  compileWildcardSet,
  type MatchOptions,
  wildcardMatch,
} from "../../src/engine/wildcard.js";
import { naiveMatch } from "./naive.js";

const CASE: MatchOptions = { caseInsensitive: true };
const SEPARATORS: MatchOptions = { windowsSeparators: true };
const WINDOWS: MatchOptions = { ...CASE, ...SEPARATORS };

const CASES: [pattern: string, value: string, matches: boolean, options?: MatchOptions][] = [
  ["", "", true],
  ["", "a", false],
  ["*", "", true],
  ["*", "a/b\nc", true],
  ["a**b", "a/x/b", true],
  ["git", "git log", false],
  ["git *", "git", true],
  ["git *", "git log", true],
  ["git *", "gitk", false],
  ["git * *", "git", false],
  ["git **", "git", false],
  [" *", "", true],
  ["*.env", "a/.env", true],
  ["*.env", ".env.local", false],
  ["ab*ba", "aba", false],
  ["a*bc*cd", "abcd", false],
  ["*a?c*", "aabxabc", true],
  ["[a].+", "[a].+", true],
  ["[a]", "a", false],
  ["\\*", "\\x", true],
  ["~/*", "/home/u/a", false],
  ["?", "", false],
  ["?", "😀", true],
  ["??", "😀", false],
  ["*x?", "x😀", true],
  ["?", "\ud83d", true],
  ["\ud83d*", "😀", false],
  ["*\ude00", "😀", false],
  ["\ud83d", "\ufffd", false],
  ["a\0*", "a", false],
  ["a\0b", "a\0b", true],
  ["a", "A", false],
  ["a/b", "a\\b", false],
  ["a/b", "a\\b", false, CASE],
  ["a", "A", false, SEPARATORS],
  ["/dev/null", "/dev/null", true, WINDOWS],
  ["C:\\Users\\Kim\\AppData\\*", "c:/users/kim/appdata/x", true, WINDOWS],
  ["c:/users/kim/appdata/*", "C:\\Users\\Kim\\AppData\\x", true, WINDOWS],
  ["@[", "`{", false, CASE],
  ["ÉΣЖ", "éςж", true, CASE],
  ["\u{10400}", "\u{10428}", true, CASE],
  ["k", "\u212a", true, CASE],
  ["i", "\u0130", false, CASE],
  ["?", "\u0130", true, CASE],
  ["ss", "ß", false, CASE],
];

test.each(CASES)("%j against %j is %s", (pattern, value, matches, options) => {
  expect(naiveMatch(pattern, value, options)).toBe(matches);
  expect(wildcardMatch(pattern, value, options)).toBe(matches);
  expect(compileWildcardPattern(pattern, options).matches(value)).toBe(matches);
  expect(compileWildcardSet([pattern], options).lastMatch(value)).toBe(matches ? 0 : -1);
});

describe("a set", () => {
  test("answers with the last pattern that matches", () => {
    const set = compileWildcardSet(["git push *", "git *", "rm *", "git *", "* --force"]);
    expect(set.lastMatches(["git push", "rm x", "git push --force", "ls"])).toEqual(Int32Array.of(3, 2, 4, -1));
  });

  test("may be empty", () => {
    expect(compileWildcardSet([]).lastMatch("")).toBe(-1);
  });

  test("offers only its three methods, which ignore further arguments", () => {
    const set = compileWildcardSet(["a", "b"]);
    expect(Object.keys(set)).toEqual(["lastMatch", "lastMatches", "dispose"]);
    expect(["b", "a"].map(set.lastMatch)).toEqual([1, 0]);
  });

  test("throws after dispose, which may be repeated", () => {
    const set = compileWildcardSet(["a"]);
    set.dispose();
    const successor = compileWildcardSet(["b"]);
    set.dispose();
    compileWildcardSet(["c"]);
    expect(() => set.lastMatch("a")).toThrow("disposed");
    expect(() => set.lastMatches([])).toThrow("disposed");
    expect(successor.lastMatch("b")).toBe(0);
  });

  test("is not disturbed by a getter that uses the engine", () => {
    const patterns = Object.defineProperty(["a", ""], 1, { get: () => (wildcardMatch("x", "x") ? "b" : "") });
    expect(compileWildcardSet(patterns).lastMatches(["a", "b", "x"])).toEqual(Int32Array.of(0, 1, -1));
  });

  test.each([
    [Infinity, 2],
    [2 ** 32, 2],
    [2, 0],
    [0, -1],
    [-5, -1],
  ])("below %d finds %d", (below, index) => {
    expect(compileMatcher(["a", "b", "a"]).lastMatch("a", below)).toBe(index);
  });
});

describe("extreme sizes", () => {
  test("many stars against a long value", () => {
    expect(wildcardMatch(`${"*a".repeat(50)}*b*`, "A".repeat(50_000), WINDOWS)).toBe(false);
    expect(wildcardMatch(`${"*é?".repeat(50)}*b*`, `${"É".repeat(50_000)}B`, WINDOWS)).toBe(true);
  });

  test("a pattern deeper than any call stack", () => {
    const { matches } = compileWildcardPattern(`${"*a?".repeat(100_000)}*`);
    expect(matches("ab".repeat(100_000))).toBe(true);
    expect(matches("ab".repeat(99))).toBe(false);
  });

  test.each(["#", "#*", "*#", "*#*"])("a literal longer than one label, as in %s", (shape) => {
    const literal = Array.from({ length: 40_000 }, (_, i) => i).join("");
    const { matches } = compileWildcardPattern(shape.replace("#", literal));
    expect(matches(literal)).toBe(true);
    for (const at of [0, 65_534, 65_535, 65_536, literal.length - 65_536, literal.length - 1]) {
      expect(matches(`${literal.slice(0, at)}x${literal.slice(at + 1)}`)).toBe(false);
    }
  });

  test("a node with an edge for every kind of first byte", () => {
    const points = Array.from({ length: 0x800 + 0x110 }, (_, i) => (i < 0x800 ? i : (i - 0x800) * 0x1000 + 0x800));
    const values = points.map((point) => String.fromCodePoint(point)).filter((value) => !"*?".includes(value));
    const set = compileWildcardSet(["", "?", "*", "*x", "*x*", ...values]);
    expect([...set.lastMatches(values)]).toEqual(values.map((_, i) => i + 5));
  });
});

const wrong = (value: unknown): never => value as never;

test.each<[string, () => unknown]>([
  ["pattern must be a string, but got number", () => wildcardMatch(wrong(1), "a")],
  ["value must be a string, but got undefined", () => wildcardMatch("*", wrong(undefined))],
  ["pattern must be a string, but got null", () => compileWildcardPattern(wrong(null))],
  ["value must be a string, but got object", () => compileWildcardPattern("*").matches(wrong([]))],
  ["patterns must be an array of strings, but got string", () => compileWildcardSet(wrong("ab"))],
  ["patterns[0] must be a string, but got undefined", () => compileWildcardSet(new Array(1))],
  ["values[1] must be a string, but got number", () => compileWildcardSet(["*"]).lastMatches(["a", wrong(1)])],
])("TypeError: %s", (message, call) => {
  expect(call).toThrow(new TypeError(message));
});
