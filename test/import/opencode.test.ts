import { describe, expect, test } from "vitest";
import { checkRow, imported } from "./imported.js";

const check = checkRow("opencode");
const $schema = "https://opencode.ai/config.json";
const policy = (effect, resource, action = "tool.use") => ({ action, resource, effect });

describe("rules", () => {
  test.each([
    [
      "the first format's defaults",
      { $schema },
      { allow: ["bash make", "read .env.example"], deny: ["read .env", "bash cat .env"], ask: ["read /etc/a"] },
    ],
    [
      "the second's",
      { permissions: [{ action: "shell", resource: "rm *", effect: "deny" }] },
      { deny: ["bash rm a"], ask: ["read .env"], allow: ["read /etc/a"] },
    ],
    ["one action for all", { permission: "ask" }, { ask: ["bash make", "read .env", "todo"] }],
    [
      "the last match wins across tools",
      { permission: { bash: { "git *": "allow" }, "*": "deny", edit: { "*app*": "allow" } } },
      { deny: ["bash git log", "write b"], allow: ["write app.ts"] },
    ],
    [
      "switches, and rules on searches",
      { tools: { write: false, "notes_*": false }, permission: { grep: { "pass*": "deny" } } },
      { deny: ["write a", "edit a", "mcp__notes__get", "grep a"], allow: ["find a"] },
      [/search expression/],
    ],
    [
      "another name for edit lifts nothing",
      { permission: { edit: "deny", write: "allow", patch: "allow" } },
      { deny: ["write a", "edit a"] },
      [/governs/, /governs/],
    ],
    [
      "nor does a name that means more to us",
      { permission: { "*": "ask", "p*": "allow", Bash: "allow", skills: "allow" } },
      { ask: ["powershell make", "bash make", "skill a"] },
      [/p\*/, /Bash/, /skills/],
    ],
    [
      "an MCP allow is for its server alone",
      { permission: { "*": "ask", "git_*": "allow", "mcp_*": "allow" } },
      { allow: ["mcp__git__log"], ask: ["mcp__other__git_push"] },
    ],
    [
      "a widened ask softens no deny",
      { permission: { grep: { "*": "deny", a: "ask" }, edit: { "*": "deny", "*app*": "ask" } } },
      { deny: ["grep b", "write b"], ask: ["write app.ts"] },
      [/search expression/],
    ],
    [
      "the home directory is filled in",
      {
        permission: {
          external_directory: { "{env:HOME}/lib/*": "allow" },
          edit: { "{env:HOME}/lib/a/*": "deny" },
          bash: { "rm -rf {env:HOME}": "deny" },
        },
      },
      { allow: ["read ~/lib/b"], deny: ["write ~/lib/a/b", "bash rm -rf /home/u"] },
    ],
    [
      "any other variable is unknown",
      { permission: { external_directory: { "{env:LIB}/*": "allow" }, read: { "{env:DATA}/keys/*": "deny" } } },
      { ask: ["read /srv/a"], deny: ["read /srv/keys/a"] },
      [/DATA.*any value/, /LIB.*left out/],
    ],
    [
      "globs that lint would object to",
      {
        permission: {
          edit: { "*": "ask", "src/**/*.ts": "allow", "./a/*": "allow", secrets: "deny", "*.{pem,key}": "deny" },
        },
      },
      { allow: ["write src/a/b.ts"], ask: ["write src/b.ts", "write a/b"], deny: ["write secrets/a", "write a.pem"] },
      [/"\.\/"/, /each choice/],
    ],
    [
      "commands that we would never match",
      { permission: { bash: { "*": "ask", "A=1 make": "allow", "curl * | sh": "deny", "* > .npmrc": "deny" } } },
      { ask: ["bash make"], deny: ["bash curl a | sh", "bash date > .npmrc"] },
      [/variable/, /piped/, /every write/],
    ],
    [
      "fetching",
      { permission: { webfetch: { "*": "ask", "https://a.test/*": "deny" }, task: "deny" } },
      { ask: ["web_fetch"], deny: ['web_fetch {"url":"https://a.test/b"}'] },
      [/"fetch" in its name/, /all of a.test/, /task.*no such tool/],
    ],
    [
      "limits on fetching leave commands alone, unless a note says otherwise",
      { permission: { webfetch: { "*": "deny", "https://a.test/*": "allow", "https://b.test/*": "ask" } } },
      { allow: ["bash git clone https://c.test/d", "bash ssh c.test ls"], ask: ["bash git clone https://b.test/d"] },
      [/"fetch" in its name/, /no such tool/, /all of b.test, in commands such as git clone/],
    ],
    [
      "a server that is off",
      { mcp: { a: { type: "local", enabled: false }, b: { type: "local" } } },
      { deny: ["mcp__a__x"], allow: ["mcp__b__x"] },
    ],
  ])("%s", check);
});

describe("policies", () => {
  const LIFTING = {
    later: { permission: { "*": "allow", bash: "allow", edit: "allow", mcp: "allow", skill: "allow" } },
  };
  test.each([
    [
      "no later file lifts one, under either key",
      {
        experimental: { policies: [policy("deny", "shell:git push *", "permission")] },
        policies: [policy("deny", "edit:*.lock"), policy("deny", "a_drop:*")],
      },
      { deny: ["bash git push", "edit a.lock", "mcp__a__drop"], allow: ["bash git log", "mcp__a__get"] },
      [],
      LIFTING,
    ],
    [
      "an allow hands the call back to the rules",
      {
        permission: { bash: { "*": "ask", "git log *": "allow", "* --force": "deny" } },
        policies: [policy("deny", "shell:*"), policy("allow", "shell:git *")],
      },
      { deny: ["bash make", "bash git push --force"], ask: ["bash git push"], allow: ["bash git log"] },
    ],
    [
      "also for paths and MCP tools, which have several spellings",
      {
        permission: { edit: { "src/*": "deny" }, a_drop: "deny" },
        policies: [policy("deny", "*"), policy("allow", "edit:*a*"), policy("allow", "a_*:*")],
      },
      { deny: ["write src/a", "write b", "mcp__a__drop"], allow: ["mcp__a__get"] },
    ],
    [
      "a list of what may be used",
      { permission: { mine: "allow" }, policies: [policy("deny", "*"), policy("allow", "read:*")] },
      { deny: ["bash ls", "mine", "todo", "mcp__a__b", "read .env"], allow: ["read a"] },
    ],
    [
      "servers and skills",
      {
        policies: [
          policy("deny", "a_drop:*"),
          policy("deny", "*", "mcp.use"),
          policy("allow", "a", "mcp.use"),
          policy("deny", "skill:x", "integration.use"),
        ],
      },
      { deny: ["mcp__b__get", "mcp__a__drop", "skill x"], allow: ["mcp__a__get", "skill y"] },
    ],
    [
      "the rest are listed",
      { policies: [policy("deny", "a", "provider.use"), { permissions: [] }] },
      {},
      [/provider.use a.*NOT enforced/, /NOT enforced/],
    ],
  ])("%s", check);
});

describe("agents", () => {
  const config = {
    permission: { bash: { "*": "ask", "git *": "allow" } },
    agent: {
      build: { permission: { bash: { "git push *": "deny", make: "allow" }, deploy: "allow" } },
      review: { tools: { write: false }, permission: { bash: { 'grep "a\\b" *': "allow" } } },
      plan: { model: "a" },
      gone: { disable: true, permission: "deny" },
    },
    policies: [policy("deny", "shell:git clean *")],
  };
  const notes = [/agent build/, /agent review.*\.pi\/agents\/review\.md/, /agent plan/];
  test.each([
    [
      "the config has the limits of the agent that OpenCode starts as, and not its allows",
      config,
      { deny: ["bash git push"], ask: ["bash make"], allow: ["bash git log", "write a"] },
      notes,
    ],
    ["that agent has both", config, { deny: ["bash git push"], allow: ["bash make"] }, notes, { agent: "build" }],
    [
      "another has its own, and not that one's",
      config,
      { deny: ["write a", "bash git clean"], ask: ["bash make"], allow: ["bash git push", 'bash grep "a\\b" c'] },
      notes,
      { agent: "review" },
    ],
    ["one that OpenCode ships keeps its limits", config, { deny: ["edit a"] }, notes, { agent: "plan" }],
    [
      "default_agent",
      { default_agent: "a", agents: { a: { permissions: [{ action: "edit", resource: "*", effect: "deny" }] } } },
      { deny: ["write b"] },
    ],
  ])("%s", check);

  test("the text repeats each agent's frontmatter", () => {
    const { text, agents } = imported("opencode", config);
    expect(text.replace(/^\/\/ /gm, "")).toContain(`.pi/agents/review.md:\n${agents.review}`);
  });
});

test("a rule that always loses is named in a comment", () => {
  const { text } = imported("opencode", {
    permission: { edit: "deny", "*": "allow", bash: { "ls *": "allow", "*": "ask" } },
  });
  expect(text).toContain("since allow *: * always wins:\n//   edit: *\n");
  expect(text).toContain("since ask bash: * always wins:\n//   bash: ls *\n");
});
