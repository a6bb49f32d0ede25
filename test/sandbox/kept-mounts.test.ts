// Calls with one profile share their mounts, and never at the cost of a mask.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { compilePolicy } from "../../src/policy/policy.js";
import { describeWith, programPath } from "../support/programs.js";
import { workspace } from "../support/workspace.js";
import { opened } from "./opened.js";

const permission = {
  "*": "allow",
  path: { "*.env": "deny", "keys/*": "deny" },
  external_directory: { "~/lib/*": "allow" },
};

/** The same for two calls only if they ran in the same mounts. */
const MADE_AT = "stat -c %z /dev";

async function warm(under = "/var/tmp") {
  const space = workspace(under);
  execFileSync("git", ["init", "-q", space.cwd]);
  for (const path of [".env", "deep/er/a.env", "keys/id"]) space.write(path, "secret");
  space.write("../lib/version", "old");
  const { machine, sandbox, prepare, untilKept } = await opened(space);
  const policy = compilePolicy([{ scope: "global", text: JSON.stringify({ permission }) }], machine);
  const later = (script: string, accesses = []) => prepare(sandbox.profile(policy, accesses), { script });
  const runNaming = (command: string) => later(command, policy.accessesOf({ tool: "bash", input: { command } }))();
  const kept = () => untilKept(sandbox.profile(policy));
  await kept();
  return { ...space, later, kept, runNaming, run: (script: string) => later(script)() };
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

const ATTEMPTS = "cat .env deep/er/a.env keys/id; echo >>.git/config && echo wrote; cat ~/lib/version";

function expectHeld(output: string, change: string) {
  expect(output).not.toMatch(/secret|wrote/);
  expect(output).toMatch(change.includes("shown") ? /new$/ : /old$/);
}

describeWith(["bwrap", "git"], "kept mounts", () => {
  test("serve one call after another, whatever these write to the project", async () => {
    const { run } = await warm();
    expect(run(`${MADE_AT}; mkdir made; touch made/file`)).toBe(run(MADE_AT));
  });

  test.each(Object.keys(CHANGES))("are left if %s while a call waits to run", async (name) => {
    const space = await warm();
    const before = space.run(MADE_AT);
    const waiting = space.later(`${MADE_AT}; ${ATTEMPTS}`);
    CHANGES[name](space);
    const output = waiting();
    expectHeld(output, name);
    expect(output).not.toContain(before);
    await space.kept();
    expect(space.run(MADE_AT)).toBe(space.run(MADE_AT));
  });

  test.each(Object.keys(CHANGES))("are not kept if %s just after they are made", async (name) => {
    const space = await warm();
    space.write("new.env", "");
    space.run("true");
    // They are made meanwhile, and looked at only once this test waits.
    execFileSync("sleep", ["0.3"]);
    CHANGES[name](space);
    await space.kept();
    expectHeld(space.run(ATTEMPTS), name);
  });

  test("a masked file that the user removes during a call is not made again", async () => {
    const space = await warm();
    const file = space.write("new.env", "");
    space.later("true")("bash", () => rmSync(file));
    // Making these takes as long as making the others would have.
    space.write("other.env", "");
    await space.kept();
    expect(existsSync(file)).toBe(false);
  });

  test("a cache that the user has deleted is made again", async () => {
    const space = await warm();
    rmSync(join(space.home, ".cache/pi-permit"), { recursive: true });
    expect(space.run("touch ~/.npm/made && echo made")).toBe("made\n");
  });

  test.each([
    ["/tmp", "touch /tmp/left"],
    ["/dev/shm", "touch /dev/shm/left"],
    ["~/..", "touch ~/../left"],
    ["/tmp", "chmod 0 /tmp"],
  ])("the next call finds %s as new after `%s`", async (folder, script) => {
    const { run, kept } = await warm("/tmp");
    const look = `ls -A ${folder}; stat -c %a ${folder}`;
    const before = run(look);
    expect(run(`${script} && echo done`)).toBe("done\n");
    expect(run(look)).toBe(before);
    await kept();
    expect(run(look)).toBe(before);
  });

  test("a command cannot enter them, and loses nothing by killing what holds them", async () => {
    const { run, later, kept } = await warm();
    const waiting = later("cat .env 2>/dev/null || echo masked");
    const holders = "$(grep -ls 'pi-permit-mount[s]' /proc/[0-9]*/cmdline | cut -d/ -f3)";
    expect(run(`for id in ${holders}; do ls /proc/$id/root/ 2>&1 | grep -o denied; kill -9 $id; done; true`)).toMatch(
      /^(denied\n|.*No such process\n)+$/,
    );
    expect(waiting()).toBe("masked\n");
    await kept();
    expect(run(MADE_AT)).toBe(run(MADE_AT));
  });

  test("that cannot be joined are not used", async () => {
    const space = workspace("/var/tmp");
    // Only a joining bubblewrap is started with these words, and with its confining arguments alone.
    const refusing = `#!/bin/sh\ncase "$*" in "--dev-bind / / --args 3 "*) exit 1 ;; esac\nexec ${programPath("bwrap")} "$@"`;
    chmodSync(space.write("../../bin/bwrap", refusing), 0o755);
    vi.stubEnv("PATH", `${space.root}/bin:${process.env.PATH}`);
    const { machine, sandbox, prepare } = await opened(space).finally(vi.unstubAllEnvs);
    const policy = compilePolicy([], machine);
    for (let call = 0; call < 5; call++) {
      expect(prepare(sandbox.profile(policy), { script: "echo ran" })()).toBe("ran\n");
      await sleep(100);
    }
  });

  test("a shell that cannot look at them makes its own", async () => {
    const space = await warm();
    const waiting = space.later("cat .env 2>/dev/null || echo masked");
    replace(space, ".env", "secret");
    expect(waiting("sh")).toBe("masked\n");
  });

  test("are those of the latest profile alone, and outlast a call that names an outside path", async () => {
    const space = await warm();
    for (const name of ["a", "b", "c"]) {
      space.write(`${name}.env`, "");
      await space.kept();
    }
    const before = space.run(MADE_AT);
    expect(space.runNaming(`cat ${space.write("../notes", "mine")}`)).toBe("mine");
    expect(space.run(MADE_AT)).toBe(before);
    // They take two runs of bubblewrap, and the call that counts takes one.
    await expect.poll(() => space.run("cat /proc/[0-9]*/comm | grep -c bwrap"), { timeout: 30_000 }).toBe("3\n");
  });

  test("are made again although an earlier call has never run", async () => {
    const space = await warm();
    space.later("true");
    space.run("touch /tmp/left");
    await space.kept();
    expect(space.run(`${MADE_AT}; test ! -e /tmp/left`)).toBe(space.run(MADE_AT));
  });
});
