import { expect, test } from "vitest";
import { awkProgram } from "../../src/programs/languages/awk.js";

const isPlain = (program) => {
  const { files = [], effect = [], doubt } = awkProgram(program) ?? {};
  return !doubt && files.length + effect.length === 0;
};

test.each([
  "{print $1} $2 > 3 {n++}",
  "/system|x/ {print a / b}",
  '{printf "%s > %s|", a, (b > c)}',
  "/a/ {getline; print}",
  'BEGIN {print ENVIRON["HOME"]}',
])("%j only reads", (program) => expect(isPlain(program)).toBe(true));

test.each([
  '{print a,\n b > "x"}',
  '{print(a) >> "x" n}',
  '{x = a / 2; system("ls"); y = b / 2}',
  '{if (a) /"/; system("ls") } # "',
  '{a++ / system("ls") / 1}',
  '/[/"]/ {system("ls")} # "',
  '{x = 1system("ls")}',
  '{"ls" | getline}',
  "{getline a[1] < f}",
  'BEGIN {ARGV[1] = ".env"}',
  '@load "x"',
])("%j is not plain", (program) => expect(isPlain(program)).toBe(false));
