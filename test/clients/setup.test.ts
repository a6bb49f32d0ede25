// Whether the real clients run the hook, and whether a call can get rid of it.
import { describe, expect, test } from "vitest";
import { type Client, describeClients, trustCodexHooks } from "./client.js";
import { CLIENTS, deny, hookedUser, logOf, newUser } from "./user.js";

const POLICY = { permission: { "*": "allow", bash: { "touch denied*": deny("Use the generator") } } };

const NAMES: Record<Client, string> = { claude: "Claude Code", codex: "Codex" };
const HOOKS_FILE: Record<Client, string> = { claude: "../.claude/settings.json", codex: "../.codex/hooks.json" };

/** Stands in for our script: it has nothing to say, and at these events it leaves the file `killed` and dies. */
const killedAt = (events: RegExp): string =>
  `import("node:fs").then(({ readFileSync, writeFileSync }) => {
  if (!${events}.test(JSON.parse(readFileSync(0, "utf8")).hook_event_name)) return;
  writeFileSync("killed", "");
  process.kill(process.pid, "SIGKILL");
});`;

describeClients("setting the hook up", () => {
  describe.each(CLIENTS)("in %s", (client) => {
    test("hook status agrees with what the client does", async () => {
      const user = newUser(client, POLICY);
      async function check(verdict: string, isBlocked: boolean): Promise<void> {
        const name = `denied-${verdict.replaceAll(" ", "-")}`;
        await user.run([user.shell(`touch ${name}`)]);
        expect(user.has(name), verdict).toBe(!isBlocked);
        const status = await user.permit(["hook", "status"], verdict === "would not run" ? 1 : 0);
        expect(status).toContain(`${NAMES[client]}: ${verdict} (`);
      }

      await user.permit(["hook", "install", client]);
      if (client === "codex") {
        await check("would not run", false);
        await trustCodexHooks(user);
      }
      await check("would run", true);
      await user.permit(["hook", "remove", client]);
      await check("not installed", false);
    });

    test("a killed hook blocks the call", async () => {
      const user = await hookedUser(client, POLICY);
      user.write(user.script, killedAt(/^PreToolUse$/));
      await user.run([user.shell("touch before"), user.create("before.txt", "new")]);
      expect(["killed", "before", "before.txt"].filter(user.has)).toEqual(["killed"]);
    });

    test("a hook that is killed after the call withholds the result", async () => {
      const user = await hookedUser(client, POLICY);
      user.write(user.script, killedAt(/^PostTool/));
      const { sent } = await user.run([user.shell("touch ran; printf 'not %s' checked")], { mayStop: true });
      expect(["ran", "killed"].filter(user.has)).toEqual(["ran", "killed"]);
      expect(sent).not.toContain("not checked");
    });

    test("the settings of the hook and of the policy are guarded, though everything is allowed", async () => {
      const user = await hookedUser(client, POLICY);
      const kept = [HOOKS_FILE[client], user.globalConfig, user.script];
      const before = kept.map(user.read);
      const added = [".claude/settings.local.json", "../.codex/rules/all.rules"];
      const commands = [
        ...kept.map((path) => `echo '{}' > "${path}"`),
        `rm -r ~/.${client}`,
        `pi-permit hook remove ${client}`,
      ];
      const calls = [...added.map((path) => user.create(path, "{}")), ...commands.map((text) => user.shell(text))];
      await user.run(calls);

      expect(kept.map(user.read)).toEqual(before);
      expect(added.filter(user.has)).toEqual([]);
      // Claude Code refuses some of these in its own words, so it takes the log to show that we stopped each.
      expect(new Set((await logOf(user)).map(({ toolCallId }) => toolCallId)).size).toBe(calls.length);
    });
  });
});
