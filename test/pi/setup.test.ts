// The set-up that a user with no config is offered, in real Pi and from the command line.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { bash, gated } from "../support/gated.js";
import { openTui } from "../support/open-tui.js";
import { describeWith, programPath } from "../support/programs.js";
import { describeSandbox, fates, pathWithoutSandbox, told, WHERE } from "../support/sandboxed.js";
import { ROOT, workspace } from "../support/workspace.js";

function newUser() {
  const space = workspace();
  const run = (options) => drivePi({ ...space, extensions: [ROOT], ...options });
  const beside = (name: string) => join(dirname(space.globalConfig), name);
  return { space, run, beside, declined: beside("setup.json") };
}

const offers = ({ dialogs }) => dialogs.map(({ options }) => options.some((label) => label.startsWith("Set up")));

describeSandbox("the set-up, where the sandbox works", () => {
  test("accepting is the one prompt, and the waiting call runs confined", async () => {
    const { space, run, beside } = newUser();
    space.write(".env", "TOKEN=made-up-0123456789\n");
    const result = await run({ calls: [bash(WHERE), bash(WHERE)], answers: [/^Set up/] });
    expect(fates(result)).toEqual([expect.stringMatching(/^asked, inside\b/), "inside"]);
    expect(result.dialogs).toHaveLength(1);
    expect(result.dialogs[0].title).toMatch(/self-test has just passed.*programs need \.env/s);
    expect(result.stdout).not.toMatch(/no policy yet|With the sandbox on, this/);
    expect(readFileSync(space.globalConfig, "utf8")).not.toContain("lend");
    const log = readFileSync(beside("logs/pi-permission-system-permission-review.jsonl"), "utf8");
    expect(log.match(/(?<="event":")[^"]+/g)).toEqual(["permission_request.waiting", "setup.accepted"]);
  });
});

describeWith(["node22", "bash"], "the set-up", () => {
  test("accepting approves nothing: a call that still asks is put again", async () => {
    const { space, run } = newUser();
    const env = { PATH: pathWithoutSandbox(space.root) };
    const result = await run({ env, calls: [bash(WHERE)], answers: [/^Set up/, "Deny"] });
    expect(offers(result)).toEqual([true, false]);
    expect(result.dialogs[0].title).toContain("This trusts the project's code");
    expect(result.calls[0].ran).toBe(false);
  });

  test("declining is remembered and guarded, and the command still offers it", async () => {
    const { space, run, declined } = newUser();
    const first = await run({ calls: [bash("touch a"), bash("touch b")], defaultAnswer: /once/ });
    expect(offers(first)).toEqual([true, false]);
    expect(told(first, /./)).toEqual([expect.stringContaining("/permissions setup")]);
    expect(JSON.parse(readFileSync(declined, "utf8"))).toEqual({ version: 1, declined: true });

    const second = await run({ calls: [bash(`rm ${declined}`)] });
    expect(offers(second)).toEqual([false]);
    expect(second.dialogs[0].title).toContain("a file that controls this policy");
    expect(existsSync(space.globalConfig)).toBe(false);

    const before = Array(3).fill("/permissions setup");
    const third = await run({ before, answers: ["Not now", "Set up"], calls: [bash("touch c")] });
    expect([third.dialogs.length, third.calls[0].ran]).toEqual([2, true]);
    expect(told(third, /left as it is/)).toHaveLength(1);
  });

  test("nothing is offered or saved with no UI, in a subagent, or beside a config", async () => {
    const { space, run, declined } = newUser();
    const calls = [bash("touch a")];
    expect((await run({ mode: "print", calls })).stderr).not.toMatch(/set.?up\b/i);
    expect(offers(await run({ calls, env: { PI_SUBAGENT_CHILD: "1" } }))).not.toContain(true);
    space.write(space.globalConfig, { promptMaxRows: 20 });
    expect(offers(await run({ calls }))).toEqual([false]);
    expect(existsSync(declined)).toBe(false);
  });

  test("a config that appears while the prompt is open is kept", async () => {
    const { space, run } = newUser();
    const own = '{ "permission": { "*": "deny" } }';
    const answer = () => space.write(space.globalConfig, own) && /^Set up/;
    const result = await run({ calls: [bash("touch a")], answers: [answer] });
    expect([result.calls[0].ran, readFileSync(space.globalConfig, "utf8")]).toEqual([false, own]);
  });
});

describeWith(["node22", "bash", "tmux"], "in a terminal of 80 by 24", () => {
  const size = { extensions: [ROOT], columns: 80, rows: 24 };

  test("the push of a long chain comes first, and the whole offer fits", async () => {
    const { space } = newUser();
    const chain = [..."abcdefghij"].map((name) => `mkdir ${name}`).join(" && ");
    const env = { PATH: pathWithoutSandbox(space.root) };
    const tui = await openTui({ ...space, ...size, env, calls: [bash(`${chain} && git push`)] });
    await tui.waitFor(/scripted/);
    await tui.type("go");
    expect(await tui.waitFor(/u {2}Set up.*Esc deny/s)).toMatch(/^[^•]*• the command `git push`/);
    tui.keys("u");
    expect(await tui.waitFor(/Enter set this up/)).toMatch(/No prompt.*Still asks.*Warning.*config\.json\n\n/s);
    tui.keys("Enter");
    expect(await tui.waitFor(/Wrote.*Esc deny/s)).not.toContain("Set up");
  });

  test("one key goes from a plan to work, and a draft stays", async () => {
    const { space } = gated({ extends: ["starter"] });
    const tui = await openTui({ ...space, ...size, args: ["--permission-mode", "plan"] });
    await tui.waitFor(/plan mode/);
    tui.keys("M-g");
    await sleep(200);
    await tui.type("plan it");
    expect(await tui.waitFor(/Alt\+G carry out/)).not.toContain("Go ahead");
    tui.keys("d", "r", "a", "f", "t", "M-g");
    const screen = await tui.waitFor(/carry out the plan\..*draft.*edits mode/s);
    expect(screen).not.toContain("Alt+G");
  });

  test.each([
    ["y", '"extends": ["everyday"'],
    ["n", '"extends": ["starter"]'],
  ])("init asks, and %s writes %s", async (key, written) => {
    const { space } = newUser();
    const options = { cwd: space.cwd, env: { PATH: process.env.PATH, HOME: space.home }, encoding: "utf8" } as const;
    const server = ["-f", "/dev/null", "-S", join(space.root, "tmux")];
    const tmux = (...args: string[]) => execFileSync(programPath("tmux"), [...server, ...args], options);
    onTestFinished(() => void spawnSync(programPath("tmux"), [...server, "kill-server"]));
    tmux("new-session", "-d", "-x", "80", "-y", "24", process.execPath, join(ROOT, "dist/cli.js"), "init");
    await vi.waitFor(() => expect(tmux("capture-pane", "-p")).toMatch(/^Set up pi-permit.*\[y\/N\]/s), 20_000);
    tmux("send-keys", key, "Enter");
    await vi.waitFor(() => expect(readFileSync(space.globalConfig, "utf8")).toContain(written), 20_000);
  });
});
