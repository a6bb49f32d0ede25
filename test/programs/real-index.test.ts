// What git tracks is read from its index, here one that real git wrote.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createPolicy } from "../../src/index.js";
import { thisMachine } from "../../src/node/environment.js";

test("a name is told from a longer one that ends in it", () => {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "index-"));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }));
  for (const name of [".env", "prod.env", "later.txt"]) fs.writeFileSync(path.join(cwd, name), "a");
  for (const words of ["init -q", "add prod.env", "add -N later.txt"]) execFileSync("git", words.split(" "), { cwd });
  function answers(name) {
    const text = JSON.stringify({ permission: { "*": "allow", path: { [name]: "deny" } } });
    const policy = createPolicy([{ scope: "global", text }], thisMachine({ cwd }));
    return ["git grep a", "git clean -f"].map((command) => policy.decide({ tool: "bash", input: { command } }).action);
  }
  expect(answers(".env")).toEqual(["allow", "deny"]);
  expect(answers("prod.env")).toEqual(["deny", "allow"]);
  expect(answers("later.txt")).toEqual(["deny", "allow"]);
});
