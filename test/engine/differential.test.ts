// The engine against the naive matcher.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isPathWithinDirectory } from "../../src/engine/path.js";
import { compileMatcher, compileWildcardSet, type MatchOptions, wildcardMatch } from "../../src/engine/wildcard.js";
import { runs } from "../support/runs.js";
import { ALL_OPTIONS, allStrings, naiveMatch } from "./naive.js";

/** Lists every match of each value by lowering `below`, so that no rule can hide behind a later one. */
function expectSameMatches(patterns: string[], values: string[], options?: MatchOptions): void {
  const matcher = compileMatcher(patterns, options);
  for (const value of values) {
    const found: number[] = [];
    for (let i = matcher.lastMatch(value); i >= 0 && found.length <= patterns.length; i = matcher.lastMatch(value, i)) {
      found.push(i);
    }
    const expected = patterns.flatMap((pattern, i) => (naiveMatch(pattern, value, options) ? [i] : [])).reverse();
    if (found.join() !== expected.join()) expect({ value, found }).toEqual({ value, found: expected });
  }
  matcher.dispose();

  const set = compileWildcardSet(patterns, options);
  // One value beyond ASCII has its neighbours folded one by one, so the ASCII ones also go by themselves.
  for (const batch of [values, values.filter((value) => /^\p{ASCII}*$/u.test(value))]) {
    expect([...set.lastMatches(batch)].join()).toBe(batch.map((value) => set.lastMatch(value)).join());
  }
  set.dispose();
}

describe("exhaustively", () => {
  const values = allStrings(["a", "é", " "], 4);
  const patterns = allStrings(["a", "é", " ", "*", "?"], 4);

  test("each pattern alone", () => {
    for (const pattern of patterns) expectSameMatches([pattern], values);
  });

  test("all patterns in one set, in either order", () => {
    expectSameMatches(patterns, values);
    expectSameMatches(patterns.toReversed(), values);
  });

  test("longer patterns of fewer symbols", () => {
    expectSameMatches(allStrings(["a", "b", "*"], 6), allStrings(["a", "b"], 6));
  });

  test.each(ALL_OPTIONS)("every pair of ASCII characters with %j", (options) => {
    const ascii = Array.from({ length: 128 }, (_, unit) => String.fromCharCode(unit));
    expectSameMatches(ascii, ascii, options);
    // A neighbour beyond ASCII takes the value off the SIMD path.
    const mixed = ascii.map((character) => `${character}é`);
    const open = ascii.map((character) => `${character}?`);
    expectSameMatches(open, mixed, options);
  });

  test("one wrong character at each place of a literal, across the SIMD and copy thresholds", () => {
    for (let length = 1; length <= 50; length++) {
      const literal = "abcdefg".repeat(8).slice(0, length);
      const spoiled = [...literal].map((_, at) => `${literal.slice(0, at)}x${literal.slice(at + 1)}`);
      const shapes = [literal, `${literal}*`, `*${literal}`, `*${literal}*`];
      expectSameMatches(shapes, [literal, `${literal}x`, `x${literal}`, literal.slice(0, -1), ...spoiled]);
    }
  });
});

describe.each(ALL_OPTIONS)("the copy into WASM with %j", (options) => {
  test("one odd character at each place of a value, across the copy thresholds", () => {
    // U+0161 and U+0141 have the low bytes of "a" and "A".
    const odd = ["A", "\\", "\x7f", "\x80", "é", "\u0161", "\u0141", "\ud800", "\ufffd", "😀"];
    const patterns = ["a", "/", ...odd].map((character) => `*${character}*`);
    for (let length = 0; length <= 66; length += runs(11, 1)) {
      const around = (character: string): string[] =>
        Array.from({ length: length + 1 }, (_, at) => "x".repeat(at) + character + "x".repeat(length - at));
      expectSameMatches(patterns, odd.flatMap(around), options);
    }
  });

  test("no value of a batch sees its neighbours", () => {
    const long = [4094, 4095, 4096, 4097, 9000].flatMap((length) => ["B".repeat(length), "a", "", "é".repeat(length)]);
    const values = [...allStrings(["a", "B", "\\"], 5), "\ud83d", "\ude00", ...long];
    expectSameMatches(["", "a", "*b", "*aB*", "*/a*", "a?", "*a*a", "😀", "?"], values, options);
  });
});

describe.each(ALL_OPTIONS)("random sets with %j", (options) => {
  const ALPHABETS: Record<string, string[]> = {
    "two letters": ["a", "b"],
    paths: ["a", "A", "/", "\\", " ", "src/", "node_modules/", "SRC\\", "some/rather/long/directory/name"],
    "wide fan-out": [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"],
    Unicode: [..."\0\n kK\u212aiI\u0130\u0131σςΣßẞéÉ中😀\u{10400}\u{10428}/\\", "\ud801", "\udc00", "plain ascii"],
  };

  test.each(Object.entries(ALPHABETS))("%s", (_name, alphabet) => {
    const symbol = fc.constantFrom(...alphabet);
    const word = fc.string({ unit: symbol, maxLength: 5 });
    const token = fc.oneof({ arbitrary: symbol, weight: 3 }, fc.constantFrom("*", "*", "?", " *"));
    const patterns = fc.array(fc.string({ unit: token, maxLength: 12, size: "max" }), { maxLength: 40, size: "max" });
    const property = fc.property(patterns, word, symbol, word, (rules, run, one, stranger) => {
      // Random values seldom match, so most are made from a rule.
      const made = rules.slice(-5).map((rule) => rule.replaceAll("*", run).replaceAll("?", one));
      const changed = made.map((value, i) => (i % 2 ? value.toUpperCase().replaceAll("/", "\\") : value + stranger));
      expectSameMatches(rules, [stranger, ...made, ...changed], options);
    });
    fc.assert(property, { seed: 1, numRuns: runs(20, 100) });
  });
});

describe.each(ALL_OPTIONS)("each fast path with %j", (options) => {
  test("a value's opening characters rule out only what cannot match", () => {
    // "a", "A" and "!" agree in their low bits. The Kelvin sign folds to "k".
    const symbols = ["a", "A", "!", "/", "\\", " ", "k", "\u212a", "é"];
    const values = allStrings(symbols, 2).flatMap((start) => [start, `${start}a`]);
    for (const start of allStrings([...symbols, "?"], 2))
      for (const set of [[`${start}*`], ["*", start], [`${start} *`, "*", "aa"]])
        expectSameMatches(set, values, options);
  });

  // One literal or a shared start is sought by its label, up to 24 by nibbles, and more by hashes.
  test.each([1, 2, 8, 9, 24, 25, 200])("%i literals after a star are found at every position", (count) => {
    const word = fc.string({ unit: fc.constantFrom(..."abcpqrAQ0/\\.é?"), minLength: 1, maxLength: 6 });
    for (const [seed, shared] of ["", "/", "src/"].entries()) {
      const words = fc.sample(word, { seed: seed + count, numRuns: count }).map((each) => shared + each);
      const values = Array.from({ length: 70 }, (_, at) => "z".repeat(at) + words[at % count] + "z".repeat(at % 3));
      const cut = values.map((value) => value.slice(0, -1));
      expectSameMatches(
        words.map((each) => `*${each}*`),
        [...values, ...cut],
        options,
      );
    }
  });

  test("there is room for every branch that can be waiting", () => {
    const patterns = Array.from({ length: 1500 }, (_, at) => "a".repeat(at) + ["?b", "*b", "*b*"][at % 3]);
    const set = compileWildcardSet(patterns, options);
    const other = compileWildcardSet(["x", "*y"], options);
    expect([set.lastMatch("a".repeat(1600)), set.lastMatch(`${"a".repeat(1600)}b`), other.lastMatch("xy")]).toEqual([
      -1, 1499, 1,
    ]);
  });
});

describe("case folding", () => {
  // Hosts differ in their Unicode version, so only blocks whose pairs are the same on all of them are compared.
  const SETTLED = /[A-\u018f\u0391-\u03af\u03b1-\u1c88\u1e00-\u1ef9\u2100-\u24ff\u{10400}-\u{104ff}]/u;
  const settled = Array.from({ length: 0x10500 }, (_, point) => String.fromCodePoint(point)).filter(
    (character) => SETTLED.test(character) && /\p{CWCM}/u.test(character),
  );
  const partnersOf = (character: string): string[] =>
    [character.toLowerCase(), character.toUpperCase()].filter((partner) => [...partner].length === 1);

  test("pairs the letters that simple case folding pairs, in matching and in containment alike", () => {
    const options = { caseInsensitive: true };
    for (const character of settled) {
      const neighbour = String.fromCodePoint((character.codePointAt(0) ?? 0) + 1);
      for (const other of [...partnersOf(character), neighbour]) {
        const same = naiveMatch(character, other, options);
        const answers = [wildcardMatch(character, other, options), isPathWithinDirectory(character, other, "win32")];
        expect([character, other, ...answers]).toEqual([character, other, same, same]);
      }
    }
  });

  test("joins no letters that simple case folding keeps apart", () => {
    const set = compileWildcardSet(settled, { caseInsensitive: true });
    const wrong = settled.filter(
      (letter) => !naiveMatch(settled[set.lastMatch(letter)] ?? "", letter, { caseInsensitive: true }),
    );
    expect(wrong).toEqual([]);
  });
});

test("a prefix may match exactly when some value that starts with it does", () => {
  const endings = allStrings(["a", "b", " "], 4);
  for (const pattern of allStrings(["a", "b", " ", "*", "?"], 4)) {
    const matcher = compileMatcher([pattern]);
    for (const prefix of allStrings(["a", "b", " "], 3)) {
      const expected = endings.some((ending) => naiveMatch(pattern, prefix + ending));
      if (matcher.mayMatchAfter(prefix) !== expected) expect({ pattern, prefix }).toEqual({ expected });
    }
    matcher.dispose();
  }
});
