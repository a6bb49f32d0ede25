import { describe, expect, test } from "vitest";
import { importPolicy } from "../../src/analysis.js";
import { callFor } from "../../src/config/surfaces.js";
import { createPolicy } from "../../src/index.js";
import { environmentOf } from "../support/policy.js";

function imported(format, config, options) {
  const { text, notes } = importPolicy(format, JSON.stringify(config), options);
  const policy = createPolicy([{ scope: "global", text }], environmentOf());
  expect(policy.diagnostics).toEqual([]);
  /** Takes "tool value". */
  const answer = (call) => policy.decide(callFor(...call.split(/ (.*)/s))).action;
  return {
    text,
    notes,
    answers: (expected) => Object.fromEntries(Object.keys(expected).map((call) => [call, answer(call)])),
  };
}

describe("Claude Code", () => {
  test.each([
    [
      { deny: ["Bash(git push:*)"], ask: ["Bash(git *)"], allow: ["Bash(git log *)", "Bash(ls)"] },
      {
        "bash git push": "deny",
        "bash git log": "ask",
        "bash ls": "allow",
        "bash ls a": "ask",
        "powershell ls": "ask",
      },
    ],
    [
      { allow: ["Edit(src/*.ts)", "Edit(src/lib/**)"] },
      { "edit src/a.ts": "allow", "write src/b/a.ts": "ask", "write src/lib/c/d": "allow", "write x/src/a.ts": "ask" },
    ],
    [
      { allow: ["Edit(*.md)", "Edit(/docs/**/*.txt)"] },
      {
        "edit a/b.md": "allow",
        "edit ../b.md": "ask",
        "edit docs/a.txt": "allow",
        "edit docs/b/a.txt": "allow",
        "edit a.txt": "ask",
      },
    ],
    [
      { allow: ["Read(~/lib/**)", "Read(//etc/hosts)"] },
      { "grep ~/lib/a": "allow", "read /etc/hosts": "allow", "read /etc/passwd": "ask", "write ~/lib/a": "ask" },
    ],
    [
      {
        allow: ["Read", "Edit", "Bash"],
        ask: ["Read(*)"],
        deny: ["Read(.env)", "Read(secrets/**)", "Edit(a/**/k[0-9])"],
      },
      {
        "read b/.env": "deny",
        "write .env": "deny",
        "bash cat x/secrets/a": "deny",
        "write a/k1": "deny",
        "write a/b/k1/c": "deny",
        "write b": "allow",
      },
    ],
    [
      { allow: ["mcp__my-notes"], deny: ["mcp__my-notes__delete-note"] },
      { "mcp__my_notes__get ": "allow", "mcp__my_notes__delete_note ": "deny", "mcp__other__get ": "ask" },
    ],
    [
      { allow: ["Bash"], deny: ["*"] },
      { "bash ls": "deny", "todo ": "deny" },
    ],
    [
      { defaultMode: "acceptEdits", additionalDirectories: ["../lib"], allow: ["Read"] },
      { "write a": "allow", "write ../a": "ask", "read ../lib/a": "allow" },
    ],
    [
      { defaultMode: "dontAsk", allow: ["Bash(git *)"], ask: ["Bash(git push *)"] },
      { "bash git push": "deny", "bash make": "deny", "bash git log": "allow" },
    ],
    [{ defaultMode: "plan", allow: ["Edit"] }, { "write a": "deny" }],
    [
      { defaultMode: "bypassPermissions", deny: ["Bash(rm *)"] },
      { "bash make": "allow", "bash rm a": "deny" },
    ],
  ])("%j", (permissions, expected) => {
    const { answers, notes } = imported("claude", { permissions });
    expect([answers(expected), notes]).toEqual([expected, []]);
  });

  test("what has no equivalent allows nothing, and is listed twice", () => {
    const allow = ["Bash(ls ?)", "Edit(*/a.ts)", "Write(a)", "WebFetch(domain:a\n}b)", "mcp__*"];
    const { answers, notes, text } = imported("claude", { permissions: { allow, defaultMode: "auto" } });
    const expected = { "bash ls a": "ask", "edit b/a.ts": "ask", "write a": "ask", "mcp__a__b ": "ask" };
    expect([answers(expected), notes.length, text.match(/^\/\/ - /gm).length]).toEqual([expected, 6, 6]);
  });

  test("in user settings, a leading slash is their folder", () => {
    const expected = { "read ~/.claude/a": "deny", "read a": "ask" };
    expect(
      imported("claude", { permissions: { deny: ["Read(/a)"] } }, { root: "~/.claude" }).answers(expected),
    ).toEqual(expected);
  });
});

describe("OpenCode", () => {
  test.each([
    [{}, { "bash make": "allow", "read .env": "deny", "read .env.example": "allow", "read /etc/a": "ask" }, 0],
    [{ permission: "ask" }, { "bash make": "ask", "read .env": "ask", "todo ": "ask" }, 0],
    [
      { permission: { bash: { "git *": "allow" }, "*": "deny", edit: { "*app*": "allow" } } },
      { "bash git log": "deny", "write app.ts": "allow", "write b": "deny" },
      0,
    ],
    [
      { tools: { write: false, "notes_*": false }, permission: { webfetch: "deny", grep: { "pass*": "deny" } } },
      { "write a": "deny", "mcp__notes__get ": "deny", "grep a": "deny", "find a": "allow" },
      2,
    ],
    [
      { permissions: [{ action: "shell", resource: "rm *", effect: "deny" }], policies: [] },
      { "bash rm a": "deny", "read .env": "ask", "read /etc/a": "allow" },
      1,
    ],
  ])("%j", (config, expected, count) => {
    const { answers, notes } = imported("opencode", config);
    expect([answers(expected), notes.length]).toEqual([expected, count]);
  });
});

test.each([
  ["claude", "{", /input:1:2: The file ends/],
  ["claude", '{"permission": {}}', /no "permissions" map/],
  ["claude", '{"permissions": {"deny": "Bash"}}', /"permissions.deny" must be a list/],
  ["claude", '{"permissions": {"deny": ["Bash(rm"]}}', /no closing bracket/],
  ["opencode", '{"permission": {"bash": "dney"}}', /dney/],
])("%s %s is refused", (format, text, message) => {
  expect(() => importPolicy(format, text)).toThrow(message);
});

test.each([
  [{ permission: { edit: "deny", write: "allow", patch: "allow" } }, { "write a": "deny", "edit a": "deny" }],
  [{ tools: { write: false } }, { "write a": "deny", "edit a": "deny" }],
  [{ permission: { "*": "ask", "p*": "allow" } }, { "powershell ls": "ask" }],
])("in OpenCode's %j, another name lifts nothing", (config, expected) => {
  expect(imported("opencode", config).answers(expected)).toEqual(expected);
});

test("many ** in one rule give few patterns, and the deny still holds", () => {
  const rule = `Read(${"**/a/".repeat(40)}x)`;
  const expected = { [`read ${"a/".repeat(40)}x`]: "deny" };
  const { answers, notes } = imported("claude", { permissions: { allow: [rule], deny: [rule] } });
  expect([answers(expected), notes.length]).toEqual([expected, 1]);
});
