import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { ROOT, workspace } from "../support/workspace.js";

const logOf = (space) => join(dirname(space.globalConfig), "logs", "pi-permission-system-permission-review.jsonl");
const line = (event, command, more = {}) =>
  `${JSON.stringify({ timestamp: "2020-03-01T12:00:00Z", version: 1, event: `permission_request.${event}`, toolName: "bash", command, ...more })}\n`;

test.each([
  ["", "a b c d"],
  ["--action deny", "a"],
  ["--action ask", "b"],
  ["--action allow", "c d"],
  ["--outcome user_approved", "c"],
  ["--tool powershell", "d"],
  ["--session 12", "b c"],
  ["--project", "b"],
  ["--dir ..", "b c"],
  ["--since 1h", "d"],
  ["--since 2020-02-01 --until 2020-04-01", "b c"],
  ["--text SCOUT", "c"],
  ["--limit 1", "d"],
  ["--limit all --action allow --session 12", "c"],
])("log %s lists %s", (flags, expected) => {
  const space = workspace();
  space.write(`${logOf(space)}.1`, line("blocked", "a", { timestamp: "2020-01-01T12:00:00Z" }));
  space.write(
    logOf(space),
    line("waiting", "b", { sessionId: "123", cwd: join(space.cwd, "src") }) +
      line("approved", "c", {
        sessionId: "124",
        cwd: `${space.cwd}2`,
        resolution: "user_approved",
        agentName: "scout",
      }) +
      line("allowed", "d", { timestamp: new Date().toISOString(), toolName: "powershell" }),
  );
  const { status, stdout } = cli(space, ["log", "--json", ...flags.split(" ").filter(Boolean)]);
  const commands = stdout.match(/.+/g).map((each) => JSON.parse(each).command);
  expect([status, commands.join(" ")]).toEqual([0, expected]);
});

test("lists every line of the first release's log", () => {
  const file = join(ROOT, "test/stored/release-1/review.jsonl");
  const { stdout, stderr } = cli(workspace(), ["log", file], { env: { TZ: "UTC" } });
  expect([stdout.match(/.+/g).length, stderr]).toEqual([readFileSync(file, "utf8").match(/.+/g).length, ""]);
  expect(stdout).toContain('10:41:19  deny   bash cat .env  (policy_deny, rule "*.env")');
});

test("skips a damaged line, reads a file saved on Windows, and shows neither escapes nor an old line's secret", () => {
  const space = workspace();
  const text = `\ufeff${line("blocked", "echo \x1b[2J")}{"cut\n${line("blocked", "TOKEN=hunter2 a", { version: undefined })}`;
  const { stdout, stderr } = cli(space, ["log", space.write("a.jsonl", text.replaceAll("\n", "\r\n"))]);
  expect(stdout.match(/.+/g)).toHaveLength(2);
  expect(["\x1b", "hunter2"].filter((each) => stdout.includes(each))).toEqual([]);
  expect(stderr).toMatch(/^\S+a\.jsonl:2:1: warning: .* not JSON\n$/);
});

test.each([
  [[], 0, "There is no log yet"],
  [["nowhere.jsonl"], 2, "nowhere.jsonl"],
  [["."], 2, "is a directory"],
  [["--since", "yesterday"], 2, "Use an age"],
  [["--limit", "0"], 2, "whole number"],
])("log %j exits %d and says why", (args, status, why) => {
  expect(cli(workspace(), ["log", ...args])).toMatchObject({ status, stderr: expect.stringContaining(why) });
});
