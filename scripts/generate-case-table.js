// Rewrites assembly/case-table.ts from the Unicode data of the Node that runs it: `node scripts/generate-case-table.js`.
// The table is committed so that the engine folds alike on every host. Run this only to move to a newer Unicode.
import { writeFileSync } from "node:fs";

const characters = Array.from({ length: 0x110000 }, (_, point) => String.fromCodePoint(point));
const cased = characters.filter((character) => /[\p{CWCF}\p{CWCM}]/u.test(character));
const allCased = cased.join("");

/** @type {[first: number, last: number, step: number, delta: number][]} */
const runs = [];
for (const character of cased) {
  // A regular expression with the flags `iu` compares by simple case folding.
  const equals = allCased.match(new RegExp(character, "giu")) ?? [];
  const representative = equals.find((equal) => equal === equal.toLowerCase()) ?? equals[0] ?? character;
  if (representative.length !== character.length) throw new Error(`${character} folds to another UTF-16 length`);
  const point = character.codePointAt(0) ?? 0;
  const delta = (representative.codePointAt(0) ?? 0) - point;
  if (delta === 0 || point < 0x80) continue;

  const run = runs.at(-1);
  const step = point - (run?.[1] ?? 0);
  if (run?.[3] === delta && (run[0] === run[1] ? step <= 2 : step === run[2])) run.splice(1, 2, point, step);
  else runs.push([point, point, 1, delta]);
}

const rows = runs.map(
  ([first, last, ...rest]) => `0x${first.toString(16)}, 0x${last.toString(16)}, ${rest.join(", ")},`,
);
const lines = rows.flatMap((_, i) => (i % 4 === 0 ? [`  ${rows.slice(i, i + 4).join("  ")}`] : []));
writeFileSync(
  new URL("../assembly/case-table.ts", import.meta.url),
  `// Simple case folding beyond ASCII, from Unicode ${process.versions.unicode}. Written by scripts/generate-case-table.js.

/** Sorted runs of (first, last, step, delta): every step-th code point from first to last folds by adding delta. */
// biome-ignore format: four runs to a line
export const CASE_RUNS: StaticArray<i32> = [
${lines.join("\n")}
];
`,
);
