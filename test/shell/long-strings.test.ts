// V8 stops optimising regular expressions in a process that has compiled many, as a long session or a test worker has.
import { setFlagsFromString } from "node:v8";
import { expect, test } from "vitest";
import { describeMachine, openDisk } from "../../src/paths/disk.js";
import { analyseShell } from "../../src/shell/analyse.js";
import { SHELL_LIMITS } from "../../src/shell/budgets.js";
import { environmentOf } from "../support/policy.js";

setFlagsFromString("--no-regexp-optimization");

test.each([
  ['"', '"'],
  ["'", "'"],
  ['@"\n', '\n"@'],
  ["@'\n", "\n'@"],
])("PowerShell's longest string in %j is read without that help", (opener, closer) => {
  const script = `echo ${opener}`.padEnd(SHELL_LIMITS.length - closer.length, "a") + closer;
  const disk = openDisk(describeMachine(environmentOf({ platform: "win32" })));
  expect(analyseShell(script, disk, { dialect: "powershell" }).unreadable).toEqual([]);
});
