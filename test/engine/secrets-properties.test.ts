// The scanner against a plain reference. The forms of a value are held to real encoders in secrets.test.ts.
import fc from "fast-check";
import { expect, test } from "vitest";
import { formsOf } from "../../src/engine/secret-forms.js";
import { CHUNK_LENGTH, compileScanner, type Found, type Secret } from "../../src/engine/secrets.js";
import { runs } from "../support/runs.js";

const windowsOf = (form: string): string[] =>
  Array.from({ length: Math.max(form.length - 11, 1) }, (_, at) => form.slice(at, at + 12));

function placesOf(word: string, text: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) places.push(at);
  return places;
}

/** How long a span must be to count, for each window of the form. */
function needsOf(form: string): number[] {
  if (form.length <= 12) return [0];
  const blanked = form
    .replace(/\\u[\da-f]{4}|\\["\\/nrt]|%[\dA-F]{2}/g, (code) => unescape(JSON.parse(`"${code}"`)).repeat(code.length))
    .replace(/[\s=]|ICAg|PT09/g, (blank) => " ".repeat(blank.length));
  const characters = [...blanked].flatMap((character) => Array(character.length).fill(character));
  const tells = windowsOf(form).map((_, at) => new Set([" ", ...characters.slice(at, at + 12)]).size > 2);
  if (tells.includes(true)) return tells.map((telling) => (telling ? 0 : Infinity));
  const firstMixed = windowsOf(form).findIndex((window) => new Set(window.split("")).size > 1);
  return tells.map((_, at) => (at === Math.max(firstMixed, 0) ? form.length : Infinity));
}

function referenceFound(secrets: Secret[], text: string): Found[] {
  const kept = secrets.filter(({ value }) => value.length >= 8).sort((a, b) => a.value.length - b.value.length);
  const windows = new Map<string, { owner: number; need: number }>();
  for (const [owner, { value }] of kept.entries()) {
    for (const form of formsOf(value)) {
      const needs = needsOf(form);
      for (const [at, window] of windowsOf(form).entries()) {
        const known = windows.get(window) ?? { owner, need: Infinity };
        windows.set(window, { owner: known.owner, need: Math.min(known.need, needs[at]) });
      }
    }
  }
  const hits = [...windows].flatMap(([window, facts]) =>
    placesOf(window, text).map((start) => ({ start, end: start + window.length, ...facts })),
  );
  const spans: typeof hits = [];
  for (const hit of hits.sort((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (!last || hit.start >= last.end) spans.push(hit);
    else {
      last.end = Math.max(last.end, hit.end);
      last.owner = Math.max(last.owner, hit.owner);
      last.need = Math.min(last.need, hit.need);
    }
  }
  const inPair = (at: number): boolean => /^[\ud800-\udbff][\udc00-\udfff]$/.test(`${text[at - 1]}${text[at]}`);
  const found: Found[] = [];
  for (const span of spans.filter(({ start, end, need }) => end - start >= need)) {
    const [start, end] = [span.start - Number(inPair(span.start)), span.end + Number(inPair(span.end))];
    const last = found.at(-1);
    if (last && start < last.end) last.end = end;
    else found.push({ start, end, name: kept[span.owner].name });
  }
  return found;
}

function expectReference(values: string[], words: string[], text: string): number {
  const secrets = values.map((value, i) => ({ name: `S${i}`, value }));
  const lower = (each: string): string => each.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const lowerText = lower(text);
  const anchors = words.flatMap((word, index) => placesOf(lower(word), lowerText).map((at) => ({ at, index })));
  const expected = { found: referenceFound(secrets, text), anchors: anchors.sort((a, b) => a.at - b.at) };
  const { scan, dispose } = compileScanner(secrets, words);
  const actual = scan(text);
  dispose();
  if (JSON.stringify(actual) !== JSON.stringify(expected)) expect(actual).toEqual(expected);
  return expected.found.length;
}

const stringOf = (units: string[], minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...units), minLength, maxLength, size: "max" });

test.each<[string, string[]]>([
  ["two letters, so that values overlap", ["a", "b"]],
  ["tokens", [..."abcdefXYZ0189_-+/"]],
  ["Unicode", ["a", "A", "š", "\u8061", "é", "😀", "😁", "\ud83d", "\ude00", "\0"]],
  ["blanks and escapes", [" ", "      ", "======", "aaaaaa", "a", "b", "\n", '"', "\\", "%", "😀😀😀"]],
])("%s", (_name, units) => {
  const piece = fc.record({
    of: fc.nat(),
    form: fc.nat(),
    from: fc.nat(9),
    cut: fc.nat(9),
    gap: stringOf(units, 0, 4),
  });
  let masks = 0;
  const numRuns = runs(150, 10_000);
  fc.assert(
    fc.property(
      fc.array(stringOf(units, 3, 26), { minLength: 1, maxLength: 5 }),
      fc.array(stringOf([..."aAbB0p _"], 1, 5), { maxLength: 64, size: "max" }),
      fc.array(piece, { maxLength: 12 }),
      fc.oneof(fc.constant(0), fc.integer({ min: CHUNK_LENGTH - 120, max: CHUNK_LENGTH })),
      (values, words, pieces, indent) => {
        const texts = pieces.map(({ of, form, from, cut, gap }) => {
          const forms = formsOf(values[of % values.length]);
          const whole = form % 2 ? forms[0] : forms[(form >> 1) % forms.length];
          return whole.slice(Math.max(from - 4, 0), whole.length - Math.max(cut - 4, 0)) + gap;
        });
        masks += expectReference(values, words, "|".repeat(indent) + texts.join(""));
      },
    ),
    { seed: 26, numRuns },
  );
  expect(masks).toBeGreaterThan(numRuns);
});

// A scanner that extended each hit, or tried each value that shares a beginning, would not end on these in a long run.
const LENGTH = runs(3, 60) * CHUNK_LENGTH;
const numbered = (prefix: string): string[] => Array.from({ length: 300 }, (_, i) => `${prefix}${i}`);

test.each<[string, string[], string]>([
  ["near misses of every length", [7, 8, 9, 10, 11, 5000].map((n) => `${"a".repeat(n)}b`), "a"],
  ["a long value of one character", ["a".repeat(CHUNK_LENGTH + 99)], "a"],
  ["one span over every chunk", ["abc".repeat(2000)], "abc"],
  ["values that share 11 characters", numbered("same-prefix"), "same-prefix"],
  ["values that share a long beginning", numbered("ab".repeat(30)), `${"ab".repeat(30)}7`],
  ["a mask every eight characters", ["abcdefgh"], "abcdefgh"],
])("text built to be slow: %s", (_name, values, unit) => {
  const text = `${"".padEnd(LENGTH, unit)}|${values[0]}`;
  expect(expectReference(values, ["aaa", "aaaa", "abc", "same"], text)).toBeGreaterThan(0);
});
