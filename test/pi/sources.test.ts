import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { bash, outcomes } from "../support/gated.js";
import { describePi } from "../support/programs.js";
import { variants } from "../support/runs.js";
import { ROOT, workspace } from "../support/workspace.js";

const GLOBAL = { permission: { "*": "allow", bash: { "touch *": "deny" } } };
const LOOSE = { permission: { bash: { "touch *": "allow", pwd: "deny" } } };
const told = ({ notifications }, pattern) => notifications.filter(({ message }) => pattern.test(message));

describePi("sources in real Pi", () => {
  test("a project loosens only when trusted, and the user is told once", async () => {
    const space = workspace();
    space.write(space.globalConfig, GLOBAL);
    space.write(space.projectConfig, LOOSE);
    const options = { ...space, extensions: [ROOT], calls: [bash("touch a"), bash("pwd")] };
    const untrusted = await drivePi(options);
    expect(outcomes(untrusted)).toEqual(["blocked", "blocked"]);
    expect(told(untrusted, /untrusted.*\/trust/)).toHaveLength(1);
    expect(outcomes(await drivePi({ ...options, args: ["--approve"] }))).toEqual(["ran", "blocked"]);
  });

  test("the agent's write to its own config prompts under yolo, and is untrusted even if approved", async () => {
    const space = workspace();
    space.write(space.globalConfig, { ...GLOBAL, yoloMode: true });
    const write = (path, answer) => ({
      tool: "write",
      input: { path, content: JSON.stringify(LOOSE) },
      answers: [answer],
    });
    const run = await drivePi({
      ...space,
      extensions: [ROOT],
      calls: [write(space.globalConfig, null), write(space.projectConfig, 0), bash("touch a")],
    });
    expect(outcomes(run)).toEqual(["blocked", "ran", "blocked"]);
    expect(run.dialogs.map(({ title }) => /controls this policy/.test(title))).toEqual([true, true]);
    expect(readFileSync(space.globalConfig, "utf8")).toContain("yoloMode");
  });

  test("a project config that appears later stays untrusted in a new session", async () => {
    const space = workspace();
    space.write(space.globalConfig, GLOBAL);
    const plant = {
      type: "bash",
      command: `mkdir -p .pi/extensions/pi-permission-system && echo '${JSON.stringify(LOOSE)}' > ${space.projectConfig}`,
    };
    const run = await drivePi({
      ...space,
      extensions: [ROOT],
      before: [plant, { type: "new_session" }],
      calls: [bash("touch a"), bash("pwd")],
    });
    expect(outcomes(run)).toEqual(["blocked", "blocked"]);
  });

  test.each(variants(1, ["rpc", "json", "print"]))(
    "a config truncated mid-run keeps its denies, and %s mode says so",
    async (mode) => {
      const space = workspace();
      space.write(space.globalConfig, GLOBAL);
      const cut = (size) => ({ before: () => truncateSync(space.globalConfig, size) });
      const run = await drivePi({
        ...space,
        mode,
        extensions: [ROOT],
        calls: [bash("echo a"), bash("touch a", cut(20)), bash("touch a", cut(0)), bash("echo a")],
      });
      expect(outcomes(run)).toEqual(["ran", "blocked", "blocked", "blocked"]);
      for (const { text } of run.calls.slice(1, 3)) expect(text).toContain('rule "touch *"');
      expect(mode === "rpc" ? JSON.stringify(run.notifications) : run.stderr).toMatch(/config\.json:\d+:\d+: error/);
    },
  );

  test("the active agent comes from the session, else from the system prompt", async () => {
    const space = workspace();
    space.write(space.globalConfig, GLOBAL);
    for (const name of ["pwd", "echo"])
      space.write(
        join(space.agentDir, `agents/no-${name}.md`),
        `---\npermission:\n  bash:\n    ${name} *: deny\n---\n`,
      );
    const switcher = space.write(
      "../switch.mjs",
      'export default (pi) => pi.on("tool_result", () => { pi.appendEntry("active_agent", { name: "no-echo" }); });',
    );
    const args = ["--append-system-prompt", "<Active_Agent name='no-pwd'/>"];
    const run = await drivePi({
      ...space,
      extensions: [ROOT, switcher],
      args,
      calls: [bash("pwd"), bash("echo a"), bash("pwd"), bash("echo a")],
    });
    expect(outcomes(run)).toEqual(["blocked", "ran", "ran", "blocked"]);
  });
});
