import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { detectFormats, importPolicy } from "../../src/import/import.js";
import { ROOT } from "../support/root.js";

test.each([
  ["claude", "{", /input:1:2: The file ends/],
  ["claude", "[]", /not a JSON object/],
  ["claude", '{"permission": {}}', /no "permissions" map.*looks like OpenCode's/],
  ["claude", '{"permissions": {"deny": "Bash"}}', /"permissions.deny" must be a list/],
  ["claude", '{"permissions": {"deny": ["Bash(rm"]}}', /no closing bracket/],
  ["claude", '{"permissions": {}, "sandbox": true}', /"sandbox" must be a map/],
  ["claude", '{"sandbox": {"credentials": {"files": [{"mode": "deny"}]}}}', /must be a list of {path, mode}/],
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
  { extends: ["./base.json"], compilerOptions: {} },
])("%j is the config of neither", (config) => {
  const text = JSON.stringify(config);
  expect(detectFormats(text, "a.json")).toEqual([]);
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
  ["opencode", { permission: "ask" }],
  ["opencode", { permission: { bash: "ask" }, model: "a" }],
  ["claude", { sandbox: { credentials: { files: [] } } }],
  ["claude", { sandbox: { enabled: true, excludedCommands: [] } }],
])("%s's %j is told and imported", (format, config) => {
  const text = JSON.stringify(config);
  expect(detectFormats(text, "a.json")).toEqual([format]);
  expect(importPolicy(format, text).text).toContain('"permission"');
});

test.each([
  { extends: ["starter"] },
  { extends: ["everyday"], sandbox: { enabled: true } },
  { sandbox: { enabled: "auto" } },
  { sandbox: { enabled: true, ports: [3000] } },
  { sandbox: { enabled: true }, permission: {} },
  { defaultMode: "edits", permission: { bash: "ask" } },
  { undo: { keepDays: 3 }, permission: { bash: "ask" }, misspelt: 1 },
  { $schema: "./node_modules/pi-permit/schema.json", permission: {} },
  { permission: { external_directory_read: "allow" } },
  { permission: { bash: { "@read": "allow" } } },
  { permission: { bash: { "rm *": { action: "deny" } } } },
  { permission: { bash: { action: "deny", locked: true } } },
])("%j is ours, and no format imports it", (config) => {
  const text = JSON.stringify(config);
  expect(detectFormats(text, "a.json")).toEqual(["pi-permit"]);
  for (const format of ["claude", "opencode"]) expect(() => importPolicy(format, text)).toThrow(/config already/);
});

test.each([
  ["opencode", { permission: { bash: { "make *": "deny" } } }, "a/opencode.jsonc"],
  ["opencode", { permission: { webfetch: "ask" }, misspelt: 1 }, "C:\\a\\opencode\\config.json"],
  ["claude", { sandbox: { enabled: true } }, ".claude/settings.local.json"],
])("%s's %j may be ours, until its name or its user tells", (format, config, name) => {
  const text = JSON.stringify(config);
  expect(detectFormats(text, "a.json")).toEqual([format, "pi-permit"]);
  expect(detectFormats(text, name)).toEqual([format]);
  expect(detectFormats(text, ".pi/extensions/pi-permission-system/config.json")).toEqual(["pi-permit"]);
  expect(importPolicy(format, text).text).toContain('"permission"');
});

test("no example of ours is taken for another agent's", () => {
  const docs = join(ROOT, "docs");
  const examples = readdirSync(docs)
    .filter((name) => name.endsWith(".md"))
    .flatMap((name) => [...readFileSync(join(docs, name), "utf8").matchAll(/```jsonc?\n(.*?)```/gs)])
    .map(([, text = ""]) => text)
    .filter((text) => /"(permission|extends|sandbox)":/.test(text));
  expect(examples.length).toBeGreaterThan(10);
  expect(examples.filter((text) => !detectFormats(text, "a.json").includes("pi-permit"))).toEqual([]);
});
