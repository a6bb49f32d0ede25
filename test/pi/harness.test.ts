// Pi without pi-permit: a failure here lies in the harness or in Pi.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { mockMcp } from "../support/mock-mcp.js";
import { openTui } from "../support/open-tui.js";
import { describePi, describeWith } from "../support/programs.js";
import { NO_ANSWER } from "../support/script.js";
import { SCRIPT_DONE } from "../support/scripted-model.js";
import { workspace } from "../support/workspace.js";

const ASKS_ABOUT_EVERY_CALL = `export default (pi) => pi.on("tool_call", async (event, ctx) => {
  const choice = await ctx.ui.select(event.toolName, ["Yes", "No"], { signal: ctx.signal });
  return choice === "Yes" ? undefined : { block: true, reason: "Refused" };
});`;

const bash = (command: string) => ({ tool: "bash", input: { command } });

describePi("the harness", () => {
  test("rpc mode reaches MCP tools directly and through codemode, and tells outcomes apart", async () => {
    const space = workspace();
    mockMcp(space, { notes: "direct", "my-vault": "codemode" });
    const code = `await tools.bash({ command: "echo nested" });
      return await tools.mcp__my_vault__delete_note({ id: "2" });`;
    const run = await drivePi({
      ...space,
      calls: [
        { tool: "mcp__notes__get_note", input: { id: "1" } },
        { tool: "codemode", input: { code } },
        [
          { tool: "absent", input: {} },
          { tool: "read", input: {} },
        ],
      ],
    });
    expect(run.calls).toMatchObject([
      { outcome: "ran", text: 'MCP RAN get-note {"id":"1"}' },
      {
        outcome: "ran",
        nested: [
          { tool: "bash", outcome: "ran", ranInput: { command: "echo nested" } },
          { tool: "mcp__my_vault__delete_note", outcome: "ran", text: 'MCP RAN delete_note {"id":"2"}' },
        ],
      },
      { outcome: "unavailable" },
      { outcome: "invalid" },
    ]);
    expect(run.offeredTools).toContain("mcp__notes__get_note");
    expect(run.offeredTools).not.toContain("mcp__my_vault__get_note");
    expect(run.systemPrompt).toContain(space.cwd);
    expect(run).toMatchObject({ exitCode: 0, timedOut: false, sessionFiles: [] });
  });

  test("rpc mode answers dialogs, and can abort while one is open", async () => {
    const space = workspace();
    let pid: number | undefined;
    const run = await drivePi({
      ...space,
      extensions: [space.write(join(space.root, "ask.mjs"), ASKS_ABOUT_EVERY_CALL)],
      onStart: (pi) => {
        pid = pi.pid;
      },
      calls: [
        { ...bash("echo $PPID"), answers: [/^Y/] },
        bash("echo unanswered"),
        { ...bash("echo aborted"), answers: [(_, pi) => pi.rpc({ type: "abort" }).then(() => NO_ANSWER)] },
        bash("echo never"),
      ],
    });
    expect(run.calls).toMatchObject([
      { outcome: "ran", text: `${pid}\n`, dialogs: [{ title: "bash", options: ["Yes", "No"], answer: "Yes" }] },
      { outcome: "blocked", text: "Refused", dialogs: [{ answer: null, unscripted: true }] },
      { outcome: "blocked" },
      { outcome: "not-reached" },
    ]);
    expect(run.dialogs[2]).not.toHaveProperty("answer");
    expect(run.timedOut).toBe(false);
  });

  test("print mode runs a call, and can keep its session", async () => {
    const space = workspace();
    const run = await drivePi({
      ...space,
      mode: "print",
      keepSession: true,
      calls: [{ tool: "read", input: { path: "late.txt" }, before: () => space.write("late.txt", "just in time") }],
    });
    expect(run.calls).toMatchObject([{ outcome: "ran", text: "just in time" }]);
    expect(run.stdout.trim()).toBe(SCRIPT_DONE);
    expect(run.sessionFiles.map((file) => readFileSync(file, "utf8"))).toEqual([
      expect.stringContaining("just in time"),
    ]);
  });
});

describeWith(["node22", "rg", "fd"], "the harness with Pi's search tools", () => {
  test("json mode runs grep and find on the system's programs", async () => {
    const space = workspace();
    space.write("src/hay.txt", "a needle\n");
    // Outside a git repository Pi passes --no-require-git, which Debian 12's fd 8.6 rejects.
    space.write(".git/HEAD", "");
    const run = await drivePi({
      ...space,
      mode: "json",
      args: ["--tools", "grep,find"],
      calls: [
        { tool: "grep", input: { pattern: "needle" } },
        { tool: "find", input: { pattern: "*.txt" } },
      ],
    });
    expect(run.calls).toMatchObject([
      { isError: false, text: "src/hay.txt:1: a needle" },
      { isError: false, text: "src/hay.txt" },
    ]);
    // Where Pi puts the programs that it downloads.
    expect(existsSync(join(space.agentDir, "bin"))).toBe(false);
  });
});

describeWith(["node22", "bash", "tmux"], "the harness in a terminal", () => {
  test("types a prompt, answers a dialog and captures colours", async () => {
    const space = workspace();
    const tui = await openTui({
      ...space,
      extensions: [space.write(join(space.root, "ask.mjs"), ASKS_ABOUT_EVERY_CALL)],
      calls: [bash("echo $PPID")],
    });
    await tui.waitFor(/scripted/);
    await tui.type("go");
    await tui.waitFor(/Yes\s+No/);
    tui.keys("Enter");
    expect(await tui.waitFor(new RegExp(SCRIPT_DONE))).not.toContain("\x1b[");
    expect(tui.screen({ colours: true })).toContain("\x1b[38;");
    expect((await tui.close()).calls).toMatchObject([{ outcome: "ran", text: `${tui.pid}\n` }]);
  });

  test("closes only once Pi has written its last file", async () => {
    const space = workspace();
    const slowToLeave = `import { writeFileSync } from "node:fs";
      import { setTimeout as sleep } from "node:timers/promises";
      export default (pi) => pi.on("session_shutdown", () => sleep(500).then(() => writeFileSync("last", "")));`;
    const tui = await openTui({ ...space, extensions: [space.write("../slow.mjs", slowToLeave)] });
    await tui.waitFor(/scripted/);
    await tui.close();
    expect(readdirSync(space.cwd)).toEqual(["last"]);
  });
});
