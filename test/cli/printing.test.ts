import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { variants } from "../support/runs.js";
import { workspace } from "../support/workspace.js";

/** It would set the title, clear the screen in both of the ways to, and turn the text round. */
const NAME = "x\x1b]0;t\x07\x1b[2J\x9b2J\u202ey";

test("no command prints a name's control characters raw", () => {
  const space = workspace();
  const cwd = dirname(space.write(`${NAME}/a`, ""));
  const config = space.write(`${NAME}/config.json`, {
    permission: { "*": "ask", path: { "*": "allow", [`*${NAME}*`]: { action: "deny", reason: NAME } }, [NAME]: "ask" },
    tests: [{ tool: "read", value: NAME, expect: "allow" }],
    [NAME]: 1,
  });
  const call = { type: "toolCall", id: "1", name: "read", arguments: { path: NAME } };
  const session = space.write(
    `${NAME}/session.jsonl`,
    [
      { type: "session", cwd },
      { type: "message", message: { role: "assistant", content: [call] } },
    ]
      .map((line) => JSON.stringify(line))
      .join("\n"),
  );
  const entry = { event: "permission_request.denied", timestamp: "2020-01-01", toolName: NAME, path: NAME };
  const log = space.write(`${NAME}/log.jsonl`, JSON.stringify(entry));
  const claude = space.write(`${NAME}/claude.json`, { permissions: { deny: [`Read(./${NAME})`] } });
  const own = ["--config", config, "--cwd", cwd];
  const withJson = [
    ["explain", ...own, "read", NAME],
    ["explain", ...own, "bash", `cat '${NAME}'; '${NAME}'`],
    ["check", ...own, "read", NAME],
    ["lint", ...own],
    ["test", ...own],
    ["diff", "/dev/null", config],
    ["replay", ...own, "--list", session],
    ["log", log],
    ["import", claude],
    ["sandbox", "status", ...own],
  ];
  const commands = [
    ["init", "--project", "--cwd", cwd],
    ["init", "--project", "--cwd", cwd],
    ["playground", ...own, "--out", join(cwd, "page.html")],
    [NAME],
    ["check", "--mode", NAME, "read", "a"],
    ...withJson,
    ...variants(2, withJson).map((words) => [...words, "--json"]),
  ];
  for (const words of commands) {
    const { stdout, stderr } = cli(space, words);
    expect(stdout + stderr, words.join(" ")).toMatch(/\[2J/);
    expect((stdout + stderr).match(/.*[^\P{C}\n].*/gu), words.join(" ")).toBeNull();
  }
  const coloured = cli(space, withJson[0], { env: { FORCE_COLOR: "1" } }).stdout;
  expect([coloured.includes("\x1b[31mdeny"), coloured.includes("\x1b[2J")]).toEqual([true, false]);
  expect(existsSync(join(cwd, ".pi"))).toBe(true);
  const { checks } = JSON.parse(cli(space, ["check", ...own, "--json", "read", NAME]).stdout);
  expect(checks[0].rule.reason).toBe(NAME);
});
