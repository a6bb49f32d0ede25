import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi } from "../support/programs.js";
import { ROOT, workspace } from "../support/workspace.js";

const read = (path) => ({ tool: "read", input: { path } });
const told = ({ notifications }) => notifications.map(({ message }) => message).join("\n");

describePi("layers in real Pi", () => {
  test("with no global config, a trusted project's file leaves the secrets denied, and the user is told once", async () => {
    const space = workspace();
    space.write(space.projectConfig, { permission: { read: "allow", bash: { "git push *": "deny" } } });
    space.write(".env", "KEY=1");
    space.write("a.txt", "a");
    const result = await drivePi({
      ...space,
      extensions: [ROOT],
      args: ["--approve"],
      calls: [read(".env"), read("a.txt")],
    });
    expect(outcomes(result)).toEqual(["blocked", "ran"]);
    expect(told(result).match(/"extends": \["starter"\]/g)).toHaveLength(1);
  });

  test("started in a subfolder, the policy at the repository's root holds", async () => {
    const { space, run } = gated({ permission: { "*": "allow" } });
    space.write(".git/HEAD", "ref: refs/heads/main\n");
    space.write(space.projectConfig, {
      permission: { path: { "packages/a/private/*": "deny" }, bash: { "touch *": "deny" } },
    });
    for (const path of ["private/a", "public/a"]) space.write(`packages/a/${path}`, "a");
    const result = await run({
      cwd: join(space.cwd, "packages", "a"),
      before: ["/permissions show"],
      calls: [read("private/a"), read("public/a"), bash("touch a")],
    });
    expect(outcomes(result)).toEqual(["blocked", "ran", "blocked"]);
    expect(told(result)).toMatch(/app.\.pi.*config\.json \(from a folder above/);
  });

  test("a trusted project's allow does not beat a locked rule, and a locked ask is answered once at a time", async () => {
    const rules = {
      "echo deploy *": { action: "deny", locked: true },
      "echo release *": { action: "ask", locked: true },
    };
    const { space, run } = gated({ permission: { bash: rules } });
    space.write(space.projectConfig, { permission: { bash: { "echo *": "allow" } } });
    const result = await run({
      args: ["--approve", "--auto-approve"],
      calls: [bash("echo deploy"), bash("echo test"), bash("echo release", { answers: [/once/] })],
    });
    expect(outcomes(result)).toEqual(["blocked", "ran", "ran"]);
    expect(result.dialogs).toMatchObject([{ title: expect.stringContaining("locked") }]);
    expect(result.dialogs[0].options.join()).not.toMatch(/session|Always allow/);
  });

  test("a file that is brought in is watched and guarded, and its denies outlive it", async () => {
    const { space, run } = gated({ extends: ["~/team/policy.json"], permission: { "*": "allow" } });
    const team = join(space.home, "team", "policy.json");
    space.write(team, { permission: { bash: { "echo a": "deny" } } });
    const result = await run({
      calls: [
        bash("echo a"),
        bash("echo {} > ~/team/policy.json", { answers: [/^Deny$/] }),
        bash("echo b", { before: () => space.write(team, readFileSync(team, "utf8").replace("echo a", "echo b")) }),
        bash("echo a"),
        bash("echo b", { before: () => rmSync(team) }),
        bash("echo c", { answers: [/^Deny$/] }),
      ],
    });
    expect(outcomes(result)).toEqual(["blocked", "blocked", "blocked", "ran", "blocked", "blocked"]);
    expect(result.calls.map(({ dialogs }) => dialogs.length)).toEqual([0, 1, 0, 0, 0, 1]);
    expect(told(result)).toContain('Cannot extend "~/team/policy.json": it does not exist.');
  });

  test("a managed file denies, and forbids auto-approve", async () => {
    const { space, run } = gated({ permission: { bash: { "echo a": "allow" } } });
    const path = space.write(join(space.root, "managed.json"), {
      allowAutoMode: false,
      permission: { bash: { "echo a": "deny" } },
    });
    const result = await run({
      mode: "json",
      env: { PI_PERMIT_MANAGED: path },
      args: ["--auto-approve"],
      calls: [bash("echo a"), bash("echo b")],
    });
    expect(outcomes(result)).toEqual(["blocked", "blocked"]);
    expect(result.stderr).toContain("allowAutoMode");
  });
});
