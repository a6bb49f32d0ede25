// A secret must not be in any byte that the model is sent.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { madeUp } from "../support/made-up.js";
import { type Client, describeClients } from "./client.js";
import type { ToolResult } from "./mock-model.js";
import { CLIENTS, installHook, newUser, type User } from "./user.js";

// It has no telling shape, so only the denied file makes it known.
const SECRET = madeUp(32)("{28}");
const MASK = "[secret:SHOP_KEY]";

const SCRIPTS = {
  ".gitignore": ".env\ncopy.txt\n",
  "show.sh": '. ./.env; echo "key is $SHOP_KEY"\n',
  "fail.sh": "sh show.sh; sh show.sh >&2; exit 3\n",
  "long.sh": "sh show.sh; seq 20000; sh show.sh; seq 20000; sh show.sh\n",
  // It waits for a line, so that it is sure to be running when Codex yields.
  "late.sh": "read line; sh show.sh\n",
};

function userWithSecret(client: Client): User {
  const user = newUser(client, { permission: { "*": "allow", path: { "*.env": "deny" } } }, SCRIPTS);
  user.write(".env", `SHOP_KEY=${SECRET}\n`);
  user.write("copy.txt", `key is ${SECRET}\nold line\n`);
  return user;
}

async function guardedUser(client: Client): Promise<User> {
  const user = userWithSecret(client);
  await installHook(client, user);
  return user;
}

/** What the last result names, such as the file that holds its output. */
function named(results: ToolResult[], pattern: RegExp): string {
  const text = results.at(-1)?.text ?? "";
  const found = pattern.exec(text)?.[1];
  if (!found) throw new Error(`${pattern} is not in: ${text}`);
  return found;
}

describeClients("secrets", () => {
  describe.each(CLIENTS)("in %s", (client) => {
    test("without the hook, the secret reaches the model", async () => {
      const user = userWithSecret(client);
      const calls = [
        user.shell("sh show.sh"),
        user.view("copy.txt"),
        user.shell("sh long.sh"),
        user.shell("sh fail.sh"),
      ];
      const { results, sent } = await user.run(calls);

      for (const { text } of results) expect(text).toContain(SECRET);
      expect(sent).toContain(SECRET);
    });

    test("it is masked in a script's output, an allowed file and long output, and is in no log or note of ours", async () => {
      const user = await guardedUser(client);
      const calls = [user.shell("sh show.sh"), user.view("copy.txt"), user.shell("sh long.sh")];
      const writeBack = user.create("copy.txt", `key is ${MASK}`);
      const { textOf, sent } = await user.run([...calls, user.edit("copy.txt", "old line", "new line"), writeBack]);

      for (const call of calls) expect.soft(textOf(call)).toContain(`key is ${MASK}`);
      expect.soft(sent).not.toContain(SECRET);
      expect.soft(user.read("copy.txt"), textOf(writeBack)).toBe(`key is ${SECRET}\nnew line\n`);
      expect.soft((await user.run([], { resume: true })).sent).not.toContain(SECRET);

      // The snapshots are compressed. They hold copy.txt, as they do any file that is not denied.
      const kept = readdirSync(user.agentDir, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      );
      const paths = kept.map(({ parentPath, name }) => join(parentPath, name));
      expect(paths.filter((path) => readFileSync(path).includes(SECRET))).toEqual([]);
    });
  });

  test("it is masked in the output of a command of Codex's that fails", async () => {
    const user = await guardedUser("codex");
    const { results, sent } = await user.run([user.shell("sh fail.sh")]);

    expect(sent).not.toContain(SECRET);
    expect(results[0]?.text).toContain(`key is ${MASK}`);
  });

  test("in the output of a command of Claude Code's that fails, it stops the turn and the next prompt", async () => {
    const user = await guardedUser("claude");
    const innocent = user.shell("echo no secret; exit 3");
    const calls = [innocent, [user.shell("touch ran; sh fail.sh"), user.view("show.sh")], user.shell("touch later")];
    const { textOf, sent } = await user.run(calls, { mayStop: true });

    expect(textOf(innocent)).toContain("no secret");
    expect(["ran", "later"].filter(user.has)).toEqual(["ran"]);
    expect(sent).not.toContain(SECRET);

    const prompt = "Go on";
    const next = await user.run([], { prompt, resume: true, mayStop: true });
    expect(next.sent).not.toContain(SECRET);
    expect(next.output).toContain(`pi-permit found ${MASK}`);

    // The user is not locked out: the same message again goes through.
    await user.run([user.shell("touch meant")], { prompt, resume: true });
    expect(user.has("meant")).toBe(true);
  });

  test("it is kept from Claude Code's subagent and its parent", async () => {
    const user = await guardedUser("claude");
    const shown = user.shell("sh show.sh");
    const input = { description: "Check", prompt: "Check the shop's key", run_in_background: false };
    const agent = { name: "Agent", input, subagent: [shown, user.shell("touch ran; sh fail.sh")] };
    const { textOf, sent } = await user.run([agent, user.shell("touch later")], { mayStop: true });

    expect(textOf(shown)).toContain(`key is ${MASK}`);
    expect(["ran", "later"].filter(user.has)).toEqual(["ran", "later"]);
    expect(sent).not.toContain(SECRET);
  });

  test("it is masked in the files where Claude Code keeps long output, and a background command's", async () => {
    const user = await guardedUser("claude");
    let saved = "";
    const { results, sent } = await user.run([
      user.shell("sh long.sh"),
      (results) => ({
        name: "Read",
        input: { file_path: named(results, /saved to: (\S+)/), offset: 20_000, limit: 5 },
      }),
      user.shell("sh show.sh; touch shown", { run_in_background: true }),
      (results) => {
        saved = named(results, /written to: (\S+\.output)/);
        return user.shell("while ! test -e shown; do sleep 0.1; done");
      },
      () => user.view(saved),
    ]);

    expect(sent).not.toContain(SECRET);
    for (const index of [1, 4]) expect(results[index]?.text).toContain(`key is ${MASK}`);
  });

  // Codex shows a hook only the last part of such a command's output, so what it prints earlier cannot be masked.
  test("it is masked when a command of Codex's prints it after it has yielded", async () => {
    const user = await guardedUser("codex");
    const { results, sent } = await user.run([
      user.shell("sh late.sh", { tty: true, yield_time_ms: 250 }),
      (results) => ({
        name: "write_stdin",
        input: { session_id: Number(named(results, /session ID (\d+)/)), chars: "\n", yield_time_ms: 30_000 },
      }),
    ]);

    expect(sent).not.toContain(SECRET);
    expect(results[1]?.text).toContain(`key is ${MASK}`);
  });
});
