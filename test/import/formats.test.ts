import { expect, test } from "vitest";
import { detectFormat, importPolicy } from "../../src/import/import.js";

test.each([
  ["claude", "{", /input:1:2: The file ends/],
  ["claude", "[]", /not a JSON object/],
  ["claude", '{"permission": {}}', /no "permissions" map.*looks like OpenCode's/],
  ["claude", '{"permissions": {"deny": "Bash"}}', /"permissions.deny" must be a list/],
  ["claude", '{"permissions": {"deny": ["Bash(rm"]}}', /no closing bracket/],
  ["claude", '{"permissions": {}, "sandbox": true}', /"sandbox" must be a map/],
  ["opencode", '{"permission": {"bash": "dney"}}', /dney/],
  ["opencode", '{"permission": {}, "tools": {"bash": "deny"}}', /true or false/],
  ["opencode", '{"permission": {}, "policies": {"a": "deny"}}', /"policies" must be a list/],
  ["opencode", '{"permissions": {"deny": []}}', /looks like Claude Code's/],
  ["opencode", '{"permission": {"path": {"*.env": "deny"}}}', /pi-permit config already/],
])("%s %s is refused", (format, text, message) => {
  expect(() => importPolicy(format, text)).toThrow(message);
});

test.each([
  {},
  { name: "app", version: "1.0.0", tools: { lint: true } },
  { manifest_version: 3, permissions: ["storage"] },
  { permissions: { contents: "read" } },
  { hooks: { "pre-commit": "make" } },
  { "editor.tabSize": 2, mcp: { servers: {} } },
  { experimental: { turbo: true } },
])("%j is the config of neither", (config) => {
  const text = JSON.stringify(config);
  expect(detectFormat(text)).toBeUndefined();
  for (const format of ["claude", "opencode"])
    expect(() => importPolicy(format, text)).toThrow(/nor anything else that marks/);
});

test.each([
  ["claude", { enabledPlugins: {} }],
  ["claude", { hooks: { Stop: [] }, agent: "a" }],
  ["claude", { $schema: "https://json.schemastore.org/claude-code-settings.json" }],
  ["opencode", { model: "a", provider: { a: {} } }],
  ["opencode", { tools: { bash: false } }],
  ["opencode", { permissions: [] }],
])("%s's %j is told and imported", (format, config) => {
  const text = JSON.stringify(config);
  expect(detectFormat(text)).toBe(format);
  expect(importPolicy(format, text).text).toContain('"permission"');
});
