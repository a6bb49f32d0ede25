import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, statSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { thisMachine } from "../../src/node/environment.js";
import { loadPolicy } from "../../src/node/index.js";
import { livePolicy } from "../../src/node/live-policy.js";
import { cli } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

const denying = (program) => `// mine\n{"permission": {"*": "allow", "bash": {"${program} *": "deny"}}}`;

function live() {
  const space = workspace();
  const current = livePolicy(thisMachine(space));
  const answers = (...commands) =>
    commands.map((command) => current({ trusted: true }).decide({ tool: "bash", input: { command } }).action).join(" ");
  return { space, current, answers };
}

test("an edit of the same size and time is noticed, in place or by rename, however old the file", async () => {
  const { space, answers } = live();
  for (let round = 0; round < 40; round++) {
    const [denied, allowed] = round % 2 ? ["rm", "mv"] : ["mv", "rm"];
    const path = round % 4 < 2 ? space.globalConfig : `${space.globalConfig}.new`;
    utimesSync(space.write(path, denying(denied)), 1000, 1000);
    renameSync(path, space.globalConfig);
    if (round % 9 === 0) await sleep(80);
    expect(answers(denied, allowed)).toBe("deny allow");
  }
});

test("a file that appears or goes is noticed, and an unchanged one is not compiled again", async () => {
  const { space, current, answers } = live();
  space.write(space.globalConfig, denying("rm"));
  await sleep(80);
  expect(current({ trusted: true })).toBe(current({ trusted: true }));
  for (const config of [space.globalConfig, space.projectConfig]) {
    const local = space.write(config.replace("config.json", "config.local.json"), denying("mv"));
    expect(answers("mv")).toBe("deny");
    rmSync(local);
    expect(answers("mv")).toBe("allow");
  }
});

test("a file that is moved away and then half written keeps its denies", () => {
  const { space, answers } = live();
  space.write(space.globalConfig, denying("rm"));
  answers("rm");
  rmSync(space.globalConfig);
  expect(answers("rm")).toBe("ask");
  space.write(space.globalConfig, '{"permission": {');
  expect(answers("rm")).toBe("deny");
});

test("a file cut at any length keeps its denies, until it is mended", () => {
  const { space, answers } = live();
  space.write(space.globalConfig, denying("rm"));
  expect(answers("rm", "make")).toBe("deny allow");
  for (let size = statSync(space.globalConfig).size - 1; size >= 0; size--) {
    truncateSync(space.globalConfig, size);
    expect(answers("rm", "make"), `${size} bytes`).toBe("deny ask");
  }
  space.write(space.globalConfig, denying("mv"));
  expect(answers("rm", "mv")).toBe("allow deny");
});

test.each([
  ["a directory", (path) => mkdirSync(path)],
  ["not a regular file", (path) => execFileSync("mkfifo", [path])],
  ["not a regular file", (path) => symlinkSync("/dev/zero", path)],
  ["a link to a file that does not exist", (path) => symlinkSync("gone", path)],
])("%s in the config's place loosens nothing", (reason, replace) => {
  const { space, current, answers } = live();
  space.write(space.globalConfig, denying("rm"));
  answers("ls");
  rmSync(space.globalConfig);
  replace(space.globalConfig);
  expect(answers("rm", "ls")).toBe("deny ask");
  expect(current({ trusted: true }).diagnostics).toMatchObject([
    { code: "unreadable", message: expect.stringContaining(reason) },
  ]);
});

test("all six scopes load, in order", () => {
  const space = workspace();
  const local = (path) => path.replace("config.json", "config.local.json");
  const files = [
    space.globalConfig,
    local(space.globalConfig),
    space.projectConfig,
    local(space.projectConfig),
    join(space.agentDir, "agents/a.md"),
    join(space.cwd, ".pi/agents/a.md"),
  ];
  for (const file of files) {
    space.write(
      file,
      file.endsWith(".md") ? "---\npermission:\n  bash: deny\n---\n" : { permission: { bash: "deny" } },
    );
    expect(loadPolicy({ ...space, trusted: true, agent: "a" }).evaluate("bash", "ls").rule.source).toBe(file);
  }
  expect(loadPolicy({ ...space, trusted: true, agent: "../agents/a" }).evaluate("bash", "ls").rule.source).toBe(
    files[3],
  );
});

test("real links and globs are followed", () => {
  const { space, answers } = live();
  space.write(space.globalConfig, { permission: { "*": "allow", path: { "*.env": "deny" } } });
  symlinkSync(space.write("sub/.env", "x"), join(space.cwd, "notes"));
  symlinkSync("new.env", join(space.cwd, "dangling"));
  expect(answers("cat not*", "tee dangling", "cat sub/*")).toBe("deny deny allow");
  rmSync(join(space.cwd, "notes"));
  expect(answers("cat notes")).toBe("allow");
});

test("a legacy file gets a warning that says what to do", () => {
  const space = workspace();
  space.write(join(space.agentDir, "pi-permissions.jsonc"), "{}");
  expect(loadPolicy(space).diagnostics).toMatchObject([
    { code: "legacy-config", message: expect.stringContaining(`to ${space.globalConfig}`) },
  ]);
});

test("the CLI follows Pi's nearest saved trust decision, can override it, and says which it used", () => {
  const space = workspace();
  space.write(space.globalConfig, denying("rm"));
  space.write(space.projectConfig, { permission: { bash: "allow" } });
  const check = (...flags) => cli(space, ["check", ...flags, "bash", "rm a"]);
  expect(check()).toMatchObject({ status: 1, stderr: expect.stringMatching(/untrusted.*no saved decision/) });
  expect(check("--trust")).toMatchObject({ status: 0, stderr: expect.stringMatching(/is trusted \(--trust\)/) });
  space.write(join(space.agentDir, "trust.json"), { [space.root]: false, [space.home]: true, [space.cwd]: null });
  expect(check()).toMatchObject({ status: 0, stderr: expect.stringContaining(`saved decision for ${space.home}`) });
  expect(check("--no-trust").status).toBe(1);
});

test.each([".pi", ".pi/agent", ".pi/agent/extensions", ".pi/agent/extensions/pi-permission-system"])(
  "when %s is a link whose target moves, the config is broken and keeps its denies",
  (folder) => {
    const { space, current, answers } = live();
    const [link, target, moved] = [join(space.home, folder), join(space.root, "dotfiles"), join(space.root, "moved")];
    space.write(space.globalConfig, denying("rm"));
    renameSync(link, target);
    symlinkSync(target, link);
    expect(answers("rm", "mv")).toBe("deny allow");
    renameSync(target, moved);
    expect(answers("rm", "mv")).toBe("deny ask");
    for (const { diagnostics } of [current({ trusted: true }), loadPolicy(space)])
      expect(diagnostics[0]).toMatchObject({
        severity: "error",
        message: expect.stringContaining(`${link} is a link`),
      });
    expect(cli(space, ["init"])).toMatchObject({ status: 2, stderr: expect.stringContaining(`${link} is a link`) });
    renameSync(moved, target);
    expect(answers("rm", "mv")).toBe("deny allow");
  },
);

test("a dangling link is noticed on the way to a file that was absent", () => {
  const { space, answers } = live();
  space.write(space.globalConfig, denying("rm"));
  const [link, target] = [join(space.cwd, ".pi"), join(space.root, "shared")];
  const steps = [
    [() => {}, "allow"],
    [() => symlinkSync(target, link), "ask"],
    [() => mkdirSync(target), "allow"],
    [() => rmSync(target, { recursive: true }), "ask"],
    [() => space.write(join(target, "extensions/other.ts"), ""), "allow"],
    [() => space.write(space.projectConfig, denying("mv")), "deny"],
  ];
  for (const [change, expected] of steps) {
    change();
    expect([answers("mv"), answers("mv")]).toEqual([expected, expected]);
  }
});
