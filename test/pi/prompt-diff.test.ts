import { expect, test } from "vitest";
import { diffLines } from "../../src/pi/prompt/diff.js";

/** Some look like the lines of a diff, or like its gaps. */
const WORDS = ["a", "b", "", "+1 a", "-2 b", "...", " 3"];

test("the lines shown turn the old text into the new", () => {
  let seed = 1;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const some = (most: number) =>
    Array.from({ length: below(most) }, () => WORDS[below(WORDS.length * 2)] ?? `line ${below(60)}`);
  const text = (lines: string[]) => lines.map((line) => `${line}\n`).join("");
  for (let round = 0; round < 500; round++) {
    const before = some(40);
    const after = before.flatMap((line) => (below(10) === 0 ? some(3) : [line]));
    const lines = diffLines(text(before), text(after));
    const removed = lines.filter(({ sign }) => sign === "-");
    expect(removed.map(({ number }) => before[Number(number) - 1])).toEqual(removed.map((line) => line.text));
    const patched = before.filter((_, at) => !removed.some(({ number }) => Number(number) === at + 1));
    for (const line of lines) if (line.sign === "+") patched.splice(Number(line.number) - 1, 0, line.text);
    expect(patched).toEqual(after);
  }
});

test("changes that are far apart stay apart", () => {
  const before = Array.from({ length: 100 }, (_, at) => `line ${at + 1}\n`).join("");
  const lines = diffLines(before, before.replace(/line ([19]0)\n/g, "row $1\n"));
  expect(lines.map(({ sign }) => sign).join("")).toBe("   -+   gap   -+   ");
});

test("texts too unlike to match up are both shown whole", () => {
  const before = Array.from({ length: 20_000 }, (_, at) => `line ${at}`);
  const after = before.toReversed();
  const lines = diffLines(before.join("\n"), after.join("\n"));
  const side = (other: string) => lines.filter(({ sign }) => sign !== other).map(({ text }) => text);
  expect([side("+"), side("-")]).toEqual([before, after]);
});

test("a new file of very many lines is numbered to its end", () => {
  expect(diffLines("", "a\n".repeat(300_000)).at(-1)).toEqual({ sign: "+", number: "300000", text: "a" });
});
