import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

const CONFIG = '{\n"permission": {\n"*": "ask",\n"bash": {\n"git *": "allow",\n"git push *": "deny"\n}}}';

test("check exits 0, 1 and 3 for allow, deny and ask", () => {
  const space = workspace();
  space.write(space.globalConfig, CONFIG);
  expect(["git log", "git push", "make"].map((command) => cli(space, ["check", "bash", command]))).toEqual([
    { status: 0, stdout: "allow\n", stderr: "" },
    { status: 1, stdout: "deny\n", stderr: "" },
    { status: 3, stdout: "ask\n", stderr: "" },
  ]);
});

test.each([
  [["check"], /missing required argument/],
  [["check", "bash"], /needs a value/],
  [["check", "bash", "git", "push"], /too many arguments/],
  [["check", "--config", "none.json", "bash", "ls"], /none.json: no such file/],
  [["check", "--platform", "dos", "bash", "ls"], /linux, darwin, win32/],
  [["check", "--platform", "win32", "--cwd", "app", "bash", "ls"], /--cwd must be an absolute win32 path/],
  [["check", "todo", "{oops"], /not valid JSON/],
  [["chekc"], /Did you mean check/],
])("%j is wrong usage", (args, message) => {
  expect(cli(workspace(), args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("--config replaces discovery, and diagnostics have a position", () => {
  const space = workspace();
  space.write(space.globalConfig, CONFIG);
  space.write("other.json", '{\n  "colour": 1, "permission": {"*": "allow"}}');
  const { status, stderr } = cli(space, ["check", "--config", "other.json", "bash", "git push"]);
  expect(status).toBe(0);
  expect(stderr).toMatch(/^other.json:2:3: warning: Unknown key "colour"/);
});

test("--platform win32 folds, on any machine", () => {
  const space = workspace();
  space.write("c.json", { permission: { "*": "allow", path: { "~/Secret/*": "deny" } } });
  const args = [
    "check",
    "--config",
    "c.json",
    "--platform",
    "win32",
    "--home",
    "C:\\Users\\K",
    "--cwd",
    "C:\\app",
    "--json",
  ];
  const { stdout } = cli(space, [...args, "read", "c:/users/k/SECRET/a"]);
  expect(JSON.parse(stdout)).toMatchObject({
    action: "deny",
    checks: [{ surface: "path", rule: { line: expect.any(Number) } }, {}, {}],
  });
});

test("- answers each line, a damaged one too", () => {
  const space = workspace();
  space.write(space.globalConfig, CONFIG);
  const good = '{"tool":"bash","input":{"command":"git log"}}\r\n\n{"tool":"bash","value":"git push"}\n';
  expect(cli(space, ["check", "-"], { input: good })).toMatchObject({ status: 1, stdout: "allow\ndeny\n" });
  const bad = cli(space, ["check", "-"], { input: `{oops\n${good}` });
  expect(bad).toMatchObject({
    status: 2,
    stdout: "error\nallow\ndeny\n",
    stderr: expect.stringMatching(/^<stdin>:1:1: /),
  });
});

test("explain shows the rule and what it overrode, in colour only when asked", () => {
  const space = workspace();
  space.write("c.json", CONFIG);
  const args = ["explain", "--config", "c.json", "bash", "git push"];
  expect(cli(space, args)).toMatchObject({
    status: 0,
    stdout:
      'deny   bash: git push\n       bash rule "git push *" (c.json:6)\n       effects: remote-write (it changes a service)\n       overrides allow "git *" (c.json:5)\n\nDecision: deny\n',
  });
  expect(cli(space, args, { env: { FORCE_COLOR: "1" } }).stdout).toContain("\x1b[1m\x1b[31mdeny");
});

test("init writes the starter policy once", () => {
  const space = workspace();
  expect(cli(space, ["init"]).status).toBe(0);
  expect(cli(space, ["check", "read", ".env"])).toEqual({ status: 1, stdout: "deny\n", stderr: "" });
  space.write(space.globalConfig, CONFIG);
  expect(cli(space, ["init"])).toMatchObject({ status: 1, stderr: expect.stringContaining("already exists") });
  expect(readFileSync(space.globalConfig, "utf8")).toBe(CONFIG);
});
