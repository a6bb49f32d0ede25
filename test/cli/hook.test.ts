import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { madeUp } from "../support/made-up.js";
import { isLong } from "../support/runs.js";
import { workspace } from "../support/workspace.js";

const SECRET = madeUp(32)("{28}");

const CONFIG = {
  extends: ["starter"],
  permission: {
    bash: { "git push *": "ask", "git push --force *": { action: "deny", reason: "Open a PR." }, "make *": "allow" },
    edit: { "*.lock": "deny", "src/*": "allow" },
    mcp: { "my-db:drop-table": "deny", "my-db:list": "allow" },
    skill: { deploy: "deny" },
    network: { "evil.example": "deny" },
    WebSearch: "deny",
  },
};

function project(config: object = CONFIG) {
  const space = workspace();
  space.write(space.globalConfig, config);
  space.write(".env", `API_TOKEN=${SECRET}\n`);
  space.write("src/a.ts", "a\n");
  function send(agent, event, env = {}) {
    const input = JSON.stringify({ session_id: "s/../1", cwd: space.cwd, tool_use_id: "t1", ...event });
    const { status, stdout, stderr } = cli(space, ["hook", agent], {
      input,
      env: { CLAUDE_PROJECT_DIR: space.cwd, ...env },
    });
    return { status, stderr, answer: stdout ? JSON.parse(stdout) : undefined };
  }
  function decide(agent, tool_name, tool_input, more = {}) {
    const { status, stderr, answer } = send(agent, { hook_event_name: "PreToolUse", tool_name, tool_input, ...more });
    expect([status, stderr]).toEqual([0, ""]);
    const { permissionDecision = "nothing", permissionDecisionReason } = answer?.hookSpecificOutput ?? {};
    return { says: permissionDecision, reason: permissionDecisionReason };
  }
  const bash = (agent, command, more = {}) => decide(agent, "Bash", { command }, more);
  return { ...space, space, send, decide, bash };
}

const patch = (...lines) => ({ command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });

describe("before a call", () => {
  test.each([
    ["git push origin +main", "deny", "deny"],
    ["git push", "ask", "deny"],
    ['eval "$x"', "ask", "deny"],
    ["echo {} > .claude/settings.local.json", "ask", "deny"],
    ["pi-permit hook remove codex", "ask", "deny"],
    ["/usr/bin/node '/my tools/dist/cli.js' hook remove claude", "ask", "deny"],
    ["npm run something", "nothing", "nothing"],
    ["cd src && git status && make", "allow", "nothing"],
  ])("%s: Claude Code is told %s, and Codex %s", (command, claude, codex) => {
    const { bash } = project({ ...CONFIG, undo: { enabled: false } });
    expect([bash("claude", command).says, bash("codex", command).says]).toEqual([claude, codex]);
  });

  test("the reasons name the rule, and say what to do in words that fit the agent", () => {
    const { bash } = project();
    expect(bash("claude", "git push -f").reason).toMatch(/"git push --force \*" \(~.*Reason: Open a PR\./);
    expect(bash("codex", "git push").reason).toMatch(/`git push`: bash rule "git push \*".*The user must run it/s);
    expect(bash("codex", "node --env-file .env a.js").reason).toContain('add ".env" to "secrets.lend"');
  });

  test("Claude Code's prompt is spared only where a rule names each part, and the call stays in its sandbox", () => {
    const { bash, decide } = project({
      undo: { enabled: false },
      permission: { "*": "allow", bash: { "ls *": "allow" } },
    });
    expect(bash("claude", "ls").says).toBe("allow");
    for (const command of ["rm x", "ls && rm x", "ls > x", "ls /etc"])
      expect(bash("claude", command).says).toBe("nothing");
    expect(bash("claude", "ls", { permission_mode: "plan" }).says).toBe("nothing");
    expect(decide("claude", "Bash", { command: "ls", dangerouslyDisableSandbox: true }).says).toBe("nothing");
  });

  test.each([
    ["claude", "Read", { file_path: ".env" }, "deny"],
    ["claude", "Write", { file_path: "~/.ssh/config", content: "" }, "deny"],
    ["claude", "Edit", { file_path: "yarn.lock" }, "deny"],
    ["claude", "Edit", { file_path: "src/a.ts" }, "allow"],
    ["claude", "NotebookEdit", { notebook_path: "a.lock" }, "deny"],
    ["claude", "Write", { file_path: "~/.codex/hooks.json", content: "" }, "ask"],
    ["claude", "Glob", { pattern: "../.ssh/keys/*" }, "deny"],
    ["claude", "Grep", { pattern: "x", glob: "*.ts,*.env", output_mode: "content" }, "deny"],
    ["claude", "Grep", { pattern: "x", glob: "*.ts *.md", output_mode: "content" }, "nothing"],
    ["claude", "Grep", { pattern: "x", output_mode: "excerpts" }, "deny"],
    ["claude", "Monitor", { command: "tail -f .env" }, "deny"],
    ["claude", "PowerShell", { command: "Get-Content .env" }, "deny"],
    ["claude", "Skill", { skill: "/deploy" }, "deny"],
    ["claude", "WebFetch", { url: "https://evil.example/a" }, "deny"],
    ["claude", "WebSearch", { query: "a" }, "deny"],
    ["claude", "mcp__my-db__drop-table", {}, "deny"],
    ["claude", "mcp__my-db__list", {}, "allow"],
    ["claude", "constructor", {}, "nothing"],
    ["codex", "mcp__my_db__drop_table", {}, "deny"],
    ["codex", "view_image", { path: "a.key" }, "deny"],
    ["codex", "apply_patch", patch("*** Update File: src/a.ts", "*** Delete File: .env"), "deny"],
    ["codex", "apply_patch", patch("*** Update File: src/a.ts", "*** Move to: .codex/config.toml"), "deny"],
    ["codex", "apply_patch", patch("*** Update File: yarn.lock"), "deny"],
    ["codex", "apply_patch", patch("*** Update File: src/a.ts", "*** Add File: b.ts"), "nothing"],
  ])("%s: %s %j gets %s", (agent, tool, input, says) => {
    expect(project({ ...CONFIG, undo: { enabled: false } }).decide(agent, tool, input).says).toBe(says);
  });

  test("a search that would open a denied file is denied, with a command that works", () => {
    const { decide, bash } = project();
    const { says, reason } = decide("claude", "Grep", { pattern: "API KEY", output_mode: "content" });
    expect([says, reason]).toEqual(["deny", expect.stringContaining("walks into denied files: ./.env")]);
    expect(bash("claude", reason.split("\n")[1]).says).toBe("allow");
  });

  test.each(["claude", "codex"])("%s: a call's directory is where its paths start, and is not the project", (agent) => {
    const { bash, write, cwd, home, projectConfig } = project();
    write(projectConfig, { permission: { path: { "src/a.ts": "deny" }, bash: { "git push *": "allow" } } });
    write("../.aws/credentials", "");
    expect(bash(agent, "cat a.ts", { cwd: join(cwd, "src") }).says).toBe("deny");
    expect(bash(agent, "cat credentials", { cwd: join(home, ".aws") }).says).toBe("deny");
    expect(bash(agent, "git push").says).toBe(agent === "claude" ? "ask" : "deny");
  });

  test("a project that Pi trusts may loosen, and a start in plan mode does not trap the agent", () => {
    const { bash, write, cwd, agentDir, projectConfig } = project({ ...CONFIG, defaultMode: "plan" });
    write(projectConfig, { permission: { bash: { "git push *": "allow" } } });
    write(join(agentDir, "trust.json"), { [cwd]: true });
    expect(bash("claude", "git push").says).toBe("allow");
  });

  test.each([
    ["a typo", (text) => text.replace('"bash": {', '"bash" {{')],
    ["emptied", () => ""],
  ])("a config that is %s keeps its denies, and leaves nothing to the agent", (_, spoil) => {
    const { bash, write, globalConfig } = project();
    const good = readFileSync(globalConfig, "utf8");
    expect(bash("claude", "ls").says).toBe("allow");
    write(globalConfig, spoil(good));
    expect(bash("claude", "git push -f").says).toBe("deny");
    expect(bash("claude", "cat .env").says).toBe("deny");
    expect(bash("claude", "npm test")).toEqual({
      says: "ask",
      reason: expect.stringMatching(/mended: ~.*config.json:\d/),
    });
    expect(bash("codex", "npm test").says).toBe("deny");
    rmSync(globalConfig);
    expect(bash("claude", "git push -f").says).toBe("nothing");
  });

  test.each([
    ["", "not a JSON object"],
    ['{"tool_name": "Bash"', "not a JSON object"],
    ['{"tool_name": "Bash"}', '"hook_event_name" is missing'],
    ['{"hook_event_name": "BeforeTool", "tool_name": "Bash"}', '"BeforeTool" is not an event'],
    ['{"hook_event_name": "PreToolUse", "cwd": "/", "tool_name": "Bash"}', '"tool_input"'],
    ['{"hook_event_name": "PreToolUse", "cwd": "/", "tool_name": "Bash", "tool_input": {"command": 1}}', "is not text"],
  ])("%j blocks the call", (input, cause) => {
    const result = cli(workspace(), ["hook", "codex"], { input });
    expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });

  test("a fallback of deny leaves the agent its plans and questions", () => {
    const { decide } = project({ permission: { "*": "deny", TodoWrite: "deny" } });
    const says = ["ExitPlanMode", "TodoWrite", "Agent"].map((tool) => decide("claude", tool, {}).says);
    expect(says).toEqual(["nothing", "deny", "deny"]);
  });

  test("edits mode spares the prompt only where the edit can be undone", () => {
    const { send, home, cwd } = project({ extends: ["everyday"] });
    const writingIn = (folder) =>
      send(
        "claude",
        { hook_event_name: "PreToolUse", cwd: folder, tool_name: "Write", tool_input: { file_path: "bin/git" } },
        { CLAUDE_PROJECT_DIR: folder },
      ).answer?.hookSpecificOutput?.permissionDecision;
    expect([cwd, home].map(writingIn)).toEqual(["allow", undefined]);
  });

  test("git may put files back beside an agent's tracked settings, as long as those stay as they are", () => {
    const { bash, write, cwd } = project({ undo: { enabled: false }, permission: { "*": "allow" } });
    write(".claude/settings.json", {});
    for (const args of ["init -q", "add .claude src"]) execFileSync("git", args.split(" "), { cwd });
    const says = (commands) => commands.map((command) => bash("codex", command).says);
    expect(says(["git restore .", "git checkout -- ."])).toEqual(["nothing", "nothing"]);
    expect(says(["git restore -s old .", "git checkout old -- ."])).toEqual(["deny", "deny"]);
    write(".claude/settings.json", { hooks: {} });
    expect(says(["git restore ."])).toEqual(["deny"]);
  });

  test("a request to leave the sandbox is never answered", () => {
    const event = { hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input: { command: "ls" } };
    expect(project().send("codex", event)).toEqual({ status: 0, stderr: "", answer: undefined });
  });
});

describe("after a call", () => {
  const ran = { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: "npm test" } };

  test("a secret is masked in the agent's own shape, and its mask is not written back", () => {
    const { send, decide } = project();
    const writeBack = () => decide("claude", "Write", { file_path: "a", content: "[secret:API_TOKEN]" });
    expect(send("claude", { ...ran, tool_response: { stdout: "fine" } }).answer).toBeUndefined();
    expect(writeBack().says).toBe("nothing");
    const { answer } = send("claude", { ...ran, tool_response: { stdout: `got ${SECRET}`, interrupted: false } });
    expect(answer.hookSpecificOutput.updatedToolOutput).toEqual({
      stdout: "got [secret:API_TOKEN]",
      interrupted: false,
    });
    expect(writeBack()).toEqual({ says: "deny", reason: expect.stringContaining("stands for a secret") });
    expect(send("codex", { ...ran, tool_response: `got ${SECRET}` }).answer).toEqual({
      decision: "block",
      reason: expect.stringMatching(/^got \[secret:API_TOKEN\]\n\[pi-permit replaced/),
    });
  });

  test("what cannot be masked or checked is kept from the model", () => {
    const { send } = project();
    const sending = (tool_response, command = "npm test") =>
      send("claude", { hook_event_name: "PostToolBatch", tool_calls: [{ tool_input: { command }, tool_response }] })
        .answer;
    const prompt = (text) => send("claude", { hook_event_name: "UserPromptSubmit", prompt: text }).answer?.decision;
    expect(sending("Exit code 1\n[secret:API_TOKEN]\n.env:1:[secret:.env]")).toBeUndefined();
    expect(sending(`no such file: ${SECRET}`, `cat ${SECRET}`)).toBeUndefined();
    expect(sending(`Exit code 1\n[secret:API_TOKEN]\n${SECRET}`)).toEqual({
      continue: false,
      stopReason: expect.stringContaining("found [secret:API_TOKEN]"),
    });
    expect(send("claude", { hook_event_name: "PreCompact", trigger: "manual" }).answer.decision).toBe("block");
    expect(["<task-notification>", "<task-notification>", "go on", "go on", "more"].map(prompt)).toEqual([
      "block",
      "block",
      "block",
      undefined,
      undefined,
    ]);
    expect(send("codex", { ...ran, tool_input: 1, tool_response: SECRET }).answer).toEqual({
      decision: "block",
      reason: expect.stringContaining("could not check its result"),
    });
  });

  test.runIf(isLong)("the notice of lost work gives a command that works from another worktree", () => {
    const { send, space, cwd, write } = project({ permission: { "*": "allow" } });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=U", "-c", "user.email=u@example.com", ...args], { cwd });
    git("init", "-q");
    git("commit", "-qm", "One", "--allow-empty");
    git("worktree", "add", "-q", "--detach", "my feat");
    const [draft, feat] = [write("my feat/draft", "work\n"), join(cwd, "my feat")];
    const event = { ...ran, cwd: feat, tool_input: { command: "rm draft" }, tool_response: "" };
    send("claude", { ...event, hook_event_name: "PreToolUse" }, { CLAUDE_PROJECT_DIR: feat });
    rmSync(draft);
    const { systemMessage } = send("claude", event, { CLAUDE_PROJECT_DIR: feat }).answer;
    expect(systemMessage).toBe(`pi-permit: Lost work: draft. Run pi-permit undo 1 --cwd '${feat}'`);
    expect(cli(space, ["undo", "1", "--cwd", feat, "--yes"]).stdout).toContain(`pi-permit undo --cwd '${feat}' 2`);
    expect(readFileSync(draft, "utf8")).toBe("work\n");
  });

  test.runIf(isLong)("each session is told once that its changes cannot be undone", () => {
    const { send, home } = project({ permission: { "*": "allow" } });
    const event = { hook_event_name: "PreToolUse", cwd: home, tool_name: "Bash", tool_input: { command: "touch x" } };
    const told = (session_id) =>
      send("claude", { ...event, session_id }, { CLAUDE_PROJECT_DIR: home }).answer?.systemMessage;
    const notice = expect.stringContaining("Changes cannot be undone");
    expect(["one", "one", "two"].map(told)).toEqual([notice, undefined, notice]);
  });

  test("a token that the model wrote does not excuse another of the same kind", () => {
    const { send } = project();
    const [written, other] = [1, 2].map((seed) => madeUp(seed)("ghp_{36}"));
    const tool_input = { command: `curl -H "Authorization: Bearer ${written}" localhost` };
    const stops = (tool_response) =>
      send("claude", { hook_event_name: "PostToolBatch", tool_calls: [{ tool_input, tool_response }] }).answer
        ?.continue === false;
    expect([`denied: ${tool_input.command}`, `got ${written}, wanted ${other}`].map(stops)).toEqual([false, true]);
  });

  test("a held result stays held when the session's notes cannot be written", () => {
    const { send, agentDir, write } = project();
    send("claude", { hook_event_name: "PostToolBatch", tool_calls: [{ tool_input: {}, tool_response: SECRET }] });
    const fullDisk = write(
      join(agentDir, "full-disk.cjs"),
      'require("node:fs").appendFileSync = () => { throw new Error("ENOSPC"); };',
    );
    const { answer } = send(
      "claude",
      { hook_event_name: "UserPromptSubmit", prompt: "go on" },
      { NODE_OPTIONS: `--require ${fullDisk}` },
    );
    expect(answer.decision).toBe("block");
  });

  test("a turn is logged and can be undone, the model is told, and no secret is left on the disk", () => {
    const { send, bash, space, cwd, agentDir, write, projectConfig } = project();
    execFileSync("git", ["init", "-q"], { cwd });
    write(projectConfig, { extends: ["~/logins.json"] });
    write("../logins.json", { token: SECRET });
    const prompt = (turn_id, text) => send("codex", { hook_event_name: "UserPromptSubmit", turn_id, prompt: text });
    const command = `rm src/a.ts # ${SECRET}`;
    prompt("1", `Tidy up, with ${SECRET}`);
    expect(bash("codex", command, { turn_id: "1" }).says).toBe("nothing");
    rmSync(join(cwd, "src/a.ts"));
    send("codex", { ...ran, turn_id: "1", tool_input: { command }, tool_response: SECRET });
    expect(cli(space, ["log"]).stdout).toMatch(/ask +bash rm src\/a.ts.*agent_decides.*agent codex/);
    expect(cli(space, ["undo", "--list"]).stdout).toContain("Tidy up, with [secret:API_TOKEN]");
    expect(cli(space, ["undo", "--yes"]).status).toBe(0);
    expect(readFileSync(join(cwd, "src/a.ts"), "utf8")).toBe("a\n");
    expect(prompt("2", "Go on").answer.hookSpecificOutput.additionalContext).toMatch(/has used undo.*src\/a.ts/s);
    const kept = readdirSync(agentDir, { recursive: true }).map((name) => join(agentDir, name));
    expect(kept.filter((path) => statSync(path).isFile() && readFileSync(path).includes(SECRET))).toEqual([]);
  });
});
