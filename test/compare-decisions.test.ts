import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT, workspace } from "./support/workspace.js";

/** Compares this build with one that reads `from` in a config as `to`, over one file. */
function compare(name, content, [from, to] = ["", ""]) {
  const space = workspace();
  const library = JSON.stringify(pathToFileURL(join(ROOT, "dist", "index.mjs")).href);
  space.write("other/package.json", { type: "module", exports: { ".": { default: "./dist/index.js" } } });
  space.write(
    "other/dist/index.js",
    `import * as real from ${library};
    export const { memoryFileSystem } = real;
    const change = (source) => ({ ...source, text: source.text.replace(...${JSON.stringify([from, to])}) });
    export const createPolicy = (sources, ...rest) => real.createPolicy(sources.map(change), ...rest);`,
  );
  space.write(name, content);
  const args = [join(ROOT, "scripts", "compare-decisions.js"), ROOT, "other", name];
  return spawnSync(process.execPath, args, { cwd: space.cwd, encoding: "utf8" });
}

const machine = { platform: "linux", home: "/home/u", cwd: "/home/u/app", files: [], symlinks: {} };
const call = { tool: "bash", input: { command: "rm a" } };
const cases = [
  { id: "configured", ...machine, call, config: { permission: { bash: { "rm *": "deny" } } } },
  { id: "starter", ...machine, call },
];

test("versions that agree pass", () => {
  expect(compare("cases.json", cases)).toMatchObject({ status: 0, stdout: "0 of 2 decisions differ.\n" });
});

test("another action is a difference", () => {
  const { status, stdout } = compare("cases.json", cases, ["deny", "ask"]);
  expect(stdout).toMatch(/^cases.json: configured\n.*rm a.*\n {2}- deny .*\n {2}\+ ask .*\n1 of 2 /);
  expect(status).toBe(1);
});

test("the same action from another rule is a difference", () => {
  const { status, stdout } = compare("cases.json", cases, ["rm *", "r*"]);
  expect(stdout).toMatch(/- deny \(bash: rule "rm \*".*\n {2}\+ deny \(bash: rule "r\*"/);
  expect(status).toBe(1);
});

test("lines of commands and of calls are tried under every policy, from their own directory", () => {
  const rows = [{ command: "ls" }, { tool: "read", input: { path: "a" }, cwd: "/Users/u/.git" }];
  const { stdout } = compare("calls.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"), [".git", ".hg"]);
  expect(stdout).toMatch(/^calls.jsonl:2 under the deny list\n(.*\n){3}1 of 6 /);
});

test.each([
  ["calls.jsonl", '{"command": "ls"}\n{', "calls.jsonl:2: SyntaxError"],
  ["calls.jsonl", '{"cmd": "ls"}', "calls.jsonl:1: neither a command nor a call"],
  ["calls.jsonl", "", "no calls"],
  ["cases.json", "{}", "not a table of cases"],
])("%s with %j is an error, not a pass", (name, content, message) => {
  expect(compare(name, content)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
