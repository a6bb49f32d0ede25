import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gated, outcomes } from "../support/gated.js";
import { hashed, mockMcp } from "../support/mock-mcp.js";
import { describeWith } from "../support/programs.js";

const TOOLS = `import { writeFileSync } from "node:fs";
const tool = (name, run) => ({ name, label: name, description: name, parameters: { type: "object" },
  execute: async (_, input) => (run(input), { content: [{ type: "text", text: "done" }] }) });
export default (pi) => {
  pi.registerTool(tool("apply_patch", ({ input }) => writeFileSync(/File: (.*)/.exec(input)[1], "patched")));
  pi.registerTool(tool("web_fetch", () => {}));
};`;

describeWith(["node22"], "other tools in real Pi", () => {
  test("a denied server's resources cannot be read or listed", async () => {
    const { space, run } = gated({ permission: { "*": "allow", mcp: { "my-vault": "deny" } } });
    mockMcp(space, { notes: "direct", "my-vault": "direct" }, { more: true });
    const read = (server) => ({ tool: "read_mcp_resource", input: { server, uri: "note://1" } });
    const list = (input) => ({ tool: "list_mcp_resources", input });
    const result = await run({ calls: [read("notes"), read("my-vault"), list({}), list({ server: "notes" })] });
    expect(outcomes(result)).toEqual(["ran", "blocked", "blocked", "ran"]);
    expect(result.calls[0].text).toContain("MCP READ note://1");
    expect(result.calls[1].text).toContain('mcp rule "my-vault"');
  });

  test("a deny holds on a tool whose name Pi has hashed", async () => {
    const start = "remove-every-note-that-was-written-before-the-given-date";
    const mcp = { [`my-notes:${start}-for-good`]: "deny", "my-notes:wipe-all": "deny" };
    const { space, run } = gated({ permission: { "*": "allow", mcp } });
    // A denied tool is hidden from the model, but a script can still call it.
    mockMcp(space, { "my-notes": "codemode" }, { more: true });
    const calls = [`${start}-dry-run`, `${start}-for-good`, "wipe-all"].map((tool) => ({
      tool: "codemode",
      input: { code: `return await tools.${hashed("my-notes", tool)}({});` },
    }));
    const result = await run({ calls });
    expect(outcomes({ calls: result.calls.flatMap(({ nested }) => nested) })).toEqual(["ran", "blocked", "blocked"]);
    expect(result.calls.map(({ text }) => text)).toEqual(
      [`MCP RAN ${start}-dry-run`, ...Object.keys(mcp)].map((text) => expect.stringContaining(text)),
    );
  });

  test("a patch tool cannot change .env", async () => {
    const { space, run } = gated({ permission: { "*": "allow", path: { "*.env": "deny" } } });
    const names = [".env", "a.txt"];
    for (const name of names) space.write(name, "old");
    const calls = names.map((name) => ({
      tool: "apply_patch",
      input: { input: `*** Begin Patch\n*** Update File: ${name}\n@@\n-old\n+patched\n*** End Patch` },
    }));
    const result = await run({ calls, extensions: [space.write("../tools.mjs", TOOLS)] });
    expect(outcomes(result)).toEqual(["blocked", "ran"]);
    expect(names.map((name) => readFileSync(join(space.cwd, name), "utf8"))).toEqual(["old", "patched"]);
  });

  test("a host is asked about once, and a saved approval lasts", async () => {
    const { space, run } = gated({ permission: { "*": "allow", network: { "*": "ask", "*.corp.example": "deny" } } });
    const extensions = [space.write("../tools.mjs", TOOLS)];
    const fetch = (url, ...answers) => ({ tool: "web_fetch", input: { url }, answers });
    const first = await run({
      extensions,
      calls: [
        fetch("https://a.example/1", /session/),
        fetch("http://A.example/2"),
        fetch("https://b.example", /project/),
        fetch("https://a.corp.example"),
      ],
    });
    expect(outcomes(first)).toEqual(["ran", "ran", "ran", "blocked"]);
    expect(first.calls.map(({ dialogs }) => dialogs.length)).toEqual([1, 0, 1, 0]);
    expect(first.dialogs[0].title).toContain("connecting to a.example");
    const second = await run({
      extensions,
      calls: [fetch("https://b.example/x"), fetch("https://a.example", /^Deny$/)],
    });
    expect(outcomes(second)).toEqual(["ran", "blocked"]);
  });
});
