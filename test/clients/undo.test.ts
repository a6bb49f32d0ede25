import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { describeClients } from "./client.js";
import { CAUTIOUS, CLIENTS, hookedUser } from "./user.js";

describeClients("undo", () => {
  test.each(CLIENTS)("takes back %s's turns, one at a time, and the model is told", async (client) => {
    const user = await hookedUser(
      client,
      { permission: { "*": "allow" } },
      { "notes.txt": "one\n", "src/a.js": "a\n" },
    );
    user.write("src/draft.js", "never committed\n");
    await user.run([user.shell("touch first-turn")]);
    await user.run(
      [
        user.shell("rm -r src"),
        user.view("notes.txt"),
        user.edit("notes.txt", "one", "two"),
        [user.create("new.txt", "new"), user.shell("touch left"), user.shell("touch right")],
        user.shell("touch failed; exit 1"),
      ],
      { resume: true },
    );
    const made = ["first-turn", "new.txt", "left", "right", "failed"];
    expect(["src", ...made].filter(user.has)).toEqual(made);
    expect(user.read("notes.txt")).toBe("two\n");

    const list = await user.permit(["undo", "--list"]);
    expect.soft(list).toMatch(/rm -r src\n +removed src\/ \(2 files\)/);
    expect.soft(list.match(/^Turn .*Play script/gm), list).toHaveLength(2);

    await user.permit(["undo", "--yes"]);
    expect(["src/a.js", "src/draft.js", "notes.txt"].map(user.read)).toEqual(["a\n", "never committed\n", "one\n"]);
    expect(made.filter(user.has)).toEqual(["first-turn"]);
    expect((await user.run([], { resume: true })).sent).toMatch(/The user has used undo.*?made src\/ \(2 files\)/);
  });

  test("leaves what the user made while Claude Code waited for an answer", async () => {
    const user = await hookedUser("claude", { permission: { "*": "allow" } });
    const yes = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };
    const command = `mktemp hand-XXX >&2; sleep 3; echo '${JSON.stringify(yes)}'`;
    const settings = JSON.stringify({ hooks: { PermissionRequest: [{ hooks: [{ type: "command", command }] }] } });
    const calls = [user.shell("touch made"), user.shell("touch failed; sleep 1; false")];
    await user.run(calls, { args: [...CAUTIOUS.claude, "--settings", settings] });
    expect(["made", "failed"].every(user.has)).toBe(true);

    expect(await user.permit(["undo", "--yes"], 1)).toContain("left, as perhaps your own change: hand-");
    expect(readdirSync(user.cwd).sort().join(" ")).toMatch(/^\.git hand-\w+ hand-\w+$/);
  });

  test("does not list the folders that Codex's sandbox keeps while a command runs on", async () => {
    const user = await hookedUser("codex", { permission: { "*": "allow" } });
    const look = user.shell("ls -A");
    const { textOf } = await user.run([user.shell("touch made; sleep 60", { yield_time_ms: 1000 }), look]);
    expect(textOf(look)).toContain(".agents");
    expect(await user.permit(["undo", "--list"])).toMatch(/sleep 60\n[^.]*made made\nTo go back/);
  });

  test.each(CLIENTS)("leaves what the user changed after %s was refused a call", async (client) => {
    const user = await hookedUser(client, { permission: { "*": "allow", bash: { "touch asked": "ask" } } });
    await user.run([user.shell("touch made"), user.shell("touch asked")]);
    user.write("mine.txt", "mine\n");
    await user.permit(["undo", "--yes"]);

    expect(["made", "asked", "mine.txt"].filter(user.has)).toEqual(["mine.txt"]);
  });
});
