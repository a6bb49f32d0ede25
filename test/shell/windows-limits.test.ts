// PowerShell and cmd meet the limits that bash does, at the same sizes.
import { describe, expect, test } from "vitest";
import { describeMachine, openDisk } from "../../src/paths/disk.js";
import { analyseShell } from "../../src/shell/analyse.js";
import { SHELL_LIMITS } from "../../src/shell/budgets.js";
import type { Dialect } from "../../src/shell/types.js";
import { environmentOf } from "../support/policy.js";

const machine = describeMachine(environmentOf({ platform: "win32" }));

const unreadable = (dialect: Dialect, script: string): string[] =>
  analyseShell(script, openDisk(machine), { dialect }).unreadable.map(({ kind, detail }) => `${kind}: ${detail}`);

const limit = (name: string): unknown => expect.stringMatching(`^limit: .*${name}`);

describe.each<[Dialect, string, string]>([
  ["bash", "( ", " )"],
  ["powershell", "(", ")"],
  ["powershell", "$(", ")"],
  ["powershell", "@(", ")"],
  ["powershell", '"$(', ')"'],
  ["powershell", '@"\n$(', ')\n"@'],
  ["powershell", "& { ", " }"],
  ["powershell", "if ($a) { ", " }"],
  ["powershell", "try { ", " } catch {}"],
  ["powershell", "$a = ", ""],
  ["cmd", "(", ")"],
])("in %s, nesting with %j", (dialect, opener, closer) => {
  const nested = (depth: number): string => `${opener.repeat(depth)}a${closer.repeat(depth)}`;

  test("is read at 64 levels, and not at 65", () => {
    expect(unreadable(dialect, nested(SHELL_LIMITS.depth))).toEqual([]);
    expect(unreadable(dialect, nested(SHELL_LIMITS.depth + 1))).toContainEqual(limit("64 levels"));
  });

  test("meets the limit when it is never closed", () => {
    expect(unreadable(dialect, opener.repeat(100_000))).toContainEqual(limit("64 levels"));
  });
});

test.each<[Dialect, string]>([
  ["bash", ";"],
  ["powershell", ";"],
  ["powershell", "\n"],
  ["powershell", " && "],
  ["powershell", " | "],
  ["cmd", " & "],
  ["cmd", " && "],
])("in %s, 10,000 commands joined by %j are read, and no more", (dialect, separator) => {
  const script = (count: number): string => Array(count).fill("a").join(separator);
  expect(unreadable(dialect, script(10_000))).toEqual([]);
  expect(unreadable(dialect, script(10_001))).toContainEqual(limit("10,000 simple commands"));
});

test.each<Dialect>(["bash", "powershell", "cmd"])("in %s, 4 MB are read, and no more", (dialect) => {
  const script = (length: number): string => 'echo "'.padEnd(length - 1, "a").concat('"');
  expect(unreadable(dialect, script(SHELL_LIMITS.length))).toEqual([]);
  expect(unreadable(dialect, script(SHELL_LIMITS.length + 1))).toEqual([limit("4 MB")]);
});

const calls = Array.from({ length: 40 }, (_, n) => `function f${n + 1} { f${n}; f${n} }`).join("\n");

test.each([
  ["calls that double", `function f0 { a }\n${calls}\nf40`],
  ["too many directories", [..."abcdefgh"].map((name) => `cd ${name}`).join(";")],
])("in PowerShell, %s ends at a limit", (_, script) => {
  expect(unreadable("powershell", script)).toContainEqual(limit(""));
});
