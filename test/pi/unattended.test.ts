import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi } from "../support/programs.js";
import { variants } from "../support/runs.js";
import { NO_ANSWER } from "../support/script.js";

/** Does what a summary says: puts each rule last in its map, in the file that it names. */
function followAdvice(space, summary: string) {
  const advice =
    /add this last under "permission" in (\S+?)(?:, and give that file ("extends": .*))?:\n((?: {4}.*\n)+)/g;
  for (const [, name, preset = "", lines] of summary.matchAll(advice)) {
    const file = name.replace("~", space.home);
    const config = { ...JSON.parse(readFileSync(file, "utf8")), ...JSON.parse(`{${preset}}`) };
    config.permission ??= {};
    for (const [surface, rules] of Object.entries(JSON.parse(`{${lines.replace(/,\n$/, "")}}`))) {
      const old = config.permission[surface] ?? {};
      const kept = Object.entries(typeof old === "string" ? { "*": old } : old).filter(([key]) => !(key in rules));
      config.permission[surface] = { ...Object.fromEntries(kept), ...rules };
    }
    space.write(file, config);
  }
}

const logged = (space, ...args) =>
  cli(space, ["log", "--json", ...args])
    .stdout.split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

describePi("the summary of a run with no UI", () => {
  test.each(
    variants(1, [
      ["print", "the starter", { extends: ["starter"] }, undefined],
      ["json", "no rules", {}, undefined],
      [
        "print",
        "rules of one's own",
        {
          permission: { "*": "ask", path: { "*.env": "deny" }, write: "ask", bash: { "*": "ask", "mkdir *": "deny" } },
        },
        undefined,
      ],
      ["print", "a project's rules", { extends: ["starter"] }, { permission: { bash: { "touch *": "deny" } } }],
    ]),
  )("in %s mode, under %s, names rules that let each call run", async (mode, _, config, project) => {
    const { space, run } = gated(config);
    if (project) space.write(space.projectConfig, project);
    space.write(".env", "A=1");
    const calls = [
      bash("mkdir -p out && touch 'out/a b' out/*.txt"),
      bash("timeout 5 node -e 0 > ../result.txt"),
      bash("cat .env"),
      { tool: "write", input: { path: "src/a.ts", content: "" } },
      { tool: "read", input: { path: space.write("../lib/notes.md", "") } },
    ];
    const first = await run({ mode, calls });
    expect(outcomes(first)).toEqual(calls.map(() => "blocked"));
    expect(first.stderr).toContain("pi-permit blocked 5 calls in this run.");
    expect(first.stdout).not.toContain("in this run");
    followAdvice(space, first.stderr);
    const second = await run({ mode, calls });
    expect(outcomes(second)).toEqual(calls.map(() => "ran"));
    expect(second.stderr).not.toContain("in this run");
  });

  test("counts repeats, keeps secrets and escapes off the terminal, and says when no rule would do", async () => {
    const { run } = gated({ permission: { "*": "allow", bash: { "echo *": "deny" } } });
    const { stderr, exitCode } = await run({
      mode: "print",
      args: ["--permission-mode", "plan"],
      calls: [bash("touch a"), bash("touch a"), bash("echo --token=hunter2"), bash("echo '\x1b[2J\u202e'")],
    });
    expect(stderr).toMatch(/- bash: touch a \(2 times\)\n.*\n {2}No rule can allow it: .*plan mode/);
    expect(["hunter2", "\x1b", "\u202e"].filter((text) => stderr.includes(text))).toEqual([]);
    expect([stderr.match(/^- bash: echo/gm).length, exitCode]).toEqual([2, 0]);
  });

  test("is left out where somebody saw the prompts", async () => {
    const result = await gated({}).run({ calls: [bash("touch a")] });
    expect([outcomes(result), result.stderr]).toEqual([["blocked"], ""]);
  });
});

describePi("the review log", () => {
  test("names the session and its directory, and has allows only on request", async () => {
    const permission = { "*": "allow", bash: { "touch *": "deny" } };
    const { space, run } = gated({ permission, reviewLogFieldMaxWidth: 10 });
    const before = () => space.write(space.globalConfig, { permission, reviewLogAllows: true });
    const { events } = await run({ mode: "json", calls: [bash("pwd"), bash("touch a"), bash("ls", { before })] });
    const writer = { sessionId: events.find(({ type }) => type === "session").id, cwd: space.cwd };
    expect(logged(space, "--project", "--session", writer.sessionId.slice(0, 8))).toMatchObject([
      { ...writer, event: "permission_request.blocked", command: "touch a" },
      { ...writer, event: "permission_request.allowed", command: "ls", resolution: "policy_allow" },
    ]);
  });

  test("records a prompt that unanswered.timeoutMs ended", async () => {
    const { space, run } = gated({ unanswered: { timeoutMs: 200 }, permission: { "*": "ask" } });
    const result = await run({ calls: [bash("id", { answers: [() => NO_ANSWER] })] });
    expect(result.calls[0]).toMatchObject({ outcome: "blocked", text: expect.stringContaining("in time") });
    expect(logged(space, "--outcome", "prompt_unanswered")).toMatchObject([
      { decidedBy: { kind: "unanswered", timeoutMs: 200 } },
    ]);
  });
});
