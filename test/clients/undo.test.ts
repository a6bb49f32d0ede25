import { expect, test } from "vitest";
import { describeClients } from "./client.js";
import { CLIENTS, hookedUser } from "./user.js";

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

  test.each(CLIENTS)("leaves what the user changed after %s was refused a call", async (client) => {
    const user = await hookedUser(client, { permission: { "*": "allow", bash: { "touch asked": "ask" } } });
    await user.run([user.shell("touch made"), user.shell("touch asked")]);
    user.write("mine.txt", "mine\n");
    await user.permit(["undo", "--yes"]);

    expect(["made", "asked", "mine.txt"].filter(user.has)).toEqual(["mine.txt"]);
  });
});
