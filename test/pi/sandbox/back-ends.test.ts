import { expect, test } from "vitest";
import { compilePolicy } from "../../../src/agents/compile.js";
import { thisMachine } from "../../../src/node/environment.js";
import { hintFor } from "../../../src/pi/sandbox/hints.js";
import { profilesOn } from "../../../src/sandbox/profiles.js";
import { drivePi } from "../../support/drive-pi.js";
import { bash, gated } from "../../support/gated.js";
import { describePi } from "../../support/programs.js";
import { describeSandbox, fates, processesWith, sandboxed } from "../../support/sandboxed.js";
import { ROOT, workspace } from "../../support/workspace.js";

describeSandbox("sandbox.backend", () => {
  test.each([
    ["auto", "1 undefined"],
    ["runtime", "1 1"],
  ])("with %s, Pi confines a call unasked, and leaves no process", async (backend, printed) => {
    const { space, run } = sandboxed({ sandbox: { enabled: true, backend } });
    const call = bash(`node -p 'process.env.PI_PERMIT_SANDBOX + " " + process.env.SANDBOX_RUNTIME'`);
    expect(fates(await run({ calls: [call] }))).toEqual([printed]);
    await expect.poll(() => processesWith(space.agentDir)).toEqual([]);
  });
}, ["socat", "rg"]);

test("on macOS the path tells what an 'Operation not permitted' was for", () => {
  const space = workspace();
  const { cwd, home, agentDir } = space;
  space.write(".env", "");
  const machine = { ...thisMachine({ cwd, agentDir }), home, platform: "darwin" };
  const policy = compilePolicy([{ scope: "global", text: '{"extends": ["starter"]}' }], machine);
  const [profile, settings] = [profilesOn(machine)(policy), policy.composition.settings.sandbox];
  const accesses = policy.read({ tool: "bash", input: { command: "make" } }).accesses;
  const ran = { command: "make", isError: true, policy, cwd, profile, settings, named: [], refusals: [], accesses };
  const hint = (start) => hintFor({ ...ran, told: new Set(), output: `${start}: Operation not permitted` });
  expect(hint("cat: .env")).toMatch(/denies reading .*\.env/);
  expect(hint("touch: /usr/local/a")).toMatch(/read-only/);
  expect(hint(`cat: ${home}/notes`)).toMatch(/hidden folder/);
  expect(hint("error: could not lock config file .git/config")).toMatch(/git's settings/);
  // This one is not the sandbox's doing, so only the usual note on a masked file comes.
  expect(hint("chown: a.txt")).toMatch(/Programs cannot open \.env/);
});

describePi("with no Mac at hand", () => {
  test("on what passes for a Mac, everyday leaves it off, and switching it on says what is known", async () => {
    const { space } = gated({ extends: ["everyday"] });
    const asMac = space.write(
      "../mac.mjs",
      'export default () => Object.defineProperty(process, "platform", { value: "darwin" });',
    );
    const { notifications } = await drivePi({
      ...space,
      extensions: [asMac, ROOT],
      before: ["/permissions sandbox status", "/permissions sandbox on"],
    });
    const [status, ...rest] = notifications.map(({ message }) => message);
    expect(status).toMatch(/sandbox is off/);
    expect(rest.join()).toMatch(/sandbox-exec is missing.*experimental: we have run it only on Linux/s);
  });
});
