import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi } from "../support/programs.js";
import { variants } from "../support/runs.js";

const STARTER = { extends: "starter" };
const write = (path: string, more = {}) => ({ tool: "write", input: { path, content: "x" }, ...more });
const prompts = ({ calls }) => calls.map(({ dialogs }) => dialogs.length);
const told = ({ notifications }) => notifications.map(({ message }) => message).join("\n");

describePi("choices that outlast the call", () => {
  test("accepting edits is offered only where edits mode would allow the call", async () => {
    const { run } = gated(STARTER);
    const result = await run({
      calls: [
        write("../outside.txt"),
        write(".git/config"),
        bash("npm install"),
        write("a.txt", { answers: [/accept edits/] }),
        write("src/b.txt"),
        write("../outside.txt"),
      ],
    });
    expect(outcomes(result)).toEqual(["blocked", "blocked", "blocked", "ran", "ran", "blocked"]);
    const offered = result.dialogs.map(({ options }) => options.join().includes("accept edits"));
    expect(offered).toEqual([false, false, false, true, false]);
  });

  test("a saved deny holds from then on, where it was saved, and keeps the file's comments", async () => {
    const { space, run } = gated(STARTER);
    space.write(space.globalConfig, '{\n  // Mine.\n  "extends": "starter"\n}\n');
    const first = await run({
      calls: [
        bash("mkdir a", { answers: [/deny in this project/] }),
        bash("ls && touch a", { answers: [/deny everywhere/] }),
        write("src/a.txt", { answers: [/deny in this project/] }),
        bash("mkdir b"),
        write("src/a.txt"),
        { tool: "edit", input: { path: "src/a.txt", edits: [{ oldText: "a", newText: "b" }] } },
        bash("echo x > src/a.txt"),
        write("other.txt", { answers: [/once/] }),
        bash("ls"),
      ],
    });
    expect(outcomes(first)).toEqual([...Array(7).fill("blocked"), "ran", "ran"]);
    expect(prompts(first)).toEqual([1, 1, 1, 0, 0, 0, 0, 1, 0]);
    expect(told(first)).toMatch(/Saved deny bash "mkdir \*" in .*config.json:\d+/);
    expect(told(first)).not.toContain("still do not deny");
    expect(readFileSync(space.globalConfig, "utf8")).toContain("// Mine.");
    expect(prompts(await run({ calls: [bash("mkdir b"), bash("touch b")], cwd: space.root }))).toEqual([1, 0]);
  });

  test("a deny for reading a place holds for the shell too", async () => {
    const { space, run } = gated({ permission: { "*": "allow", read: "ask" } });
    space.write("notes/a.txt", "a");
    const read = { tool: "read", input: { path: "notes/a.txt" }, answers: [/deny everywhere/] };
    const result = await run({ calls: [read, bash("cat notes/a.txt"), write("notes/b.txt")] });
    expect(outcomes(result)).toEqual(["blocked", "blocked", "ran"]);
  });

  test("a deny that cannot be saved still denies, and leaves the file", async () => {
    const { space, run } = gated(STARTER);
    const breakIt = ({ options }) => space.write(space.globalConfig, "{oops") && options.length - 1;
    const result = await run({ calls: [bash("mkdir a", { answers: [breakIt] })] });
    expect(outcomes(result)).toEqual(["blocked"]);
    expect(told(result)).toContain("no rule was saved");
    expect(readFileSync(space.globalConfig, "utf8")).toBe("{oops");
  });

  const stop = { answers: [/stop/] };
  const code = `for (const command of ["touch a", "touch b"]) await tools.bash({ command }).catch(() => {});`;
  test.each(
    variants(1, [
      ["in a batch", [bash("touch a", stop), bash("touch b")]],
      ["alone", bash("touch a", stop)],
      ["in a script", { tool: "codemode", input: { code }, ...stop }],
    ]),
  )("deny and stop ends the turn: %s", async (_, turn) => {
    const { space, run } = gated({ permission: { "*": "allow", bash: "ask" } });
    const result = await run({ calls: [turn, write("later.txt")], args: ["--tools", "bash,write,codemode"] });
    expect([result.dialogs.length, result.timedOut]).toEqual([1, false]);
    expect(["a", "b", "later.txt"].filter((name) => existsSync(join(space.cwd, name)))).toEqual([]);
    expect((result.calls[0].nested?.[0] ?? result.calls[0]).text).toContain("ended the turn");
  });
});
