import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { completeCommand } from "../../src/pi/command.js";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi } from "../support/programs.js";

const CONFIG = { permission: { "*": "ask", bash: { "touch *": "deny" } } };
const messages = ({ notifications }) => notifications.map(({ message }) => message);
const statuses = ({ events }) =>
  events.filter(({ method }) => method === "setStatus").map(({ statusText }) => statusText);

test("completion offers subcommands, then their arguments", () => {
  expect(completeCommand(undefined, "a").map(({ value }) => value)).toEqual(["approvals", "auto-approve"]);
  expect(completeCommand({}, "auto-approve o").map(({ value }) => value)).toEqual([
    "auto-approve on",
    "auto-approve off",
  ]);
});

describePi("/permissions", () => {
  test("shows, explains, lists and revokes", async () => {
    const { space, run } = gated(CONFIG);
    space.write(join(space.globalConfig, "../approvals.json"), {
      version: 1,
      everywhere: ["pwd", "id"].map((pattern) => ({ surface: "bash", pattern })),
    });
    const before = [
      "/permissions",
      "/permission-system explain bash ls; touch a",
      "/permissions approvals",
      "/permissions revoke 1",
      "/permissions nope",
    ];
    const result = await run({ before, calls: [bash("pwd"), bash("id")] });
    expect(messages(result)).toEqual([
      expect.stringMatching(/config.json\n +\d+ {2}ask {4}\(fallback\)\n +\d+ {2}deny {3}bash: touch \*/),
      expect.stringMatching(/deny {3}bash: touch a.*Decision: deny/s),
      expect.stringMatching(/1 {2}everywhere {2}bash: pwd\n +2 {2}everywhere {2}bash: id/),
      expect.stringContaining("Revoked bash: pwd"),
      expect.stringContaining('There is no "nope"'),
    ]);
    expect(outcomes(result)).toEqual(["blocked", "ran"]);
  });

  test("explains the last decision, and writes the starter policy once", async () => {
    const { space, run } = gated(CONFIG);
    rmSync(space.globalConfig);
    const result = await run({
      before: ["/skill:a", "/permissions explain", "/permissions init", "/permissions init"],
    });
    expect(messages(result).slice(-3)).toEqual([
      expect.stringMatching(/last call, to skill.*Decision: ask/s),
      expect.stringContaining("Wrote"),
      expect.stringContaining("already exists"),
    ]);
    expect(existsSync(space.globalConfig)).toBe(true);
  });

  test("auto-approve lifts asks, shows in the status line, and stops for a broken config", async () => {
    const { space, run } = gated(CONFIG);
    expect(
      outcomes(
        await run({ mode: "json", args: ["--auto-approve", "--no-skills"], calls: [bash("pwd"), bash("touch a")] }),
      ),
    ).toEqual(["ran", "blocked"]);
    const off = await run({
      args: ["--auto-approve"],
      before: ["/permissions auto-approve off", { type: "new_session" }],
      calls: [bash("pwd")],
    });
    expect(outcomes(off)).toEqual(["blocked"]);
    const on = await run({
      before: ["/permissions auto-approve on"],
      calls: [bash("pwd"), bash("pwd", { before: () => space.write(space.globalConfig, "{") })],
    });
    expect(outcomes(on)).toEqual(["ran", "blocked"]);
    expect(on.dialogs[0].options).toEqual(["Allow once", "Deny", "Deny with a reason", "Deny and stop"]);
    expect([...new Set(statuses(on))]).toEqual([undefined, "auto-approve", "permissions: broken config"]);
  });
});
