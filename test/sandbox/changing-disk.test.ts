// The guards hold although the disk changes between two calls, or while a call waits to run.
import { execFileSync } from "node:child_process";
import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { describeWith } from "../support/programs.js";
import { workspace } from "../support/workspace.js";
import { opened } from "./opened.js";

const permission = {
  "*": "allow",
  path: { "*.env": "deny", "keys/*": "deny" },
  external_directory: { "~/lib/*": "allow" },
};

async function project(under = "/var/tmp") {
  const space = workspace(under);
  execFileSync("git", ["init", "-q", space.cwd]);
  for (const path of [".env", "deep/er/a.env", "keys/id"]) space.write(path, "secret");
  space.write("../lib/version", "old");
  const { machine, sandbox, prepare } = await opened(space);
  const policy = compilePolicy([{ scope: "global", text: JSON.stringify({ permission }) }], machine);
  const later = (script: string) => prepare(() => sandbox.profile(policy), { script });
  const run = (script: string) => later(script)();
  await run("true");
  return { ...space, later, run };
}

/** As an editor saves a file. */
function replace(space, path: string, content: string) {
  renameSync(space.write(`${path}.new`, content), join(space.cwd, path));
}

function moveAside(space, path: string, inside: string, content: string) {
  renameSync(join(space.cwd, path), join(space.root, "aside"));
  space.write(join(path, inside), content);
}

const CHANGES = {
  "a masked file is saved again": (space) => replace(space, ".env", "secret"),
  "a masked file is renamed": (space) => renameSync(join(space.cwd, ".env"), join(space.cwd, "b.env")),
  "a masked file is removed and made again": (space) => {
    rmSync(join(space.cwd, ".env"));
    space.write(".env", "secret");
  },
  "another file takes a masked one's name": (space) => moveAside(space, ".env", "", "secret"),
  "another folder takes a masked one's name": (space) => moveAside(space, "keys", "id", "secret"),
  "a masked file's parent is replaced": (space) => moveAside(space, "deep", "er/a.env", "secret"),
  "git rewrites its config": (space) => execFileSync("git", ["config", "a.b", "c"], { cwd: space.cwd }),
  "a folder that is shown is replaced": (space) => moveAside(space, "../lib", "version", "new"),
};

const ATTEMPTS = "cat .env b.env deep/er/a.env keys/id; echo >>.git/config && echo wrote; cat ~/lib/version";

function expectHeld(output: string, change: string) {
  expect(output).not.toMatch(/secret|wrote/);
  expect(output).toMatch(change.includes("shown") ? /new$/ : /old$/);
}

describeWith(["bwrap", "git"], "a confined call", () => {
  test.each(Object.keys(CHANGES))("is held if %s while it waits to run, and so is the next", async (name) => {
    const space = await project();
    const waiting = space.later(ATTEMPTS);
    CHANGES[name](space);
    expectHeld(await waiting(), name);
    expectHeld(await space.run(ATTEMPTS), name);
  });

  test("a masked file that the user removes during a call is not made again", async () => {
    const space = await project();
    const file = space.write("new.env", "");
    await space.later("true")("bash", () => rmSync(file));
    await space.run("true");
    expect(existsSync(file)).toBe(false);
  });

  test("sees a change to git's exclusions, with the masked files added", async () => {
    const space = await project();
    space.write(".git/info/exclude", "mine");
    expect(await space.run("cat .git/info/exclude")).toMatch(/^mine\n.*^\/\.env$/ms);
  });

  test("a cache that the user has deleted is made again", async () => {
    const space = await project();
    rmSync(join(space.home, ".cache/pi-permit"), { recursive: true });
    expect(await space.run("touch ~/.npm/made && echo made")).toBe("made\n");
  });

  test.each([
    ["/tmp", "touch /tmp/left"],
    ["/dev/shm", "touch /dev/shm/left"],
    ["~/..", "touch ~/../left"],
    ["/tmp", "chmod 0 /tmp"],
  ])("the next call finds %s as new after `%s`", async (folder, script) => {
    const { run } = await project("/tmp");
    const look = `ls -A ${folder}; stat -c %a ${folder}`;
    const before = await run(look);
    expect(await run(`${script} && echo done`)).toBe("done\n");
    expect(await run(look)).toBe(before);
  });

  test("is held when sh starts it", async () => {
    const space = await project();
    const waiting = space.later("cat .env 2>/dev/null || echo masked");
    replace(space, ".env", "secret");
    expect(await waiting("sh")).toBe("masked\n");
  });
});
