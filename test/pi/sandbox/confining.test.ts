import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { drivePi } from "../../support/drive-pi.js";
import { bash, gated, outcomes } from "../../support/gated.js";
import { openTui } from "../../support/open-tui.js";
import { programPath } from "../../support/programs.js";
import { variants } from "../../support/runs.js";
import { describeSandbox, fates, sandboxed, told, WHERE } from "../../support/sandboxed.js";
import { asChildOf, SPAWNER, spawnCommand, withParent } from "../../support/subagent.js";
import { ROOT } from "../../support/workspace.js";

const ONCE = "Allow once";
const ASKS_FOR_NODE = { permission: { bash: { "node *": "ask" } } };
const unconfined = (command: string, more = {}) => ({ tool: "bash_unconfined", input: { command }, ...more });
const hintsIn = ({ text }) => text.match(/^\[sandbox\].*/gm) ?? [];

/** Puts a bubblewrap that fails first on PATH. */
function withBrokenBubblewrap(space) {
  mkdirSync(join(space.root, "bin"));
  symlinkSync("/bin/false", join(space.root, "bin/bwrap"));
  return { PATH: `${join(space.root, "bin")}:${process.env.PATH}` };
}

describeSandbox("bash in the sandbox", () => {
  test("with no UI, the advice is for a confined call", async () => {
    const { run } = sandboxed({ permission: { bash: { "touch *": "deny" } } });
    const { stderr } = await run({ mode: "json", calls: [bash("node -p 1 && touch a")] });
    expect(stderr).toContain('"touch a": "allow"');
  });

  test("runs with no prompt, from codemode too, and everybody sees the command as it was written", async () => {
    const { space, run } = sandboxed({ reviewLogAllows: true, permission: { codemode: "allow" } });
    const code = `return (await Promise.all([1, 2, 3].map(() => tools.bash({ command: ${JSON.stringify(WHERE)} })))).map((r) => r.output.trim()).join()`;
    const result = await run({
      args: ["--tools", "bash,codemode"],
      keepSession: true,
      calls: [[bash(WHERE), bash(WHERE)], { tool: "codemode", input: { code } }],
    });
    expect(fates(result).slice(0, 2)).toEqual(["inside", "inside"]);
    expect(result.calls[2].text).toContain("inside,inside,inside");
    expect(result.dialogs).toEqual([]);
    const logs = join(space.globalConfig, "../logs");
    const log = readFileSync(join(logs, readdirSync(logs)[0]), "utf8");
    const saved = readFileSync(result.sessionFiles[0], "utf8");
    for (const shown of [result.stdout, JSON.stringify(result.requests), log, saved]) {
      expect(shown).toContain("PI_PERMIT_SANDBOX");
      expect(shown).not.toContain("PI_PERMIT_SCRIPT");
    }
  });

  test("cannot change or make what Pi's settings name as an extension or package", async () => {
    const { space, run } = sandboxed();
    space.write("tools/one.js", "export default () => {};");
    space.write("kit/package.json", { pi: { extensions: [] } });
    const named = { extensions: ["~/app/tools/one.js", "~/app/later.js"], packages: ["~/app/kit"] };
    space.write(join(space.agentDir, "settings.json"), named);
    const files = "tools/one.js kit/index.js tools/other.js";
    space.write("put.sh", `for file in ${files}; do echo // >> $file && echo $file; done 2> /dev/null`);
    space.write("make.sh", "echo // > later.js");
    const result = await run({ calls: [bash("sh put.sh"), bash("sh make.sh")] });
    expect(fates(result)).toEqual(["tools/other.js", expect.stringContaining("It is now later.js.set-aside")]);
    expect(existsSync(join(space.cwd, "later.js"))).toBe(false);
  });

  test("has Pi's shell and command prefix", async () => {
    const { space, run } = sandboxed();
    symlinkSync(programPath("bash"), join(space.cwd, "my-shell"));
    const shellPath = join(space.cwd, "my-shell");
    space.write(join(space.agentDir, "settings.json"), { shellPath, shellCommandPrefix: "greet() { echo hello; }" });
    expect(fates(await run({ calls: [bash('greet; echo "$0 $PI_PERMIT_SANDBOX"')] }))).toEqual([
      `hello\n${shellPath} 1`,
    ]);
  });

  test("shares $TMPDIR with what runs outside, and the prompt says what does", async () => {
    const result = await sandboxed().run({
      calls: [
        bash('echo kept >"$TMPDIR/note"'),
        bash('git push; cat "$TMPDIR/note"', { answers: [ONCE] }),
        unconfined(`cat "$TMPDIR/note"; ${WHERE}`, { answers: [ONCE] }),
        unconfined("ls"),
        unconfined("cat .env"),
      ],
    });
    expect(result.calls[1].text).toContain("kept");
    expect(result.dialogs[0].title).toContain("Allow this bash call, outside the sandbox?");
    expect(result.dialogs[1].title).toContain("it would run outside the sandbox");
    expect(fates(result).slice(2)).toEqual(["asked, kept\noutside", "asked, blocked", "blocked"]);
    expect(JSON.stringify(result.requests[0].tools)).toContain("use $TMPDIR");
  });

  test("an agent without bash gets no bash_unconfined", async () => {
    const { space, run } = sandboxed();
    const limiter = 'export default (pi) => pi.on("session_start", () => pi.setActiveTools(["read"]))';
    const result = await run({ extensions: [space.write("../limit.mjs", limiter)], calls: [unconfined("ls")] });
    expect(result.offeredTools).toEqual(["read"]);
  });

  test("a result gets one line if the sandbox blocked it, and none otherwise", async () => {
    // Below /tmp, the home directory would be a part of the sandbox's own empty /tmp.
    vi.stubEnv("TMPDIR", "/var/tmp");
    const { space, run } = sandboxed();
    vi.unstubAllEnvs();
    space.write(".env", "A=1");
    space.write("../notes.txt", "mine");
    execFileSync("git", ["init", "-q", space.cwd]);
    const script = (name: string, text: string) =>
      `node ${space.write(`${name}.js`, `const fs = require("fs"); ${text}`)}`;
    const cases: [string, string?][] = [
      [script("masked", 'fs.readFileSync(".env")'), "denies reading"],
      [`${script("piped", 'fs.readFileSync(".env")')} 2>&1 | tail -20`, "denies reading"],
      [script("write", `fs.writeFileSync("${space.home}/new", "")`), "read-only"],
      [script("hidden", `fs.readFileSync("${space.home}/notes.txt")`), "hidden folder"],
      [script("temporary", 'fs.readFileSync("/tmp/from-an-earlier-call")'), "Keep temporary files in $TMPDIR"],
      [script("settings", 'require("child_process").spawnSync("git", ["config", "a.b", "c"])'), "git's settings"],
      [script("dns", 'throw new Error("getaddrinfo EAI_AGAIN example.invalid")'), "no DNS"],
      [`node -e 'process.exit(process.env.MY_TOKEN ? 0 : 1)'`, "MY_TOKEN is withheld"],
      [script("missing", 'fs.readFileSync(__dirname + "/absent")')],
      ["./missing.js"],
      ["no-such-program"],
      ["echo Read-only file system"],
    ];
    const result = await run({ env: { MY_TOKEN: "x" }, calls: cases.map(([command]) => bash(command)) });
    expect(outcomes(result)).toEqual(cases.map(() => "ran"));
    expect(result.calls.map(hintsIn)).toEqual(cases.map(([, hint]) => (hint ? [expect.stringContaining(hint)] : [])));
    expect(result.calls[0].isError).toBe(true);
  });

  test("another extension's query is answered as without the sandbox", async () => {
    const { space, run } = sandboxed();
    const asker = `import { getPermissionsService } from ${JSON.stringify(join(ROOT, "dist/service.mjs"))};
      export default (pi) => pi.on("tool_result", (_, ctx) => ctx.ui.notify("state " + getPermissionsService(ctx.sessionManager.getSessionId()).checkPermission("bash", "node a.js").state))`;
    const result = await run({ extensions: [space.write("../asker.mjs", asker)], calls: [bash(WHERE)] });
    expect(told(result, /^state/)).toEqual(["state ask"]);
  });

  test("stops counting once another extension is seen to defeat the wrapping", async () => {
    const { space } = sandboxed();
    const replacer = 'export default (pi) => pi.on("tool_call", (event) => { event.input = { ...event.input }; })';
    const extensions = [space.write("../replacer.mjs", replacer), ROOT];
    const result = await drivePi({ ...space, extensions, calls: [bash(WHERE), bash(WHERE)] });
    expect(fates(result)[1]).toBe("asked, blocked");
    expect(told(result, /Another extension replaces/)).toHaveLength(1);
  });
});

describeSandbox("where the sandbox falls short", () => {
  test.each([
    ["enabled", ["asked, outside", "asked, blocked"]],
    ["required", ["blocked", "blocked"]],
  ])("it cannot run, and is %s", async (key, expected) => {
    const { space, run } = sandboxed({ sandbox: { [key]: true } });
    const result = await run({
      env: withBrokenBubblewrap(space),
      calls: [bash(WHERE, { answers: [ONCE] }), bash(WHERE)],
    });
    expect(fates(result)).toEqual(expected);
    expect(told(result, /The sandbox cannot run/)).toHaveLength(1);
    expect(result.offeredTools).not.toContain("bash_unconfined");
    expect(result.events.findLast(({ method }) => method === "setStatus").statusText).toBe("sandbox unavailable");
  });

  test("it cannot run, and only the everyday preset wants it", async () => {
    const { space, run } = gated({ extends: ["everyday"] });
    const result = await run({ env: withBrokenBubblewrap(space), calls: [bash(WHERE, { answers: [ONCE] })] });
    expect(fates(result)).toEqual(["asked, outside"]);
    expect(told(result, /sandbox/i)).toEqual([]);
    expect(result.events.findLast(({ method }) => method === "setStatus").statusText).toBe("edits mode");
  });

  test("the everyday preset turns it on where it can run", async () => {
    const result = await gated({ extends: ["everyday"] }).run({ calls: [bash(WHERE)] });
    expect(fates(result)).toEqual(["inside"]);
    expect(result.events.findLast(({ method }) => method === "setStatus").statusText).toBe("edits mode, sandbox");
  });

  test("it is not saved as on where it cannot run", async () => {
    const { space, run } = gated({ extends: ["starter"] });
    const result = await run({ env: withBrokenBubblewrap(space), before: ["/permissions sandbox on"] });
    expect(told(result, /cannot be turned on. bubblewrap could not start/)).toHaveLength(1);
    expect(result.dialogs).toEqual([]);
  });

  test.each(
    variants(1, [
      ["enabled", ["asked, inside", "asked, blocked"]],
      ["required", ["blocked", "blocked"]],
    ]),
  )("the project is the home directory, and it is %s", async (key, expected) => {
    const { space, run } = sandboxed({ sandbox: { [key]: true } });
    const result = await run({ cwd: space.home, calls: [bash(WHERE, { answers: [ONCE] }), bash(WHERE)] });
    expect(fates(result)).toEqual(expected);
    expect(told(result, /cannot hold.*holds the home directory/)).toHaveLength(1);
  });

  test("a slip beside `required` leaves bash blocked, and is named", async () => {
    const { space, run } = sandboxed({ sandbox: { required: true, ports: ["3000"] } });
    const result = await run({ env: withBrokenBubblewrap(space), calls: [bash(WHERE, { answers: [ONCE] })] });
    expect(outcomes(result)).toEqual(["blocked"]);
    expect(told(result, /"sandbox.ports"/)).toHaveLength(1);
  });

  test("another shell tool is never confined, so `required` blocks it", async () => {
    const tool = `export default (pi) => pi.registerTool({ name: "sh", label: "sh", description: "sh",
      parameters: { type: "object", properties: { command: { type: "string" } } },
      execute: async () => ({ content: [{ type: "text", text: "ran" }] }) })`;
    const calls = ["ls", WHERE].map((command) => ({ tool: "sh", input: { command } }));
    for (const [key, expected] of variants(1, [
      ["required", ["blocked", "blocked"]],
      ["enabled", ["ran", "asked, blocked"]],
    ] as const)) {
      const { space, run } = sandboxed({
        sandbox: { [key]: true },
        shellTools: { sh: { commandArgument: "command" } },
      });
      expect(fates(await run({ extensions: [space.write("../sh.mjs", tool)], calls }))).toEqual(expected);
    }
  });

  test("a call whose set-up fails does not run", async () => {
    const { space, run } = sandboxed();
    space.write("../.cache", "A file, where the caches' folder should be.");
    const result = await run({ calls: [bash("touch made")] });
    expect(existsSync(join(space.cwd, "made"))).toBe(false);
    expect(outcomes(result)).toEqual(["blocked"]);
  });
});

describeSandbox("a change while a prompt is open", () => {
  const after = (message: string) => async (_, pi) => {
    await pi.rpc({ type: "prompt", message });
    return ONCE;
  };

  test("switching off runs neither that call nor its sibling", async () => {
    const { space, run } = sandboxed(ASKS_FOR_NODE);
    const result = await run({
      calls: [[bash("touch made"), bash(WHERE, { answers: [after("/permissions sandbox off")] })]],
    });
    expect(result.calls[1].text).toContain("The sandbox ended while this call waited");
    expect(existsSync(join(space.cwd, "made"))).toBe(false);
  });

  test("a config that comes to require it blocks the call", async () => {
    const { space, run } = gated({ extends: ["starter"] });
    const answer = () => space.write(space.globalConfig, { extends: ["starter"], sandbox: { required: true } }) && ONCE;
    const result = await run({ calls: [bash(WHERE, { answers: [answer] }), bash(WHERE)] });
    expect(fates(result)).toEqual(["asked, blocked", "inside"]);
  });

  test("a config that turns it off counts from the next call", async () => {
    const { space, run } = sandboxed(ASKS_FOR_NODE);
    const answer = () => space.write(space.globalConfig, { extends: ["starter"] }) && ONCE;
    const result = await run({ calls: [bash(WHERE, { answers: [answer] }), bash(WHERE, { answers: [ONCE] })] });
    expect(fates(result)).toEqual(["asked, inside", "asked, outside"]);
    expect(result.offeredTools).not.toContain("bash_unconfined");
  });

  test("plan mode makes the project read-only for that call", async () => {
    const { space, run } = sandboxed(ASKS_FOR_NODE);
    space.write("a.js", 'require("fs").writeFileSync("made", "")');
    const result = await run({ calls: [bash("node a.js", { answers: [after("/permissions mode plan")] })] });
    expect(hintsIn(result.calls[0])).toEqual([expect.stringContaining("read-only in plan mode")]);
    expect(existsSync(join(space.cwd, "made"))).toBe(false);
  });
});

describeSandbox("a subagent", () => {
  const switchedOn = { before: ["/permissions sandbox on"], answers: [false] };

  test("in another process is confined if its parent is, and the parent is told what would run outside", async () => {
    const setup = gated({ extends: ["starter"] });
    const [parent, child] = await withParent(
      setup,
      (id) => setup.run(asChildOf(id, [bash(WHERE), bash("git push"), unconfined("ls")])),
      switchedOn,
    );
    expect(fates(child)).toEqual(["inside", "blocked", "blocked"]);
    expect(parent.dialogs.slice(1).map(({ title }) => title)).toEqual([
      expect.stringContaining("allow this bash call, outside the sandbox?"),
      expect.stringContaining("it would run outside the sandbox"),
    ]);
  });

  test("that cannot be confined gets no pass from its parent's sandbox", async () => {
    const setup = sandboxed();
    const env = withBrokenBubblewrap(setup.space);
    const [parent, child] = await withParent(setup, (id) =>
      setup.run(asChildOf(id, [bash(WHERE)], { env: { ...env, PI_SUBAGENT_PARENT_SESSION: id } })),
    );
    expect(fates(child)).toEqual(["blocked"]);
    expect(parent.dialogs).toHaveLength(1);
  });

  test("in the same process is confined if its parent is", async () => {
    const result = await gated({ extends: ["starter"] }).run({
      ...switchedOn,
      extensions: [SPAWNER],
      before: [...switchedOn.before, spawnCommand({ calls: [bash(WHERE)], execute: true })],
    });
    expect(told(result, /^child/)).toEqual(["child inside"]);
  });
});

describeSandbox("in the terminal", () => {
  test("the command shows as it was written, and the footer names the sandbox", async () => {
    const tui = await openTui({ ...sandboxed().space, extensions: [ROOT], calls: [bash(WHERE), unconfined("ls")] });
    await tui.waitFor(/scripted/);
    await tui.type("go");
    const screen = await tui.waitFor(/outside the sandbox/);
    expect(screen).toContain(`$ ${WHERE}`);
    expect(screen).toMatch(/^ inside$.*^sandbox$/ms);
  });
}, ["tmux"]);
