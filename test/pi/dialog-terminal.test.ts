import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTui } from "../support/open-tui.js";
import { describeWith } from "../support/programs.js";
import { SCRIPT_DONE } from "../support/scripted-model.js";
import { ROOT, workspace } from "../support/workspace.js";

const bash = (command: string) => ({ tool: "bash", input: { command } });
/** The key hints appear once the dialog takes keys. */
const ready = (text: string) => new RegExp(`${text}.*Esc deny`, "s");

describeWith(["node22", "bash", "tmux"], "the dialog in real Pi", () => {
  test("scrolls a heredoc, edits a pattern, takes a reason and shows escapes", async () => {
    const space = workspace();
    space.write(space.globalConfig, { permission: { "*": "allow", bash: { "*": "ask", "cat *": "allow" } } });
    const body = Array.from({ length: 70 }, (_, at) => `line ${at + 1} 漢字`).join("\n");
    const tui = await openTui({
      ...space,
      columns: 80,
      rows: 30,
      extensions: [ROOT],
      calls: [
        bash(`cat <<'END'\n${body}\nEND\ntouch first`),
        bash("mkdir one"),
        bash("mkdir two"),
        bash("touch second"),
        bash("echo '\x1b[2J\u202e'"),
      ],
    });
    await tui.waitFor(/scripted/);
    await tui.type("go");

    const opened = await tui.waitFor(ready("▶ touch first"));
    expect(opened).toMatch(/Allow once.*Deny with a reason.*this session.*this project.*everywhere.*n {2}Deny/s);
    expect(opened).not.toContain("│ line 1 ");
    tui.keys(...Array(12).fill("PPage"));
    await tui.waitFor(ready("│ line 1 漢字.*Allow once"));
    tui.keys("y");
    await tui.waitFor(/Press y again/);
    tui.keys("y");

    await tui.waitFor(ready("▶ mkdir one"));
    tui.keys("s");
    await tui.waitFor(/bash: mkdir \*/);
    tui.keys("Tab", "BSpace", "t*", "Enter");
    await tui.waitFor(/bash: mkdir t\*/);
    tui.keys("Enter");

    await tui.waitFor(ready("▶ touch second"));
    tui.keys("r", "r");
    await tui.type("Use the write tool");

    await tui.waitFor(ready(String.raw`▶ echo '\\x1b\[2J\\u\{202e\}'`));
    tui.keys("Escape");
    await tui.waitFor(new RegExp(SCRIPT_DONE));
    expect((await tui.close()).calls).toMatchObject([
      { outcome: "ran" },
      { outcome: "ran" },
      { outcome: "ran" },
      { outcome: "blocked", text: expect.stringContaining("Use the write tool") },
      { outcome: "blocked" },
    ]);
    expect(existsSync(join(space.cwd, "second"))).toBe(false);
  });

  test("shows a coloured diff and every choice at 80×24, and accepts edits", async () => {
    const space = workspace();
    const text = Array.from({ length: 200 }, (_, at) => `line ${at + 1}\n`).join("");
    space.write("a.txt", text);
    const write = (path: string, content: string) => ({ tool: "write", input: { path, content } });
    const tui = await openTui({
      ...space,
      columns: 80,
      rows: 24,
      extensions: [ROOT],
      calls: [
        write("a.txt", text.replace(/line (1\d0)/g, "row $1\x1b[2J")),
        write("b.js", "const b = 1;\n"),
        write("c.txt", "c"),
      ],
    });
    await tui.waitFor(/scripted/);
    await tui.type("go");

    const opened = await tui.waitFor(ready("replaces the file"));
    expect(opened).toContain(" a.txt  replaces the file +10 -10\n -100 line 100\n +100 row 100\\x1b[2J\n");
    expect(opened).toMatch(/Allow this write call.*Allow once.*accept edits.*deny everywhere.*Deny with a reason/s);
    const colours = tui.screen({ colours: true }).match(/\[[\d;]+m(?=[-+]100 )/g);
    expect(new Set(colours).size).toBe(2);
    tui.keys("Escape");

    await tui.waitFor(ready(String.raw`b.js  new file \+1\n \+1 const b = 1;`));
    tui.keys("a", "a");
    await tui.waitFor(new RegExp(`${SCRIPT_DONE}.*edits`, "s"));
    expect((await tui.close()).calls.map(({ outcome }) => outcome)).toEqual(["blocked", "ran", "ran"]);
  });

  test("ignores someone who is typing, times out, and closes on an abort", async () => {
    const space = workspace();
    const config = { doublePressToConfirm: false, permission: { "*": "ask" } };
    space.write(space.globalConfig, config);
    const aborter = space.write(
      "../aborter.mjs",
      `export default (pi) => {
        let ctx;
        pi.on("turn_start", (_, latest) => { ctx = latest; });
        pi.events.on("permissions:ui_prompt", ({ value }) => value === "pwd" && setTimeout(() => ctx.abort(), 500));
        pi.events.on("permissions:decision", ({ resolution }) => ctx.ui.setStatus("heard", resolution));
      };`,
    );
    const tui = await openTui({
      ...space,
      extensions: [ROOT, aborter],
      calls: [
        bash("touch typed"),
        { ...bash("id"), before: () => space.write(space.globalConfig, { ...config, promptTimeoutMs: 200 }) },
        { ...bash("pwd"), before: () => space.write(space.globalConfig, config) },
      ],
    });
    await tui.waitFor(/scripted/);
    await tui.type("go");
    await tui.waitFor(/▶ touch typed/);
    // The first key means nothing to the dialog, so those that would allow the call count as typing.
    tui.keys("z", "y", "Enter");
    await tui.waitFor(ready("▶ touch typed"));
    tui.keys("Escape");
    expect(await tui.waitFor(/confirmation_unavailable/)).not.toContain("Allow once");
    expect((await tui.close()).calls).toMatchObject([
      { ran: false },
      { text: expect.stringContaining("in time") },
      { ran: false },
    ]);
  });
});
