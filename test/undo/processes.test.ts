// Real hook processes that run side by side lose no snapshot, and real writers no line of the review log.
import { execFile, fork } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { reviewLogPath } from "../../src/node/review-log.js";
import { cli } from "../support/cli.js";
import { describeWith } from "../support/programs.js";
import { isLong, runs } from "../support/runs.js";
import { undoProject } from "../support/undo.js";
import { ROOT, workspace } from "../support/workspace.js";

const LINES = 20;

const WRITER = `import { appendReview } from "./src/node/review-log.js";
process.on("message", (logs) => {
  for (let line = 0; line < ${LINES}; line++) appendReview(logs, "line", { pid: process.pid, line }, 100);
  process.send("done");
});`;

test("writers that find the log full at once lose no line", async () => {
  const space = workspace();
  const outfile = join(space.root, "writer.cjs");
  buildSync({ stdin: { contents: WRITER, resolveDir: ROOT }, bundle: true, platform: "node", outfile });
  const writers = Array.from({ length: runs(2, 6) }, () => fork(outfile, { execArgv: [] }));
  try {
    for (let round = 0; round < runs(3, 100); round++) {
      const logs = join(space.root, `logs${round}`);
      const path = space.write(reviewLogPath(logs), "");
      const filled = 10 * 1024 * 1024 - 3000;
      truncateSync(path, filled);
      appendFileSync(path, "\n");
      await Promise.all(writers.map((writer) => writer.send(logs) && once(writer, "message")));
      // The last line may have been the one that rotated it.
      appendFileSync(path, "");
      const text = `${readFileSync(`${path}.1`).subarray(filled)}${readFileSync(path)}`;
      const lines = text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
      expect(new Set(lines.map(({ pid, line }) => `${pid} ${line}`)).size).toBe(writers.length * LINES);
    }
  } finally {
    for (const writer of writers) writer.kill();
  }
});

describeWith(["git", "bash"], "hook processes", () => {
  test.runIf(isLong).each([[["claude"]], [["claude", "codex"]]])(
    "parallel calls of %j are all taken back",
    async (agents) => {
      const { space, sh, tree } = undoProject({ permission: { "*": "allow" } });
      sh("git init -q; for n in 0 1 2 3 4 5; do echo $n >file$n; done; echo start >shared");
      const before = tree();
      async function hook(agent: string, hook_event_name: string, command: string) {
        const options = { cwd: space.cwd, env: { PATH: process.env.PATH, HOME: space.home } };
        const running = promisify(execFile)(process.execPath, [join(ROOT, "dist/cli.js"), "hook", agent], options);
        const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: command, tool_response: "" };
        running.child.stdin.end(JSON.stringify({ hook_event_name, session_id: "one", cwd: space.cwd, ...call }));
        expect((await running).stdout).not.toMatch(/cannot|damaged|failed/);
      }
      async function worker(number: number) {
        const agent = agents[number % agents.length];
        for (const command of [`rm file${number}`, `echo ${number} >>shared`, `echo new >made${number}`]) {
          await hook(agent, "PreToolUse", command);
          sh(command);
          await hook(agent, "PostToolUse", command);
        }
      }
      await Promise.all([0, 1, 2, 3, 4, 5].map(worker));
      const list = cli(space, ["undo", "--list"]).stdout;
      expect(list).not.toContain("cut short");
      expect(list.includes("in Codex")).toBe(agents.includes("codex"));
      const first = agents.length > 1 ? [/^ +(\d+) /m.exec(list)[1]] : [];
      expect(cli(space, ["undo", ...first, "--yes"])).toMatchObject({ status: 0 });
      expect(tree()).toEqual(before);
    },
    180_000,
  );

  test.runIf(isLong)("a call in another worktree is in that one's list, whether it reports back or not", () => {
    const { space, sh } = undoProject({ permission: { "*": "allow" } });
    sh("git init -q; echo a >a; echo b >b; git add .; git commit -qm one; git worktree add -q ../fix");
    function hook(hook_event_name: string, command: string) {
      const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: command, tool_response: "" };
      const input = JSON.stringify({ hook_event_name, session_id: "one", cwd: space.cwd, ...call });
      expect(cli(space, ["hook", "claude"], { input }).status).toBe(0);
    }
    for (const [command, event] of [
      ["cd ../fix && rm a", "PostToolUse"],
      ["cd ../fix && rm b", "Stop"],
    ]) {
      hook("PreToolUse", command);
      sh(command);
      hook(event, command);
    }
    expect(cli(space, ["undo", "--cwd", "../fix", "--yes"]).stdout).toContain("Put back 2 files");
    expect(sh("cat ../fix/a ../fix/b")).toBe("a\nb\n");
  });
});
