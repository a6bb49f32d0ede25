import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { bash, gated } from "../support/gated.js";
import { madeUp } from "../support/made-up.js";
import { describePi } from "../support/programs.js";
import { ROOT, workspace } from "../support/workspace.js";

const json = ({ status, stdout }) => [status, JSON.parse(stdout)];

test("lint exits 1 with findings", () => {
  const space = workspace();
  space.write("c.json", { permission: { "*": "allow" } });
  expect(cli(space, ["lint"])).toMatchObject({ status: 0, stdout: "No problems.\n" });
  expect(json(cli(space, ["lint", "--config", "c.json", "--json"]))).toMatchObject([
    1,
    [{ code: "open-shell", source: "c.json", fix: expect.any(String) }],
  ]);
});

test("check says when the config's sandbox would give another answer", () => {
  const space = workspace();
  space.write(space.globalConfig, { extends: ["starter"], sandbox: { enabled: true } });
  expect(cli(space, ["check", "bash", "make"])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("there the answer is allow"),
  });
  expect(cli(space, ["check", "bash", "git reset --hard"])).toMatchObject({ status: 3, stderr: "" });
});

test("lint exits 0 with hints alone", () => {
  const space = workspace();
  space.write("c.json", { permission: { bash: { "git status": "allow", "git *": "allow" } } });
  expect(cli(space, ["lint", "--config", "c.json"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/: hint: .*\nNo problems, 1 hint.\n$/),
  });
});

test("diff gives witnesses that check confirms, and can fail on loosening alone", () => {
  const space = workspace();
  space.write("a.json", { permission: { bash: { "git *": "allow" } } });
  space.write("b.json", { permission: { bash: { "git *": "allow", "git * --force*": "deny" } } });
  const [status, changes] = json(cli(space, ["diff", "a.json", "b.json", "--json"]));
  expect([status, changes]).toEqual([
    1,
    [{ surface: "bash", value: expect.any(String), before: "allow", after: "deny", call: expect.any(Object) }],
  ]);
  expect(
    ["a.json", "b.json"].map((file) => cli(space, ["check", "--config", file, "bash", changes[0].value]).stdout),
  ).toEqual(["allow\n", "deny\n"]);
  const statusOf = (...args) => cli(space, ["diff", ...args]).status;
  space.write("broken.json", "{");
  expect([statusOf("a.json", "a.json"), statusOf("a.json", "broken.json")]).toEqual([0, 2]);
  expect([
    statusOf("a.json", "b.json", "--fail-on", "loosened"),
    statusOf("b.json", "a.json", "--fail-on", "loosened"),
  ]).toEqual([0, 1]);
});

test("diff reads pipes and the null device, and finds what a piped config extends beside the other", () => {
  const space = workspace();
  space.write("conf/base.json", { permission: { bash: { "rm *": "deny" } } });
  space.write("conf/new.json", { extends: ["base.json"], permission: { bash: { "make *": "allow" } } });
  space.write("old.txt", { extends: ["base.json"] });
  const script = `"$0" "$1" diff <(cat old.txt) conf/new.json`;
  const piped = spawnSync("bash", ["-c", script, process.execPath, join(ROOT, "dist", "cli.js")], {
    cwd: space.cwd,
    encoding: "utf8",
  });
  expect(piped).toMatchObject({ status: 1, stdout: "Loosened\n  ask   -> allow  bash 'make'\n" });
  expect(piped.stderr).toContain("base.json, which is read as it is now");
  space.write("starter.json", { extends: ["starter"] });
  expect(cli(space, ["diff", "/dev/null", "starter.json"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("the starter policy applies"),
  });
});

test("diff lists loosened settings with the loosened rules, and then the removed tests", () => {
  const space = workspace();
  const tests = [{ tool: "bash", value: "rm a", expect: "deny" }];
  space.write("a.json", { sandbox: { enabled: true }, permission: { bash: { "rm *": "deny" } }, tests });
  space.write("b.json", { defaultMode: "edits", promptMaxRows: 9, permission: {} });
  expect(cli(space, ["diff", "a.json", "b.json"]).stdout.split("\n")).toEqual([
    "Loosened",
    expect.stringMatching(/^ {2}deny {2}-> ask {4}bash 'rm/),
    '  defaultMode: "ask" -> "edits"',
    "  sandbox.enabled: true -> false",
    "Other settings",
    "  promptMaxRows: 24 -> 9",
    "Removed tests",
    '  deny   bash {"command":"rm a"}',
    "",
  ]);
  space.write("c.json", { sandbox: { enabled: true }, permission: { bash: { "rm *": "deny" } } });
  expect(json(cli(space, ["diff", "a.json", "c.json", "--json"]))).toMatchObject([
    1,
    [{ surface: "(test)", before: "deny", after: null }],
  ]);
});

test("past its budget, diff says that it does not know and does not exit 0", () => {
  const space = workspace();
  const rules = [
    ["*a".repeat(14), "allow"],
    ["*b*a".repeat(7), "deny"],
    ["*?*", "ask"],
  ];
  space.write("a.json", { permission: { bash: Object.fromEntries(rules) } });
  space.write("b.json", { permission: { bash: Object.fromEntries([rules[1], rules[0], rules[2]]) } });
  expect(cli(space, ["diff", "a.json", "b.json", "--fail-on", "loosened"])).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^Unknown/),
  });
});

test("test explains each failure, and counts a test that cannot run", () => {
  const space = workspace();
  const run = (tests) =>
    cli(space, ["test", "--config", space.write("c.json", { permission: { bash: { "rm *": "deny" } }, tests })]);
  const rm = { tool: "bash", value: "rm a", expect: "deny" };
  expect(run([rm, { tool: "todo", input: {}, expect: "ask" }])).toMatchObject({
    status: 0,
    stdout: "2 passed, 0 failed\n",
  });
  expect(run([{ ...rm, expect: "allow" }])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/c.json:\d+:\d+: expected allow but got deny.*rule "rm \*"/s),
  });
  expect(run([rm, { tool: "bash" }]).status).toBe(1);
});

test("import prints the config, and lists the rest on standard error", () => {
  const space = workspace();
  space.write("s.json", { permissions: { deny: ["Bash(rm:*)", "WebSearch"] } });
  const { status, stdout, stderr } = cli(space, ["import", "claude", "s.json"]);
  expect([status, stderr]).toEqual([1, "No exact equivalent: deny WebSearch: Pi has no such tool\n"]);
  expect(cli(space, ["check", "--config", space.write("c.json", stdout), "bash", "rm a"]).stdout).toBe("deny\n");
});

test("import tells the format from the file, and says when it cannot", () => {
  const space = workspace();
  space.write("s.json", { permissions: { deny: ["Bash(rm:*)"] } });
  space.write("o.json", { model: "a", permission: { bash: "ask" } });
  space.write("package.json", { name: "app" });
  expect(cli(space, ["import", "s.json"]).stdout).toBe(cli(space, ["import", "claude", "s.json"]).stdout);
  expect(cli(space, ["import", "o.json"]).stdout).toContain("Imported from OpenCode");
  for (const [words, message] of [
    [["package.json"], "neither Claude Code nor OpenCode"],
    [["codex", "s.json"], "not codex"],
    [["claude"], "name the file"],
  ])
    expect(cli(space, ["import", ...words])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

describePi("replay", () => {
  test("reads the session that real Pi wrote, and its rules remove what it says", async () => {
    const { space, run } = gated({ permission: { "*": "allow" } });
    expect(cli(space, ["replay"])).toMatchObject({ status: 2, stderr: expect.stringContaining("no session file") });
    space.write(`${space.agentDir}/settings.json`, { defaultTools: ["+codemode"] });
    const nested = { tool: "codemode", input: { code: 'await tools.bash({ command: "echo nested" });' } };
    const { sessionFiles } = await run({
      keepSession: true,
      calls: [bash("echo a"), bash("echo b && id"), nested, bash("pwd"), bash("touch made")],
    });
    appendFileSync(sessionFiles[0], '{"type": "mess\n');
    const replay = (more) =>
      cli(space, [
        "replay",
        "--json",
        "--config",
        space.write("../c.json", {
          permission: { codemode: "allow", bash: { pwd: "allow", "touch *": "deny", ...more } },
        }),
      ]);
    const suggestions = [
      { surface: "bash", pattern: "echo *", removes: 2 },
      { surface: "bash", pattern: "id *", removes: 1 },
    ];
    expect(json(replay({}))).toEqual([
      1,
      { calls: 6, allow: 2, ask: 3, deny: 1, undecided: 0, cutShort: 0, damaged: 1, suggestions },
    ]);
    expect(replay({}).stderr).toMatch(/\.jsonl:\d+:1: warning/);
    expect(json(replay({ "echo *": "allow" }))[1].ask).toBe(1);
    expect(cli(space, ["replay", "--confined", "--config", "../c.json"]).stdout).toContain(
      "The sandbox would save 1 prompt: 0 with it, and 1 without.",
    );
  });

  test("lists what would not run, with its line and why, in any mode and with the sandbox", async () => {
    const { space, run } = gated({ permission: { "*": "allow" } });
    const write = { tool: "write", input: { path: "a.txt", content: "a" } };
    const { sessionFiles } = await run({
      keepSession: true,
      calls: [bash("pwd"), write, bash("node -p 1"), bash("echo \u001b[2J >a.env")],
    });
    space.write("../c.json", { extends: ["starter"] });
    const replay = (...flags) => cli(space, ["replay", "--list", "--config", "../c.json", ...flags]);
    const listed = (...flags) => json(replay("--json", ...flags))[1].listed;
    const brief = (...flags) => listed(...flags).map(({ action, tool }) => `${action} ${tool}`);
    expect(brief()).toEqual(["ask write", "ask bash", "deny bash"]);
    expect(brief("--mode", "edits")).toEqual(["ask bash", "deny bash"]);
    expect(brief("--mode", "plan")).toEqual(["deny write", "ask bash", "deny bash"]);
    expect(brief("--confined")).toEqual(["ask write", "deny bash"]);
    expect(brief("--confined", "--mode", "edits")).toEqual(["deny bash"]);
    const lines = readFileSync(sessionFiles[0], "utf8").split("\n");
    for (const { line, input } of listed()) expect(lines[line - 1]).toContain(JSON.stringify(input));
    const { stdout } = replay("--mode", "plan");
    expect(stdout).toMatch(/deny {2}write a.txt\n.*plan.*path rule "\*.env".*4 calls in 1 session, in plan mode/s);
    expect(stdout).not.toContain("\u001b");

    const secret = madeUp(7)("{24}");
    space.write(".env", `API_KEY=${secret}\n`);
    space.write(sessionFiles[0], lines.join("\n").replaceAll("node -p 1", `node -p ${secret}`));
    for (const shown of [replay().stdout, replay("--json").stdout])
      expect([shown.includes("node -p [secret:API_KEY]"), shown.includes(secret)]).toEqual([true, false]);
  });

  test("counts the nested calls whose arguments Pi dropped, and says when Pi stopped recording", async () => {
    const { space, run } = gated({ permission: { "*": "allow" } });
    space.write(`${space.agentDir}/settings.json`, { defaultTools: ["+codemode"] });
    space.write("a.txt", "a");
    const script = (code) => ({ tool: "codemode", input: { code } });
    await run({
      keepSession: true,
      calls: [
        script(
          'await tools.write({ path: "big.txt", content: "x".repeat(9000) }); await tools.read({ path: "a.txt" });',
        ),
        script('for (let n = 0; n < 260; n++) await tools.read({ path: "a.txt" });'),
      ],
    });
    expect(json(cli(space, ["replay", "--json", "--list"]))).toMatchObject([
      1,
      { calls: 259, allow: 259, undecided: 1, cutShort: 1, listed: [{ tool: "write", action: "undecided" }] },
    ]);
    expect(cli(space, ["replay"]).stdout).toMatch(/Not decided: 1 nested call .*\nNot seen: /);
  });
});

test("check confirms witnesses on the surfaces that are no tools", () => {
  const space = workspace();
  space.write("a.json", { permission: { external_directory: { "/srv/*": "allow" } } });
  space.write("b.json", { permission: { path: { "*.env": "deny" }, path_write: { "*.lock": "ask" } } });
  const [, changes] = json(cli(space, ["diff", "a.json", "b.json", "--json"]));
  const calls = changes.map(({ surface, value }) => JSON.stringify({ tool: surface, value })).join("\n");
  const answers = (file) => cli(space, ["check", "--config", file, "-"], { input: calls }).stdout.trim().split("\n");
  expect(answers("a.json")).toEqual(changes.map(({ before }) => before));
  expect(answers("b.json")).toEqual(changes.map(({ after }) => after));
});
