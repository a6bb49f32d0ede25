import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { gated } from "../support/gated.js";
import { mockMcp } from "../support/mock-mcp.js";
import { describeWith } from "../support/programs.js";
import { useChromium } from "./browser.js";

/** They do nothing, so no address is ever fetched. `mcp` stands for the extension that is a proxy for all servers. */
const TOOLS = `export default (pi) => {
  for (const name of ["mcp", "web_fetch", "lookup", "apply_patch", "run"])
    pi.registerTool({ name, label: name, description: name, parameters: { type: "object" },
      execute: async () => ({ content: [{ type: "text", text: "done" }] }) });
};`;

const CONFIG = {
  shellTools: { run: { commandArgument: "cmd" } },
  permission: {
    "*": "allow",
    lookup: "ask",
    path: { "*.env": "deny" },
    network: { "*.corp.example": "deny", "new.example": "ask" },
    mcp: { "my-vault": "ask", "my-vault:delete_*": "deny" },
    skill: { deploy: "deny", review: "ask" },
  },
};

const PATCH = "*** Begin Patch\n*** Add File: .env\n+a\n*** End Patch";

/** The tool and the text on the page, and the call that the model makes in Pi. */
const CALLS = [
  ["mcp", "mcp__notes__delete_note", "mcp__notes__delete_note", {}],
  ["mcp", "mcp__my_vault__delete_note", "mcp__my_vault__delete_note", {}],
  ["mcp", "mcp__my-vault__get-note", "mcp__my_vault__get_note", {}],
  ["mcp", "my-vault/delete_note", "mcp__my_vault__delete_note", {}],
  ["mcp", 'mcp__notes__get_note {"path": ".env"}', "mcp__notes__get_note", { path: ".env" }],
  ["mcp", 'notes:get-note {"path": ".env"}', "mcp", { tool: "get-note", server: "notes", args: '{"path": ".env"}' }],
  ["mcp", "my_vault_delete_note", "mcp", { tool: "my_vault_delete_note" }],
  ["mcp", '{"connect": "my-vault"}', "mcp", { connect: "my-vault" }],
  ["mcp", 'list_mcp_resources {"server": "my-vault"}', "list_mcp_resources", { server: "my-vault" }],
  ["mcp__my_vault__get_note", "", "mcp__my_vault__get_note", {}],
  ["web_fetch", "https://wiki.corp.example/a", "web_fetch", { url: "https://wiki.corp.example/a" }],
  ["web_fetch", "new.example/a", "web_fetch", { url: "https://new.example/a" }],
  ["web_fetch", "https://docs.example/a.env", "web_fetch", { url: "https://docs.example/a.env" }],
  ["lookup", "", "lookup", {}],
  ["lookup", ".env", "lookup", { path: ".env" }],
  ["apply_patch", PATCH, "apply_patch", { input: PATCH }],
  ["run", "cat .env", "run", { cmd: "cat .env" }],
];

/** The text on the page, and the skill that the user runs in Pi. */
const SKILLS = [
  ["/skill:deploy to staging", "deploy"],
  ["review", "review"],
  ["/explain", "explain"],
];

describeWith(["chromium", "node22"], "the page beside real Pi", () => {
  const { revisit } = useChromium();

  async function prepare() {
    const { space, run } = gated(CONFIG);
    mockMcp(space, { notes: "direct", "my-vault": "codemode" }, { more: true });
    for (const [, name] of SKILLS)
      space.write(
        join(space.agentDir, "skills", name, "SKILL.md"),
        `---\nname: ${name}\ndescription: d\n---\nDo it.\n`,
      );
    expect(cli(space, ["playground", "--out", "page.html"]).status).toBe(0);
    const { use, decide } = await revisit(pathToFileURL(join(space.cwd, "page.html")).href);
    async function onPage(tool, text) {
      await use(tool);
      return decide(text);
    }
    return { space, run, onPage };
  }

  test("gives Pi's answers for MCP and other tools", async () => {
    const { space, run, onPage } = await prepare();
    // A denied tool is hidden from the model, but a script can still call it.
    const calls = CALLS.map(([, , tool, input]) =>
      tool.includes("my_vault")
        ? { tool: "codemode", input: { code: `return await tools.${tool}(${JSON.stringify(input)});` } }
        : { tool, input },
    ).map((call) => ({ ...call, answers: [/once/] }));
    const result = await run({ calls, extensions: [space.write("../tools.mjs", TOOLS)] });
    const inPi = result.calls.map(({ dialogs, nested, outcome }) => {
      const answer = { ran: "Allow", blocked: "Deny" }[nested?.[0]?.outcome ?? outcome];
      return dialogs.length > 0 ? "Ask" : answer;
    });
    for (const [index, [tool, text]] of CALLS.entries())
      expect([tool, text, await onPage(tool, text)]).toEqual([tool, text, inPi[index]]);
    expect(new Set(inPi)).toEqual(new Set(["Allow", "Ask", "Deny"]));
  });

  test("gives Pi's answers for skills", async () => {
    const { run, onPage } = await prepare();
    const { dialogs, notifications } = await run({ before: SKILLS.map(([, name]) => `/skill:${name} now`) });
    const answers = [];
    for (const [text, name] of SKILLS) {
      const isNamedIn = (words) => words.includes(`skill ${name}`);
      const wasAsked = dialogs.some(({ title }) => isNamedIn(title));
      const wasStopped = notifications.some(({ message }) => isNamedIn(message) && message.includes("was not run"));
      answers.push([await onPage("skill", text), wasAsked ? "Ask" : wasStopped ? "Deny" : "Allow"]);
    }
    expect(dialogs).toHaveLength(1);
    expect(answers).toEqual(["Deny", "Ask", "Allow"].map((answer) => [answer, answer]));
  });
});
