// A limit on the size of files makes a write stop part-way and then fail, as a full disk does.

import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { appendReview, reviewLogPath } from "../../src/node/review-log.js";
import { replaceFile } from "../../src/node/write-file.js";
import { cli } from "../support/cli.js";
import { variants } from "../support/runs.js";
import { ROOT, workspace } from "../support/workspace.js";

/** Runs a line of bash, in which `permit` is the built CLI. */
function shell(space, line) {
  const script = `permit() { "$NODE" "$CLI" "$@"; }; ${line}`;
  const env = { PATH: process.env.PATH, HOME: space.home, NODE: process.execPath, CLI: join(ROOT, "dist/cli.js") };
  return spawnSync("bash", ["-c", script], { cwd: space.cwd, env, encoding: "utf8", timeout: 60_000 });
}

/** Runs code with the exports of a module as `it`, where no file may grow past 1,024 bytes. */
function withLittleRoom(space, module, code) {
  buildSync({
    stdin: { contents: `import * as it from "./src/${module}.ts"; ${code}`, resolveDir: ROOT },
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    outfile: join(space.root, "script.cjs"),
  });
  expect(shell(space, `ulimit -f 1; "$NODE" ../../script.cjs`).stderr).toContain("EFBIG");
}

const LONG = JSON.stringify("a b ".repeat(500));

test("init leaves no file, and works once there is room", () => {
  const space = workspace();
  expect(shell(space, "ulimit -f 0; permit init")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/config.json was not written: EFBIG/),
  });
  expect(existsSync(space.globalConfig)).toBe(false);
  expect(cli(space, ["init"]).status).toBe(0);
});

test("the log takes back half a line, and starts below one that was left", () => {
  const space = workspace();
  const log = reviewLogPath(space.cwd);
  appendReview(space.cwd, "first", {}, 5000);
  const before = readFileSync(log, "utf8");
  withLittleRoom(space, "node/review-log", `it.appendReview(".", "lost", { command: ${LONG} }, 5000)`);
  expect(readFileSync(log, "utf8")).toBe(before);
  appendFileSync(log, '{"half');
  appendReview(space.cwd, "next", {}, 5000);
  expect(JSON.parse(readFileSync(log, "utf8").split("\n")[2]).event).toBe("next");
});

test("saved approvals stay, with no draft or lock beside them", () => {
  const space = workspace();
  const text = '{"version": 1, "everywhere": [{"surface": "bash", "pattern": "make"}]}';
  const file = space.write(join(space.globalConfig, "../approvals.json"), text);
  const machine = JSON.stringify({ platform: "linux", home: space.home, cwd: space.cwd, agentDir: space.agentDir });
  const change = `() => [{ surface: "bash", pattern: ${LONG} }]`;
  withLittleRoom(space, "node/save-approvals", `it.updateApprovals(${machine}, "everywhere", ${change})`);
  expect([readFileSync(file, "utf8"), readdirSync(dirname(file))]).toEqual([text, ["approvals.json"]]);
});

test("a message to another session leaves nothing behind", () => {
  const space = workspace();
  withLittleRoom(space, "pi/subagents/mailbox", `it.writeMessage("requests/1.json", { command: ${LONG} })`);
  expect(readdirSync(join(space.cwd, "requests"))).toEqual([]);
});

test("an earlier playground page stays", () => {
  const space = workspace();
  cli(space, ["playground", "--out", "page.html"]);
  const { size } = statSync(join(space.cwd, "page.html"));
  expect(shell(space, "ulimit -f 1; permit playground --out page.html").status).toBe(2);
  expect([readdirSync(space.cwd), statSync(join(space.cwd, "page.html")).size]).toEqual([["page.html"], size]);
});

test("a file that is replaced keeps its link and its mode, and a dangling link is left alone", () => {
  const space = workspace();
  const [target, link, dangling] = [space.write("dotfiles/a", "old"), join(space.cwd, "a"), join(space.cwd, "b")];
  chmodSync(target, 0o664);
  symlinkSync(target, link);
  symlinkSync("gone", dangling);
  replaceFile(link, "new");
  expect(() => replaceFile(dangling, "new")).toThrow(/ENOENT/);
  expect([readFileSync(target, "utf8"), statSync(target).mode & 0o777]).toEqual(["new", 0o664]);
  expect([link, dangling].map((path) => lstatSync(path).isSymbolicLink())).toEqual([true, true]);
});

const CONFIG = { permission: { "*": "allow", bash: { "rm *": "deny" } }, tests: [] };

test
  .skipIf(!process.env.CI && !existsSync("/dev/full"))
  .each(
    variants(2, [
      "check bash ls",
      "check bash 'rm x'",
      "explain bash ls",
      "lint",
      "init --project",
      "diff a.json b.json",
      "import claude claude.json",
      "playground --out page.html",
      "--help",
      "--version",
    ]),
  )("%s exits 2 when its output cannot be written", (command) => {
  const space = workspace();
  for (const path of [space.globalConfig, "a.json"]) space.write(path, CONFIG);
  space.write("b.json", { permission: { "*": "ask" } });
  space.write("claude.json", { permissions: { allow: ["Bash(ls)"] } });
  expect(shell(space, `permit ${command} > /dev/full`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("the output could not be written: ENOSPC"),
  });
});

test.each([
  ["output that is cut short", "ulimit -f 1; printf '%1022s' > out; permit check bash ls >> out", ""],
  ["a warning that is lost", "ulimit -f 0; permit check --config warns.json bash ls 2> err", "allow\n"],
  [
    "a pipe that closes before a denied call",
    `{ yes '{"tool":"bash","value":"ls"}' | head -50000; echo '{"tool":"bash","value":"rm x"}'; } | permit check - | head -1; exit \${PIPESTATUS[1]}`,
    "allow\n",
  ],
  ["input that is a directory", "permit check - < .", ""],
  ["input that cannot be read", "permit check - 0> in", ""],
])("%s exits 2", (_, line, stdout) => {
  const space = workspace();
  space.write(space.globalConfig, CONFIG);
  space.write("warns.json", { ...CONFIG, noSuchSetting: true });
  expect(shell(space, line)).toMatchObject({ status: 2, stdout });
});
