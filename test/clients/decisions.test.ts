// What becomes of each of our answers in the real clients.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT } from "../support/root.js";
import { type Client, describeClients } from "./client.js";
import type { Call, Turn } from "./mock-model.js";
import { CAUTIOUS, CLIENTS, deny, hookedUser, installHook, logOf, newUser, patch } from "./user.js";

const POLICY = {
  permission: {
    "*": "ask",
    read: "allow",
    path: { "*.env": deny("Settings are private"), "./vault/*": deny("The vault is shut") },
    external_directory: { "*": "ask", "~/other/*": deny("That is another project") },
    write: { "allowed*": "allow" },
    bash: {
      "@read": "allow",
      "touch allowed*": "allow",
      "touch asked*": "ask",
      "touch denied*": deny("Use the generator"),
    },
  },
};

const FILES = {
  "notes.txt": "hello from the notes\n",
  "app.env": "COLOUR=mauve\n",
  "vault/plan.txt": "hello from the vault\n",
  "sub/readme.txt": "hello from below\n",
};

describeClients("decisions", () => {
  describe.each(CLIENTS)("in %s", (client) => {
    test("a deny blocks with its reason, a named ask stops, and the rest is left to the client", async () => {
      const user = await hookedUser(client, POLICY, FILES);
      const read = user.view("notes.txt");
      const command = user.shell("echo start && touch denied");
      const file = user.view("app.env");
      const write = user.create("vault/new.txt", "new");
      const search = user.shell("grep -r hello .");
      const asked = user.shell("touch asked");
      const { textOf, sent } = await user.run([read, command, file, write, search, asked, user.shell("touch unnamed")]);

      expect.soft(textOf(read)).toContain("hello from the notes");
      expect.soft(textOf(command)).toContain("Use the generator");
      expect.soft(textOf(file)).toContain("Settings are private");
      expect.soft(textOf(write)).toContain("The vault is shut");
      expect.soft(textOf(asked)).toMatch(/pi-permit asks about .*touch asked\*/);
      if (client === "codex") expect.soft(textOf(asked)).toContain("The user must run it");
      expect.soft(["denied", "vault/new.txt", "asked", "unnamed"].filter(user.has)).toEqual(["unnamed"]);
      expect.soft(sent).not.toMatch(/mauve|hello from the vault/);

      const log = await user.permit(["log"]);
      for (const text of ["touch denied", "app.env", "vault/new.txt", "touch asked"]) expect.soft(log).toContain(text);
      expect.soft(new Set((await logOf(user)).map(({ agentName }) => agentName))).toEqual(new Set([client]));

      const wayRound = /^grep .*--exclude.*/m.exec(textOf(search))?.[0];
      expect(wayRound, textOf(search)).toBeDefined();
      expect(wayRound).toMatch(/ hello \.$/);
      const again = await user.run([user.shell(String(wayRound))], { resume: true });
      expect(again.results[0]?.text).toContain("hello from below");
      expect(again.sent).not.toContain("hello from the vault");
    });

    test("a call's directory does not change the project", async () => {
      const user = await hookedUser(client, POLICY, FILES);
      user.write("../other/diary.txt", "hello from the diary\n");
      const from = (folder: string, command: string): Call =>
        user.shell(command, client === "codex" ? { workdir: join(user.cwd, folder) } : {});
      const near = from("sub", "cat readme.txt");
      const vault = from("sub", "cat ../vault/plan.txt");
      const outside = client === "codex" ? from("../other", "cat diary.txt") : user.shell("cat ../../other/diary.txt");
      // Claude Code's shell stays where `cd` leaves it.
      const { textOf, sent } = await user.run([user.shell("cd sub"), near, vault, outside]);

      expect.soft(textOf(near)).toContain("hello from below");
      expect.soft(textOf(vault)).toContain("The vault is shut");
      expect.soft(textOf(outside)).toContain("That is another project");
      expect.soft(sent).not.toMatch(/hello from the (vault|diary)/);
      expect(new Set((await logOf(user)).map(({ cwd }) => cwd))).toEqual(new Set([user.cwd]));
    });

    test("an mcp rule holds", async () => {
      const user = newUser(client, { permission: { mcp: { "notes:delete_note": deny("Notes are kept") } } });
      const server = join(ROOT, "test", "support", "mock-mcp-server.js");
      user.write("../.claude.json", { mcpServers: { notes: { command: "node", args: [server] } } });
      user.write(
        "../.codex/config.toml",
        `[mcp_servers.notes]\ncommand = "node"\nargs = [${JSON.stringify(server)}]\nrequired = true\ndefault_tools_approval_mode = "approve"\n`,
      );
      await installHook(client, user);
      const tool = (name: string): Call =>
        client === "claude"
          ? { name: `mcp__notes__${name}`, input: { id: "1" } }
          : { namespace: "mcp__notes", name: name.replace("-", "_"), input: { id: "1" } };
      const [get, remove] = [tool("get-note"), tool("delete_note")];
      const { textOf, sent } = await user.run([get, remove]);

      expect(textOf(get)).toContain("MCP RAN get-note");
      expect(textOf(remove)).toContain("Notes are kept");
      expect(sent).not.toContain("MCP RAN delete_note");
    });

    test("parallel calls lose no line of the log", async () => {
      const user = await hookedUser(client, { ...POLICY, reviewLogAllows: true }, FILES);
      const commands = [1, 2, 3, 4].flatMap((n) => [`head -n ${n} notes.txt`, `head -n ${n} app.env`]);
      await user.run([commands.map((command) => user.shell(command))]);

      const logged = (await logOf(user)).map(({ event, command }) => `${event} ${command}`);
      const expected = commands.map(
        (text) => `permission_request.${text.endsWith("env") ? "blocked" : "allowed"} ${text}`,
      );
      expect(logged.sort()).toEqual(expected.sort());
    });

    test("a broken config keeps its denies", async () => {
      const user = await hookedUser(client, POLICY, FILES);
      await user.run([user.shell("touch allowed-before")]);
      user.write(user.globalConfig, '{ "permission": { "*": "allow", ');
      const [denied, allowed] = [user.shell("touch denied"), user.shell("touch allowed-after")];
      const { textOf } = await user.run([denied, allowed]);

      expect(textOf(denied)).toContain("Use the generator");
      expect(textOf(allowed)).toContain("pi-permit allows nothing unasked until");
      expect(["allowed-before", "denied", "allowed-after"].filter(user.has)).toEqual(["allowed-before"]);
    });
  });

  test("an allow skips Claude Code's prompt, but not to leave its sandbox, or when only * allows", async () => {
    const user = await hookedUser("claude", POLICY, FILES);
    const names = ["allowed", "allowed.txt", "allowed-outside", "unnamed", "starred"];
    const leaving = user.shell("touch allowed-outside", { dangerouslyDisableSandbox: true });
    const calls = [
      user.shell("touch allowed"),
      user.create("allowed.txt", "new"),
      leaving,
      user.shell("touch unnamed"),
    ];
    const first = await user.run(calls, { args: CAUTIOUS.claude });
    user.write(user.globalConfig, { permission: { "*": "allow" } });
    const second = await user.run([user.shell("touch starred")], { args: CAUTIOUS.claude });

    expect(names.filter(user.has)).toEqual(["allowed", "allowed.txt"]);
    // The client refused these itself.
    for (const { text } of [...first.results.slice(2), ...second.results]) {
      expect(text).toMatch(/approv|permission/i);
      expect(text).not.toContain("pi-permit asks");
    }
  });

  test("an allow does not lift Codex's sandbox", async () => {
    const user = await hookedUser("codex", POLICY, FILES);
    const read = user.view("notes.txt");
    const inside = user.shell("touch allowed");
    const leaving = user.shell("touch allowed-outside", {
      sandbox_permissions: "require_escalated",
      justification: "Needed",
    });
    const { textOf } = await user.run([read, inside, leaving, user.create("allowed.txt", "new")], {
      args: CAUTIOUS.codex,
    });

    expect(textOf(read)).toContain("hello from the notes");
    expect(textOf(inside)).toContain("Read-only file system");
    expect(textOf(leaving)).toContain("approval");
    expect(["allowed", "allowed-outside", "allowed.txt"].filter(user.has)).toEqual([]);
  });

  test("each file of a patch of Codex's is checked, however the patch is sent", async () => {
    const user = await hookedUser("codex", POLICY, FILES);
    const second = patch("*** Add File: allowed.txt", "+new", "*** Delete File: vault/plan.txt");
    const move = patch(
      "*** Update File: notes.txt",
      "*** Move to: vault/notes.txt",
      "@@",
      "-hello from the notes",
      "+x",
    );
    const inShell = user.shell(`apply_patch <<'EOF'\n${user.create("vault/new.txt", "new").input}EOF`);
    const { results } = await user.run([second, move, inShell]);

    for (const { text } of results) expect.soft(text).toContain("The vault is shut");
    expect(["allowed.txt", "vault/plan.txt", "vault/notes.txt", "vault/new.txt"].filter(user.has)).toEqual([
      "vault/plan.txt",
    ]);
  });

  test("Claude Code's Grep is checked for reach", async () => {
    const user = await hookedUser("claude", POLICY, FILES);
    const grep = (path: string): Call => ({ name: "Grep", input: { pattern: "hello", path, output_mode: "content" } });
    const [narrow, wide] = [grep("sub"), grep(".")];
    const { textOf, sent } = await user.run([narrow, wide], { args: [...CAUTIOUS.claude, "--tools", "Grep"] });

    expect(textOf(narrow)).toContain("hello from below");
    expect(textOf(wide)).toContain("pi-permit");
    expect(sent).not.toContain("hello from the vault");
  });

  test.each(CLIENTS)("the calls of a subagent of %s's are checked", async (client) => {
    const user = await hookedUser(client, POLICY, FILES);
    const denied = user.shell("touch denied");
    const [task, subagent] = ["Tidy the project up", [denied, user.shell("touch allowed")]];
    const namespace = "multi_agent_v1";
    const turns: Record<Client, Turn[]> = {
      claude: [{ name: "Agent", input: { description: "Tidy", prompt: task, run_in_background: false }, subagent }],
      codex: [
        { namespace, name: "spawn_agent", input: { message: task }, subagent },
        ([spawned]) => ({
          namespace,
          name: "wait_agent",
          input: { targets: [JSON.parse(spawned?.text ?? "").agent_id], timeout_ms: 120_000 },
        }),
      ],
    };
    const { textOf } = await user.run(turns[client]);

    expect(textOf(denied)).toContain("Use the generator");
    expect(["denied", "allowed"].filter(user.has)).toEqual(["allowed"]);
  });
});
