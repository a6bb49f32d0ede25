import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { completeCommand } from "../../src/pi/command/command.js";
import { latest } from "../../src/pi/session/recent.js";
import { bash, gated, outcomes } from "../support/gated.js";
import { openTui } from "../support/open-tui.js";
import { describePi, describeWith } from "../support/programs.js";
import { variants } from "../support/runs.js";
import { SCRIPT_DONE } from "../support/scripted-model.js";
import { ROOT } from "../support/workspace.js";

const CONFIG = { permission: { "*": "ask", bash: { "touch *": "deny" } } };
const messages = ({ notifications }) => notifications.map(({ message }) => message);
const statuses = ({ events }) =>
  events.filter(({ method }) => method === "setStatus").map(({ statusText }) => statusText);

test("completion offers subcommands, then their arguments", () => {
  expect(completeCommand(undefined, "a").map(({ value }) => value)).toEqual([
    "allow",
    "ask",
    "add-dir",
    "approvals",
    "auto-approve",
  ]);
  expect(completeCommand(undefined, "reset")).toBeNull();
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
      "/permissions show",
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
      expect.stringMatching(/Call 1, refused: skill a.*Decision: ask/s),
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

  test("a first rule keeps the starter policy, and counts at once", async () => {
    const { space, run } = gated({});
    rmSync(space.globalConfig);
    const result = await run({
      before: ['/permissions allow bash "mkdir *"', "/permissions deny --project bash ls -l *"],
      calls: ["mkdir a", "ls", "ls -l", "cat .env"].map((command) => bash(command)),
    });
    expect(outcomes(result)).toEqual(["ran", "ran", "blocked", "blocked"]);
    expect(result.dialogs).toEqual([]);
    expect(messages(result).filter((text) => text.includes("Saved"))).toEqual([
      expect.stringMatching(/allow bash "mkdir \*" in ~.\.pi.*config.json:\d+\nThe file extends "starter"/),
      expect.stringMatching(/deny bash "ls -l \*" in ~.app.*config.json:\d+/),
    ]);
  });

  test("a rule and a reset keep the comments, and a slip is not saved", async () => {
    const { space, run } = gated({});
    const text = (settings, rule) =>
      `// Mine.\n{\n${settings}  "permission": {\n    "bash": {\n      // Why.\n      "ls": "allow"${rule}\n    }\n  }\n}\n`;
    space.write(space.globalConfig, text('  "yoloMode": true,\n', ""));
    const slips = ["allow", "allow bash", "deny bsah rm *", "deny git push *", "ask --here bash id"];
    const result = await run({
      before: [
        ...[...slips, "ask bash npm i --global"].map((words) => `/permissions ${words}`),
        "/permission-system reset",
      ],
      calls: [bash("id")],
    });
    const said = [
      "Give a surface",
      "Give a pattern",
      'Did you mean "bash"',
      "deny bash git push *",
      "no option --here",
      "Saved",
      "Reset yoloMode",
    ];
    expect(messages(result)).toEqual(said.map((part) => expect.stringContaining(part)));
    expect(readFileSync(space.globalConfig, "utf8")).toBe(text("", ',\n      "npm i --global": "ask"'));
    expect(outcomes(result)).toEqual(["blocked"]);
  });

  test.each(
    variants(1, [
      ['{ "yoloMode": true, "permission": ', 0o644, "it has an error at line 1"],
      ['{ "yoloMode": true }', 0o444, "it is read-only"],
    ]),
  )("leaves %s as it is", async (text, mode, why) => {
    const { space, run } = gated({});
    chmodSync(space.write(space.globalConfig, text), mode);
    const result = await run({ before: ["/permissions deny bash rm *", "/permissions reset"] });
    expect(messages(result).filter((each) => each.includes(`was left as it is: ${why}`))).toHaveLength(2);
    expect(readFileSync(space.globalConfig, "utf8")).toBe(text);
  });

  test("says when a new rule will not do what it seems to", async () => {
    const { run } = gated(CONFIG);
    const result = await run({ before: ["/permissions deny path ~/.ssh", "/permissions allow bash @raed"] });
    expect(messages(result)).toEqual([expect.stringContaining('"~/.ssh/*"'), expect.stringContaining('meant "@read"')]);
  });

  test("add-dir opens a directory to reads and to edits mode, but not the home directory", async () => {
    const { space, run } = gated({ extends: ["starter"], defaultMode: "edits" });
    space.write("../my lib/a", "a");
    const result = await run({
      before: ["~", "/", "../nowhere", ".", '"../my lib"'].map((path) => `/permissions add-dir ${path}`),
      calls: ["cat '../my lib/a'", "echo b > '../my lib/b'", "cat '../my lib/.env'", "echo b > ../b"].map((command) =>
        bash(command),
      ),
    });
    const said = [
      "too much",
      "too much",
      "There is no directory",
      "inside the project already",
      "Added ~/my lib for this session",
    ];
    expect(messages(result)).toEqual(said.map((part) => expect.stringContaining(part)));
    expect(outcomes(result)).toEqual(["ran", "ran", "blocked", "blocked"]);
    expect(result.dialogs).toHaveLength(1);
  });

  test("/permission-system:auto-approve switches it, and forwarded leaves our own asks alone", async () => {
    const { run } = gated(CONFIG);
    const after = async (...words) =>
      outcomes(
        await run({ before: words.map((each) => `/permission-system:auto-approve ${each}`), calls: [bash("pwd")] }),
      );
    expect(await after("on")).toEqual(["ran"]);
    expect(await after("on own", "off", "on forwarded")).toEqual(["blocked"]);
  });
});

describeWith(["node22", "bash", "tmux"], "/permissions in a terminal", () => {
  test("fits 80 by 24, and keeps a denial to explain however many calls follow", async () => {
    const { space } = gated({ extends: ["starter"], permission: { bash: { "touch *": "deny" } } });
    space.write(space.projectConfig, { permission: { bash: { "rm *": "deny" } } });
    space.write(join(space.globalConfig, "../approvals.json"), {
      version: 1,
      everywhere: [..."abcde"].map((name) => ({ surface: "bash", pattern: `${name.repeat(90)} *` })),
    });
    const calls = [
      ...Array.from({ length: 8 }, (_, n) => bash(`cat ${n}.env`)),
      bash(`touch ${"漢".repeat(60)}`),
      bash("ls"),
    ];
    const tui = await openTui({ ...space, columns: 80, rows: 24, args: ["--no-approve"], extensions: [ROOT], calls });
    await tui.waitFor(/scripted/);
    await tui.type("go");
    await tui.waitFor(new RegExp(SCRIPT_DONE));
    await tui.type("/permissions");
    const screen = await tui.waitFor(/More: \/permissions help/);
    expect(screen).toMatch(
      /Mode ask.*starter policy.*\(untrusted\).*Approvals \(3 of 5.* 9 {2}denied +bash touch 漢+…/s,
    );
    await tui.type("/permissions explain 1");
    expect(await tui.waitFor(/Call 1, denied: bash cat 0.env/)).toContain('"*.env"');
    await tui.type("/permissions help");
    expect(await tui.waitFor(/Also: /)).toMatch(/pi-permit: \/permissions\n( {3}\S.*\n)+.*Also: .*help/);
  });
});

test("calls that ran never push out one that was blocked", () => {
  const calls = [true, false, false, false].map((isBlocked, index) => ({ number: index + 1, isBlocked }));
  expect([1, 2].map((most) => latest(calls, most).map(({ number }) => number))).toEqual([[1], [1, 4]]);
});
