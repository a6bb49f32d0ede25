import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reviewLogPath } from "../../src/node/review-log.js";
import { bash, gated, outcomes } from "../support/gated.js";
import { mockMcp } from "../support/mock-mcp.js";
import { describePi } from "../support/programs.js";
import { NO_ANSWER } from "../support/script.js";

const ASKING = { permission: { "*": "allow", bash: { "*": "ask", "touch *": "deny" } } };
const logOf = (space) => reviewLogPath(join(space.globalConfig, "../logs"));
const prompts = ({ calls }) => calls.map(({ dialogs }) => dialogs.length);

describePi("prompts over RPC", () => {
  test("each choice does what it says, and is logged", async () => {
    const { space, run } = gated(ASKING);
    const first = await run({
      calls: [
        bash("TOKEN=hunter2 echo a && pwd", { answers: [/once/] }),
        bash("echo a", { answers: [/session/] }),
        bash("echo b"),
        bash("pwd", { answers: [/project/] }),
        bash("ls", { answers: [/everywhere/] }),
        bash("id", { answers: [/^Deny$/] }),
        bash("id", { answers: [/reason/, "Not today."] }),
        bash("echo a; id; touch a"),
      ],
    });
    expect(outcomes(first)).toEqual(["ran", "ran", "ran", "ran", "ran", "blocked", "blocked", "blocked"]);
    expect(prompts(first)).toEqual([1, 1, 0, 1, 1, 1, 2, 0]);
    const patterns = "(bash: echo *, bash: pwd *)";
    expect(first.dialogs[0].options).toEqual([
      "Allow once",
      `Allow for this session ${patterns}`,
      `Always allow in this project ${patterns}`,
      `Always allow everywhere ${patterns}`,
      "Deny",
      "Deny with a reason",
      "Deny and stop",
      `Always deny in this project ${patterns}`,
      `Always deny everywhere ${patterns}`,
    ]);
    expect(first.dialogs[0].title).toMatch(/`echo a`: bash rule "\*" \(.*config.json:\d+\)\n.*`pwd`/);
    expect(first.calls[6].text).toContain("Not today.");

    const text = readFileSync(logOf(space), "utf8");
    const entries = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(text).not.toContain("hunter2");
    expect(entries.slice(0, 2)).toMatchObject([
      { event: "permission_request.waiting", toolName: "bash", command: "TOKEN=[redacted] echo a && pwd" },
      {
        event: "permission_request.approved",
        requestId: entries[0].requestId,
        resolution: "user_approved",
        decidedBy: { kind: "user" },
      },
    ]);
    expect(entries.at(-2)).toMatchObject({ event: "permission_request.denied", denialReason: "Not today." });
    expect(entries.at(-1)).toMatchObject({
      event: "permission_request.blocked",
      decidedBy: { kind: "rule", pattern: "touch *" },
    });

    const calls = [bash("echo a"), bash("pwd"), bash("ls")];
    expect(prompts(await run({ calls }))).toEqual([1, 0, 0]);
    expect(prompts(await run({ calls, cwd: space.root }))).toEqual([1, 1, 0]);
  });

  test("concurrent nested calls queue, and are decided again in their turn", async () => {
    const { space, run } = gated({
      permission: { ...ASKING.permission, mcp: { "*": "ask", "my-vault:delete*": "deny" }, path: { "*.env": "deny" } },
    });
    mockMcp(space, { notes: "direct", "my-vault": "codemode" });
    const code = `await Promise.allSettled([tools.bash({ command: "echo 1" }), tools.bash({ command: "echo 2" }), tools.bash({ command: "pwd" }),
      tools.mcp__my_vault__delete_note({ id: "1" })]);`;
    const result = await run({
      calls: [
        { tool: "codemode", input: { code }, answers: [/session/, /^Deny$/] },
        { tool: "mcp__notes__get_note", input: { id: "1" }, answers: [/session/] },
        { tool: "mcp__notes__get_note", input: { path: ".env" } },
      ],
    });
    expect(outcomes({ calls: result.calls[0].nested })).toEqual(["ran", "ran", "blocked", "blocked"]);
    expect([outcomes(result), prompts(result)]).toEqual([
      ["ran", "ran", "blocked"],
      [2, 1, 0],
    ]);
    expect(result.calls[1].text).toContain("MCP RAN");
  });

  test("a deny added while the prompt is open holds, a timeout denies, and an abort closes it", async () => {
    const { space, run } = gated(ASKING);
    const tighten = () => {
      space.write(space.globalConfig, { promptTimeoutMs: 300, permission: { bash: { pwd: "deny" } } });
      return 0;
    };
    const result = await run({
      calls: [
        bash("pwd", { answers: [tighten] }),
        bash("id", { answers: [() => NO_ANSWER] }),
        bash("id", {
          before: () => space.write(space.globalConfig, ASKING),
          answers: [(_, pi) => pi.rpc({ type: "abort" }).then(() => NO_ANSWER)],
        }),
      ],
    });
    expect(result.calls.map(({ ran }) => ran)).toEqual([false, false, false]);
    expect(result.calls[1].text).toMatch(/in time/);
    expect(result.timedOut).toBe(false);
  });

  test("a reload keeps session approvals, a new session drops them, and both keep a broken file's denies", async () => {
    const config = { permission: { skill: { a: "ask", b: "deny" } } };
    const { space, run } = gated(config);
    const helper = space.write(
      "../helper.mjs",
      `import { writeFileSync } from "node:fs";
      export default (pi) => {
        pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
        pi.registerCommand("break", { handler: (path) => writeFileSync(path, "{") });
      };`,
    );
    const [list, renew] = ["/permissions approvals", { type: "new_session" }];
    const result = await run({
      extensions: [helper],
      before: ["/skill:a", "/again", list, renew, list, `/break ${space.globalConfig}`, "/again", renew, "/skill:b"],
      answers: [/session/],
    });
    expect(result.notifications.map(({ message }) => message).join()).toMatch(
      /session +skill: a.*Nothing is approved.*denied the skill b/s,
    );
    expect(result.dialogs).toHaveLength(1);
  });

  test("a reload keeps the recent calls and their numbers, and a new session drops them", async () => {
    const { space, run } = gated({ permission: { skill: "deny" } });
    const helper = space.write(
      "../helper.mjs",
      `export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`,
    );
    const list = "/permissions recent";
    const result = await run({
      extensions: [helper],
      before: ["/skill:a", "/again", "/skill:b", list, { type: "new_session" }, list],
    });
    const [reloaded, renewed] = result.notifications.map(({ message }) => message).slice(-2);
    expect(reloaded).toMatch(/1 +denied +skill a\n *2 +denied +skill b/);
    expect(renewed).not.toContain("skill");
  });

  test("a damaged approvals file and a log that cannot be written change no decision", async () => {
    const { space, run } = gated(ASKING);
    const approvals = space.write(join(space.globalConfig, "../approvals.json"), "{oops");
    mkdirSync(logOf(space), { recursive: true });
    const result = await run({ calls: [bash("pwd", { answers: [/project/] }), bash("pwd"), bash("touch a")] });
    expect([outcomes(result), prompts(result)]).toEqual([
      ["ran", "ran", "blocked"],
      [1, 0, 0],
    ]);
    expect(JSON.stringify(result.notifications)).toMatch(
      /approvals are off.*log cannot be written.*could not be saved/,
    );
    expect(readFileSync(approvals, "utf8")).toBe("{oops");
  });
});
