import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi } from "../support/programs.js";
import { variants } from "../support/runs.js";
import { NO_ANSWER } from "../support/script.js";
import { asChildOf, SPAWNER, spawnCommand, withParent } from "../support/subagent.js";
import { ROOT } from "../support/workspace.js";

const CONFIG = { permission: { "*": "allow", external_directory: "ask", bash: { "*": "ask", "ls *": "allow" } } };
const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });
const rootOf = (space) => join(space.agentDir, "sessions", "permission-forwarding");

describePi("a subagent in another process", () => {
  test("is answered in its parent, whose denies hold", async () => {
    const world = gated(CONFIG);
    // Only the parent's project has this deny.
    world.space.write(world.space.projectConfig, { permission: { bash: { "touch *": "deny" } } });
    const calls = [bash("echo a"), bash("echo b"), bash("id"), bash("timeout 5 touch a")];
    const args = ["--append-system-prompt", '<active_agent name="scout"/>'];
    const [parent, child] = await withParent(
      world,
      (id) => world.run(asChildOf(id, calls, { cwd: world.space.root, args })),
      {
        answers: [/session/, /reason/, "Not you."],
      },
    );
    expect(outcomes(child)).toEqual(["ran", "ran", "blocked", "blocked"]);
    expect([child.calls[2].text, child.calls[3].text]).toEqual([
      expect.stringContaining("Not you."),
      expect.stringContaining('"touch *"'),
    ]);
    expect(parent.dialogs.map(({ title }) => title.split("\n")[0])).toEqual([
      ...Array(2).fill('Subagent "scout" asks: allow this bash call?'),
      expect.any(String),
    ]);
    expect(parent.timedOut).toBe(false);
    expect(["sessions", "serving"].flatMap((folder) => readdirSync(join(rootOf(world.space), folder)))).toEqual([]);
  });

  test.each(
    variants(1, [
      ["on agent scout", "ran"],
      ["on forwarded", "ran"],
      ["on agent other", "blocked"],
    ]),
  )("under its parent's auto-approve %s, an ask %s and a deny holds", async (words, outcome) => {
    const world = gated(CONFIG);
    world.space.write(world.space.projectConfig, { permission: { bash: { "touch *": "deny" } } });
    const more = { cwd: world.space.root, args: ["--append-system-prompt", '<active_agent name="scout"/>'] };
    const [, child] = await withParent(world, (id) => world.run(asChildOf(id, [bash("id"), bash("touch a")], more)), {
      before: [`/permission-system:auto-approve ${words}`],
    });
    expect(outcomes(child)).toEqual([outcome, "blocked"]);
  });

  test("meets its parent's denies where its own files allow, and under auto-approve", async () => {
    const world = gated({ permission: { "*": "allow", bash: { "*": "allow", id: "ask" } } });
    const { space } = world;
    space.write(space.projectConfig, {
      permission: { bash: { "touch *": "deny", id: "deny" }, path: { "secrets/*": "deny" } },
    });
    const secret = space.write("secrets/a", "SECRET");
    const calls = [
      bash("touch a"),
      bash("id"),
      bash(`cat ${secret}`),
      { tool: "read", input: { path: secret } },
      bash("pwd"),
      bash("touch a", { before: () => space.write(space.projectConfig, {}) }),
    ];
    const [parent, child] = await withParent(world, (id) =>
      world.run(asChildOf(id, calls, { cwd: space.root, args: ["--auto-approve"] })),
    );
    expect(outcomes(child)).toEqual([...Array(4).fill("blocked"), "ran", "ran"]);
    expect(child.calls[0].text).toContain('"touch *"');
    expect(parent.dialogs).toEqual([]);
  });

  test("tells other extensions of its parent's denies, as its gate would", async () => {
    const world = gated({ permission: { "*": "allow" } });
    const { space } = world;
    space.write(space.projectConfig, {
      permission: { bash: { "touch *": "deny" }, path: { "secrets/*": "deny" }, skill: { deploy: "deny" }, ls: "deny" },
    });
    const secret = space.write("secrets/a", "SECRET");
    const answers = join(space.root, "answers.json");
    const extension = space.write(
      join(space.root, "asker.mjs"),
      `import { writeFileSync } from "node:fs";
      import { getPermissionsService } from ${JSON.stringify(join(ROOT, "dist/service.mjs"))};
      export default (pi) => pi.on("agent_start", (_, ctx) => {
        const api = getPermissionsService(ctx.sessionManager.getSessionId());
        const asked = [["bash", "touch a"], ["path", ${JSON.stringify(secret)}], ["bash", "pwd"], ["skill", "deploy"]];
        const states = asked.map(([surface, value]) => api.checkPermission(surface, value).state);
        writeFileSync(${JSON.stringify(answers)}, JSON.stringify([...states, api.getToolPermission("ls")]));
      });`,
    );
    const calls = [bash("touch a"), { tool: "read", input: { path: secret } }, bash("pwd")];
    const [, child] = await withParent(world, (id) =>
      world.run(asChildOf(id, calls, { cwd: space.root, args: ["-e", extension] })),
    );
    expect(outcomes(child)).toEqual(["blocked", "blocked", "ran"]);
    expect(JSON.parse(readFileSync(answers, "utf8"))).toEqual(["deny", "deny", "allow", "deny", "deny"]);
  });

  test("shows its change from its own directory, unless it may not read the file, and can be told to stop", async () => {
    const world = gated({ permission: { "*": "ask", read: "allow", bash: { "*": "ask", "ls *": "allow" } } });
    const { space } = world;
    space.write("a.txt", "the parent's\n");
    space.write("sub/a.txt", "the child's\n");
    space.write("sub/b.txt", "SECRET\n");
    space.write(space.projectConfig.replace(space.cwd, join(space.cwd, "sub")), {
      permission: { read: { "*b.txt": "deny" } },
    });
    const write = (path) => ({ tool: "write", input: { path, content: "new\n" } });
    const calls = [write("a.txt"), write("b.txt"), write("c.txt"), bash("id"), bash("ls")];
    const [parent, child] = await withParent(
      world,
      (id) => world.run(asChildOf(id, calls, { cwd: join(space.cwd, "sub") })),
      { answers: [/once/, /accept edits/, /stop/] },
    );
    expect(parent.dialogs).toHaveLength(3);
    expect(parent.dialogs[0].title).toContain("a.txt: replaces the file +1 -1\n-1 the child's\n+1 new\n");
    expect(parent.dialogs[1].title).toContain("does not allow reading it");
    expect(JSON.stringify(parent.dialogs)).not.toContain("SECRET");
    expect(child.calls.map(({ ran }) => ran)).toEqual([true, true, true, false, false]);
    expect(child.calls[3].text).toContain("ended the turn");
    expect([parent.calls[0].ran, parent.timedOut, child.timedOut]).toEqual([false, false, false]);
  });

  test("is blocked when its parent is killed", async () => {
    const world = gated(CONFIG);
    const kill = (_, pi) => process.kill(pi.pid, "SIGKILL") && NO_ANSWER;
    const [, child] = await withParent(world, (id) => world.run(asChildOf(id, [bash("id"), bash("ls")])), {
      answers: [kill],
    });
    expect(outcomes(child)).toEqual(["blocked", "ran"]);
    expect(child.calls[0].text).toContain("that session is gone");
  });

  test("takes no malformed or stale file for an approval", async () => {
    const { space, run } = gated(CONFIG);
    space.write(join(rootOf(space), "serving/p.json"), { sessionId: "p", pid: process.pid, updatedAt: Date.now() });
    const good = () => ({ approved: true, state: "approved", responderSessionId: "p", respondedAt: Date.now() });
    const responses = [
      () => "{",
      () => ({ ...good(), approved: "yes" }),
      () => ({ ...good(), state: "denied" }),
      () => ({ ...good(), respondedAt: 1 }),
      () => ({ ...good(), responderSessionId: "q" }),
      // The request is dropped unanswered.
      undefined,
      good,
    ];
    const child = run(
      asChildOf(
        "p",
        responses.map(() => bash("id")),
      ),
    );
    const seen = new Set();
    for (const response of responses) {
      const name = await until(
        () =>
          readdirSync(join(rootOf(space), "sessions/p/requests")).find(
            (each) => each.endsWith(".json") && !seen.has(each),
          ) ?? expect.fail(),
      );
      expect(JSON.parse(readFileSync(join(rootOf(space), "sessions/p/requests", name), "utf8"))).toMatchObject({
        targetSessionId: "p",
        message: expect.stringContaining("`id`"),
        accessIntent: { surface: "bash", matchValues: ["id"], requesterCwd: space.cwd },
      });
      seen.add(name);
      if (response) space.write(join(rootOf(space), "sessions/p/responses", name), response());
      else rmSync(join(rootOf(space), "sessions/p/requests", name));
    }
    expect(outcomes(await child)).toEqual([...Array(6).fill("blocked"), "ran"]);
  });
});

describePi("the incumbent's request files", () => {
  test("are answered in both forms, and dropped if invalid", async () => {
    const world = gated({
      permission: {
        ...CONFIG.permission,
        bash: { ...CONFIG.permission.bash, "rm *": "deny" },
        path: { "*.env": "deny" },
      },
    });
    const intent = (surface, value, more) => ({
      surface: "bash",
      value,
      accessIntent: { surface, matchValues: [value], ...more },
    });
    const requests = {
      old: {
        message: "Run make?",
        surface: "bash",
        value: "make",
        sessionApproval: { surface: "bash", patterns: ["make *"] },
      },
      oldDenied: { message: "Run it?", surface: "bash", value: "/bin/rm a" },
      bare: { message: "Something else?" },
      allowed: intent("bash", "ls"),
      floored: intent("bash", "ls", { floor: "<opaque-bash-wrapper>" }),
      path: intent("path_read", "/srv/.env"),
      // Only the child's extractor knows of this path, so our allow for the tool says nothing of it.
      unseen: {
        ...intent("external_directory", "/srv/a"),
        piPermit: { version: 1, call: { tool: "fetch", input: {} } },
      },
      outside: intent("external_directory_read", "/srv/b"),
      stale: { ...intent("bash", "ls"), createdAt: 1 },
      misaddressed: { ...intent("bash", "ls"), targetSessionId: "other" },
    };
    const [parent, states] = await withParent(
      world,
      async (session) => {
        const states = {};
        for (const [id, fields] of Object.entries(requests)) {
          const [request, response] = ["requests", "responses"].map((box) =>
            join(rootOf(world.space), "sessions", session, box, `${id}.json`),
          );
          world.space.write(request, {
            id,
            createdAt: Date.now(),
            requesterSessionId: "c",
            targetSessionId: session,
            requesterAgentName: "a",
            ...fields,
          });
          await until(() => expect(existsSync(request)).toBe(false));
          states[id] = existsSync(response) ? JSON.parse(readFileSync(response, "utf8")).state : "dropped";
        }
        return states;
      },
      { answers: [/session \(bash: make \*\)/, 0, null, null, null] },
    );
    expect(Object.values(states)).toEqual([
      "approved_for_session",
      "denied_with_reason",
      "approved",
      "approved",
      "denied",
      "denied_with_reason",
      "denied",
      "denied",
      "dropped",
      "dropped",
    ]);
    expect(parent.dialogs.map(({ title }) => title)).toEqual(
      [/make/, /Something else\?\n• this call:/, /ls/, /fetch/, /• the path \/srv\/b:/].map((text) =>
        expect.stringMatching(text),
      ),
    );
  });
});

describePi("a subagent's open prompt", () => {
  const requestIn = (space, session) =>
    space.write(join(rootOf(space), "sessions", session, "requests/r.json"), {
      id: "r",
      createdAt: Date.now(),
      requesterSessionId: "c",
      targetSessionId: session,
      requesterAgentName: "a",
      message: "May I?",
    });

  test("is asked again after a reload, and does not hold up an abort", async () => {
    const { space, run } = gated(CONFIG);
    const helper = space.write(
      "../helper.mjs",
      `export default (pi) => {
        pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
        pi.registerCommand("wait", { handler: async (_, ctx) => void (await ctx.ui.confirm("Go on?", "")) });
        pi.on("tool_execution_start", (_, ctx) => void setTimeout(() => ctx.abort(), 300));
      };`,
    );
    let askedAgain: () => void;
    const wasAskedAgain = new Promise<void>((resolve) => (askedAgain = resolve));
    const start = async (_, pi) => {
      requestIn(space, (await pi.rpc({ type: "get_state" })).data.sessionId);
      await wasAskedAgain;
      return true;
    };
    const reload = (_, pi) => pi.rpc({ type: "prompt", message: "/again" }).then(() => NO_ANSWER);
    const leaveOpen = () => {
      askedAgain();
      return NO_ANSWER;
    };
    const result = await run({
      extensions: [helper],
      before: ["/wait"],
      answers: [start, reload, leaveOpen],
      calls: [bash("id")],
    });
    expect(result.dialogs.map(({ title }) => title.includes("May I?"))).toEqual([false, true, true]);
    expect([result.calls[0].ran, result.timedOut]).toEqual([false, false]);
  });
});

describePi("a subagent in the same process", () => {
  test.each(variants(1, [true, false]))("is answered in its parent (announced: %s)", async (announced) => {
    const result = await gated(CONFIG).run({
      extensions: [SPAWNER],
      before: [spawnCommand({ calls: [bash("id"), bash("pwd")], announced })],
      answers: [0, null],
    });
    expect(result.notifications.map(({ message }) => message)).toEqual(["ran", "blocked"]);
    expect(result.dialogs[0].title).toMatch(/^A subagent/);
  });
});
