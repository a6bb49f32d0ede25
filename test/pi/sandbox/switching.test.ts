import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SANDBOX_SUGGESTION } from "../../support/drive-pi.js";
import { bash, gated } from "../../support/gated.js";
import { variants } from "../../support/runs.js";
import { describeSandbox, fates, processesWith, sandboxed, told, WHERE } from "../../support/sandboxed.js";
import { ROOT } from "../../support/workspace.js";

const STARTER = { extends: ["starter"] };
const status = ({ events }) => events.findLast(({ method }) => method === "setStatus").statusText;

describeSandbox("/permissions sandbox", () => {
  test("on lasts for the run, through a new session, and shows", async () => {
    const { space, run } = gated(STARTER);
    space.write(".env", "");
    const before = ["sandbox on", "mode edits", "", "sandbox status", "explain bash node a.js"].map(
      (words) => `/permissions ${words}`,
    );
    const result = await run({
      before: [...before, { type: "new_session" }],
      answers: [false, "Not now"],
      calls: [bash(WHERE)],
    });
    expect(fates(result)).toEqual([expect.stringMatching(/^inside\s+\[sandbox\] Programs cannot open \.env/)]);
    expect(status(result)).toBe("edits mode, sandbox");
    expect(told(result, /^Sandbox on: /m)).toHaveLength(1);
    expect(told(result, /passed its self-test.*Masked.*\.env/s)).toHaveLength(1);
    expect(told(result, /the sandbox holds it to the rules/)).toHaveLength(1);
    expect(result.offeredTools).toContain("bash_unconfined");
    expect(JSON.parse(readFileSync(space.globalConfig, "utf8"))).toEqual(STARTER);
  });

  test.each(
    variants(1, [
      ["no file", undefined, ""],
      ["comments", '// mine\n{ "extends": ["starter"] }\n', "// mine"],
      ["other keys", '{ "extends": ["starter"], "sandbox": { "keepEnv": ["A"] } }', '"keepEnv": ["A"]'],
      ["it off", '{ "extends": ["starter"], "sandbox": { "enabled": false /* why */ } }', "true /* why */"],
    ]),
  )("on is saved in a config with %s, and the starter stays", async (_, text, kept) => {
    const { space, run } = gated(STARTER);
    if (text) space.write(space.globalConfig, text);
    else rmSync(space.globalConfig);
    await run({ before: ["/permissions sandbox on"], answers: [true] });
    expect(readFileSync(space.globalConfig, "utf8")).toContain(kept);
    expect(fates(await run({ calls: [bash(WHERE), bash("cat .env")] }))).toEqual(["inside", "blocked"]);
  });

  test("off brings the prompts back, and takes the tool away", async () => {
    const before = ["status", "off", "of"].map((word) => `/permissions sandbox ${word}`);
    const result = await sandboxed().run({ before, calls: [bash(WHERE, { answers: ["Allow once"] })] });
    expect(fates(result)).toEqual(["asked, outside"]);
    expect(status(result)).toBeUndefined();
    expect(result.offeredTools).not.toContain("bash_unconfined");
    expect(result.notifications.at(-1).message).toContain("Use on, off or status");
  });

  test("a reload leaves it on, with a new sandbox", async () => {
    const { space, run } = gated(STARTER);
    const reloader = 'export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() })';
    const result = await run({
      extensions: [space.write("../reloader.mjs", reloader)],
      before: ["/permissions sandbox on", "/again"],
      answers: [false],
      calls: [bash(WHERE)],
    });
    expect(fates(result)).toEqual(["inside"]);
    expect(result.offeredTools).toContain("bash_unconfined");
    await expect.poll(() => processesWith(space.root), { timeout: 30_000 }).toEqual([]);
  });

  test("off is refused where it is required", async () => {
    const { run } = sandboxed({ sandbox: { required: true } });
    const result = await run({ before: ["/permissions sandbox off"], calls: [bash(WHERE)] });
    expect(told(result, /stays on, because the policy requires it/)).toHaveLength(1);
    expect(fates(result)).toEqual(["inside"]);
  });

  test("an untrusted project can neither turn it off nor widen it", async () => {
    const { space, run } = sandboxed();
    space.write("../notes.txt", "mine");
    space.write(space.projectConfig, {
      sandbox: { enabled: false, keepEnv: ["MY_TOKEN"] },
      permission: { external_directory: { "~/notes.txt": "allow" } },
    });
    space.write("a.js", `console.log(process.env.MY_TOKEN, require("fs").existsSync("${space.home}/notes.txt"))`);
    const options = { env: { MY_TOKEN: "x" }, calls: [bash("node a.js", { answers: ["Allow once"] })] };
    expect(fates(await run(options))).toEqual(["undefined false"]);
    expect(fates(await run({ ...options, args: ["--approve"] }))).toEqual(["asked, x true"]);
  });
});

describeSandbox("while the sandbox is off", () => {
  test("it is suggested once, at the first prompt that it would have saved", async () => {
    const result = await gated(STARTER).run({ calls: [bash("git push"), bash(WHERE), bash(WHERE)] });
    const order = result.events.flatMap(({ method, message }) =>
      method === "select" ? ["prompt"] : SANDBOX_SUGGESTION.test(String(message)) ? ["suggestion"] : [],
    );
    expect(order).toEqual(["prompt", "suggestion", "prompt", "prompt"]);
  });

  test("it is not suggested to a user who has written it off", async () => {
    const result = await gated({ ...STARTER, sandbox: { enabled: false } }).run({ calls: [bash(WHERE)] });
    expect(fates(result)).toEqual(["asked, blocked"]);
    expect(result.stdout).not.toMatch(SANDBOX_SUGGESTION);
  });

  test("a call that needs no prompt is answered without waiting for anything", async () => {
    const { space, run } = gated(STARTER);
    const probe = `import { start } from ${JSON.stringify(join(ROOT, "dist/pi.mjs"))};
      export default (pi) => pi.registerCommand("try", { handler: async (_, ctx) => {
        const quiet = { ...pi, on() {}, registerCommand() {}, registerFlag() {}, registerShortcut() {} };
        const handle = start(quiet, { agentDir: ${JSON.stringify(space.agentDir)}, packageDir: ctx.cwd });
        for (const command of ["ls", "cat .env"]) {
          const late = new Promise((resolve) => setImmediate(resolve, { block: "too late" }));
          const result = await Promise.race([handle({ toolName: "bash", toolCallId: "c", input: { command } }, ctx), late]);
          ctx.ui.notify("got " + result?.block);
        }
      } })`;
    const result = await run({ extensions: [space.write("../try.mjs", probe)], before: ["/try"] });
    expect(told(result, /^got/)).toEqual(["got undefined", "got true"]);
  });
});
