import { existsSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi } from "../support/programs.js";
import { variants } from "../support/runs.js";

const DENYING = { permission: { "*": "allow", bash: { "touch *": "deny" } } };
const refused = (call) => ({ ...call, answers: [null] });

/** The config folder is a link, as a dotfile manager makes it. */
function linked() {
  const { space, run } = gated(DENYING);
  const [link, target] = [dirname(space.globalConfig), join(space.root, "dotfiles")];
  renameSync(link, target);
  symlinkSync(target, link);
  return { run, target };
}

function expectBroken({ notifications }) {
  const told = notifications.map(({ message }) => message).join("\n");
  expect(told).toMatch(/pi-permission-system is a link to a folder that does not exist/);
  expect(told).not.toMatch(/no policy yet/);
}

describePi("guarded files in real Pi", () => {
  test("a config folder whose target moved before the start is broken", async () => {
    const { run, target } = linked();
    renameSync(target, `${target}-moved`);
    const result = await run({ calls: [refused(bash("pwd"))] });
    expect([outcomes(result), result.dialogs.length]).toEqual([["blocked"], 1]);
    expectBroken(result);
  });

  test("one whose target moves during a run is broken, and keeps its denies", async () => {
    const { run, target } = linked();
    const move = bash(`mv ${target} ${target}-moved`, { answers: [0] });
    const result = await run({ calls: [bash("pwd"), move, bash("touch a"), refused(bash("pwd"))] });
    expect([outcomes(result), result.dialogs.length]).toEqual([["ran", "ran", "blocked", "blocked"], 2]);
    expectBroken(result);
  });

  test.each(variants(1, [{ permission: { "*": "allow" } }, { yoloMode: true, permission: { "*": "ask" } }]))(
    "under %j the agent cannot write what Pi runs unasked",
    async (config) => {
      const { space, run } = gated(config);
      const paths = [".pi/extensions/x.ts", ".pi/mcp.json", join(space.agentDir, "mcp.json")];
      const write = (path) => ({ tool: "write", input: { path, content: "{}" } });
      const calls = [...paths.map(write), bash("mkdir -p .pi && echo {} > .pi/mcp.json")].map(refused);
      const result = await run({ calls: [...calls, write("x.ts")] });
      expect(outcomes(result)).toEqual(["blocked", "blocked", "blocked", "blocked", "ran"]);
      expect(result.dialogs.map(({ title }) => /a file that Pi runs/.test(title))).toEqual(Array(4).fill(true));
      expect([join(space.cwd, ".pi"), paths[2]].filter(existsSync)).toEqual([]);
    },
  );

  test("the model reads the rest of a long output with no prompt", async () => {
    const { space, run } = gated({ permission: { "*": "allow", external_directory: "ask" } });
    const tmp = dirname(space.write(join(space.root, "tmp/other"), ""));
    const result = await run({ env: { TMPDIR: tmp }, calls: [bash("seq 5000"), bash(`head -1 ${tmp}/pi-bash-*`)] });
    expect([outcomes(result), result.dialogs]).toEqual([["ran", "ran"], []]);
    expect(JSON.stringify(result.calls[1])).not.toMatch(/No such file/);
  });
});
