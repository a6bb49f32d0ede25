import fc from "fast-check";
import { expect, test } from "vitest";
import { readCall, textOf } from "../../src/playground/call/typed-call.js";

const known = { shellTools: { run: { commandArgument: "cmd" } }, mcpServers: ["hub"] };

test.each([
  ["mcp", "hub . wipe", "mcp", { tool: "hub:wipe" }],
  ["mcp", "hub wipe", "mcp", { tool: "hub:wipe" }],
  ["mcp", "hub:repos.list", "mcp", { tool: "hub:repos.list" }],
  ["skill", "skill:deploy", "skill", { name: "deploy" }],
  ["skill", "~/.agents/skills/deploy/SKILL.md", "skill", { name: "deploy" }],
  ["lookup", "www.example.com", "lookup", { url: "www.example.com" }],
  ["lookup", "a.txt", "lookup", { path: "a.txt" }],
  ["web_fetch", "./my page.html", "web_fetch", { path: "./my page.html" }],
  [" read ", "{a,b}.txt", "read", { path: "{a,b}.txt" }],
  ["read", '"C:\\My Files\\key.pem"', "read", { path: "C:\\My Files\\key.pem" }],
  ["read", "'a' and 'b'", "read", { path: "'a' and 'b'" }],
  ["skill", "`/skill:deploy`", "skill", { name: "deploy" }],
  ["web_fetch", "<https://example.com>", "web_fetch", { url: "https://example.com" }],
  ["bash", "`ls`", "bash", { command: "`ls`" }],
  ["bash", '{ "ls"; }', "bash", { command: '{ "ls"; }' }],
])("%s takes %j", (typedTool, text, tool, input) => {
  expect(readCall(typedTool, text, known).call).toEqual({ tool, input });
});

test("words that are neither a path nor a URL are not guessed at", () => {
  expect(() => readCall("web_search", "how to hide a .env", known)).toThrow("as JSON");
  expect(() => readCall("Bash", "cat .env", known)).toThrow('Did you mean "bash"');
});

test.each([
  ["bahs", 'Did you mean "bash"'],
  ["Read", 'Did you mean "read"'],
  ["path", "is a surface"],
  [`mcp__hub__${"a".repeat(60)}`, "hash"],
])("the tool %s gets a note", (tool, note) => {
  expect(readCall(tool, "", known).note).toContain(note);
});

test("the text for a call is read back as that call", () => {
  const pieces = [
    "",
    " ",
    '"',
    "\n",
    "\r",
    "{",
    "}",
    '"a":',
    ".env",
    "/",
    "skill:",
    "mcp__",
    "hub",
    ":",
    "https://",
    "*",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => parts.join(""));
  const key = fc.constantFrom("path", "command", "cmd", "name", "tool", "url", "a b");
  const calls = fc.record({
    tool: fc.constantFrom("bash", "run", "read", "ls", "skill", "mcp", "mcp__hub__a", "network", "web_fetch", "path"),
    input: fc.dictionary(key, fc.oneof(text, text, fc.nat()), { maxKeys: 2 }),
  });
  const holds = fc.property(calls, (call) => {
    expect(readCall(call.tool, textOf(call, known), known).call).toEqual(call);
  });
  fc.assert(holds, { seed: 1, numRuns: 3000 });
});
