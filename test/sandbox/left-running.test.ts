// What a command leaves behind, and what becomes of the guards while something that it started goes on running.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  watch,
} from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { makeFolderFor } from "../../src/node/write-file.js";
import { describeWith } from "../support/programs.js";
import { workspace } from "../support/workspace.js";
import { opened } from "./opened.js";

const PATIENT = { timeout: 20_000 };

async function project({ hasRepository = true, settings = {} } = {}) {
  const space = workspace("/var/tmp");
  space.write("../.gitconfig", "[user]\nname = U\nemail = u@example.com\n");
  const env = { PATH: process.env.PATH, HOME: space.home };
  const outside = (script: string) => execFileSync("bash", ["-ec", script], { cwd: space.cwd, env }).toString();
  if (hasRepository)
    outside(`git init -qb main; git commit -qm one --allow-empty
      git remote add origin /nowhere; git update-ref refs/remotes/origin/main HEAD`);
  space.write(".env", "secret");
  const { machine, sandbox, prepare, stops, refused } = await opened(space, settings);
  const text = JSON.stringify({ permission: { "*": "allow", path: { "*.env": "deny" } } });
  const policy = compilePolicy([{ scope: "global", text }], machine, { scratch: sandbox.scratch });
  const run = (script: string, more = {}) =>
    prepare(() => ({ ...sandbox.profile(policy), ...more }), { script })().catch((error) => `failed ${error.code}`);
  const read = (name: string) => (existsSync(join(space.cwd, name)) ? readFileSync(join(space.cwd, name), "utf8") : "");

  /** Leaves a process running, and gives a function that has it run the script and waits for what that prints. */
  async function leave(script: string) {
    await run(`(until [ -e go ]; do sleep 0.02; done; { ${script}; echo end; } >out 2>/dev/null) >/dev/null 2>&1 &`);
    return async () => {
      sandbox.checkGuards();
      space.write("go", "");
      await expect.poll(() => read("out"), PATIENT).toMatch(/end\n$/);
      return read("out").slice(0, -4);
    };
  }
  return { ...space, sandbox, run, leave, read, outside, stops, refused };
}

async function listen(path: string) {
  const server = createServer((socket) => socket.destroy());
  onTestFinished(() => void server.close());
  await once(server.listen(path), "listening");
}

const connect = (path: string) => `node -e 'net.connect("${path}", () => process.exit())' 2>/dev/null && echo reached`;

describeWith(["bwrap", "git"], "the sandbox", () => {
  test("shows nothing of its own in the project, and leaves alone a user's empty sticky folder", async () => {
    const { cwd, run, sandbox, outside } = await project();
    const events = [];
    const watcher = watch(cwd, (_, name) => events.push(name));
    onTestFinished(() => watcher.close());
    expect(await run("ls -A")).toBe(".env\n.git\n");
    expect(events).toEqual([]);
    expect(await run("touch a; git stash -uq && touch b && git clean -fdq && git stash pop >/dev/null && ls")).toBe(
      "a\n",
    );
    mkdirSync(join(cwd, ".pi"), 0o1777);
    await run("true");
    await sandbox.close();
    expect(outside("ls -A; ls .git | grep -c commondir || true")).toBe(".env\n.git\n.pi\na\n0\n");
  });

  test("sets aside a .pi that a command makes, at once or later, and keeps one that we make", async () => {
    const { cwd, run, leave, read, stops, projectConfig } = await project();
    expect(await run("mkdir .pi; sleep 60")).toMatch(/^failed/);
    await run("(sleep 0.1; mkdir .pi; sleep 60) >/dev/null 2>&1 &");
    await expect.poll(() => stops, PATIENT).toHaveLength(2);
    expect(readdirSync(cwd).sort()).toEqual([".env", ".git", ".pi.set-aside", ".pi.set-aside-2"]);

    const tried = await leave("echo x >.pi/planted");
    makeFolderFor(projectConfig);
    await tried();
    expect([existsSync(join(cwd, ".pi")), read(".pi/planted"), stops.length]).toEqual([true, "", 2]);
  });

  test("lets a checkout outside bring .pi: whole from another terminal, and for good from a call", async () => {
    const { cwd, run, leave, outside, read, sandbox, stops } = await project();
    outside(
      `git checkout -qb mate; mkdir -p .pi/{a,b}; touch .pi/{a,b}/{1..300}; git add .pi; git commit -qm pi; git checkout -q main`,
    );
    const tried = await leave("echo x >.pi/planted");
    const resume = sandbox.pause();
    outside("git checkout -q mate");
    resume();
    await tried();
    expect([stops, read(".pi/planted"), existsSync(join(cwd, ".pi/b/300"))]).toEqual([[], "", true]);

    outside("git checkout -q main");
    await run("sleep 60 >/dev/null 2>&1 &");
    await promisify(execFile)("git", ["checkout", "-q", "mate"], { cwd });
    await expect.poll(() => stops, PATIENT).toHaveLength(1);
    expect(outside("mv .pi.set-aside .pi; git status -suno; ls .pi/b | wc -l")).toBe("300\n");
  });

  test("leaves a bare repository bare, and still keeps git from being pointed elsewhere", async () => {
    const space = workspace("/var/tmp");
    const outside = (script: string) => execFileSync("bash", ["-ec", script], { cwd: space.home }).toString();
    outside(
      `git init -q --bare bare; git -C bare worktree add -q ../app $(git -C bare -c user.name=a -c user.email=a@b.c commit-tree -m a $(git -C bare mktree </dev/null))`,
    );
    const { machine, sandbox, prepare, stops } = await opened(space);
    const run = (script: string) =>
      prepare(() => sandbox.profile(compilePolicy([], machine)), { script })().catch(() => {});
    await run("true");
    expect(outside("ls bare")).not.toContain("commondir");
    await run("echo /x >../bare/commondir");
    expect([outside("ls bare | grep commondir"), stops.length]).toEqual(["commondir.set-aside\n", 1]);
  });

  test("lets a command start a repository, unless that would make git run something", async () => {
    const { cwd, run, stops } = await project({ hasRepository: false });
    await run("git init -q && git config core.fsmonitor ./x");
    expect(readdirSync(cwd).sort()).toEqual([".env", ".git.set-aside"]);
    await run("git init -q && git commit -qm one --allow-empty");
    expect(await run("git log --format=%s; echo >.git/hooks/x || echo refused")).toMatch(/^one\n.*refused\n$/s);
    expect(stops).toHaveLength(1);
  });

  test("guards again what is replaced under a process that still runs", async () => {
    const { cwd, write, leave, outside, stops } = await project();
    const tried = await leave("cat .env; echo >>.git/config && echo wrote; git config a.b");
    outside("git config a.b one; git config a.b two");
    renameSync(write("saving", "secret"), join(cwd, ".env"));
    expect(await tried()).toBe("two\n");
    expect(stops).toEqual([]);
  });

  test("takes back a write to git's settings that came before the guard did", async () => {
    const { run, read, outside, stops } = await project();
    await run("(until echo '[core] fsmonitor = x' >>.git/config; do sleep 0.01; done; sleep 60) >/dev/null 2>&1 &");
    // This process stands still meanwhile, so the command wins.
    outside("git config user.name Other; until grep -q fsmonitor .git/config; do sleep 0.01; done");
    await expect.poll(() => stops, PATIENT).toHaveLength(1);
    expect([read(".git/config"), read(".git/config.set-aside")].map((text) => /fsmonitor/.test(text))).toEqual([
      false,
      true,
    ]);
  });

  test("goes back to the user's latest settings, not to those that a process began with", async () => {
    const { cwd, run, read, outside, stops } = await project();
    await run(
      "(until [ -e go ] && echo '[core] pager = x' >>.git/config; do sleep 0.01; done; sleep 60) &>/dev/null &",
    );
    outside("chmod 600 .git/config; git config alias.st status");
    // The guards take them up on their first round that comes a second after they were replaced.
    await setTimeout(3000);
    outside("git config user.name Other; touch go; until grep -q pager .git/config; do sleep 0.01; done");
    await expect.poll(() => stops, PATIENT).toHaveLength(1);
    expect(read(".git/config").match(/st = status|pager/g)).toEqual(["st = status"]);
    expect(statSync(join(cwd, ".git/config")).mode & 0o777).toBe(0o600);
  });

  test("masks a file that is replaced by a link, and does so once", async () => {
    const { sandbox, leave, outside, stops } = await project();
    const tried = await leave("cat .env; grep -c staging /proc/self/mountinfo");
    outside("echo secret >staging; ln -sf staging .env");
    sandbox.checkGuards();
    sandbox.checkGuards();
    expect([await tried(), stops]).toEqual(["1\n", []]);
  });

  test("carries over a branch's tracking, and no other setting", async () => {
    const { run, outside, refused } = await project();
    const script = "git checkout -qb fix origin/main && git branch -m mend && git branch gone origin/main >/dev/null";
    expect(await run(script, { editsBranches: true })).toBe("");
    await run("git branch -qD gone; git config core.pager x; git config branch.main.remote ext::x", {
      editsBranches: true,
    });
    await run("git config core.hooksPath x; true");
    expect(outside("git config --local -l | grep -E '^branch|=x'")).toBe(
      "branch.mend.remote=origin\nbranch.mend.merge=refs/heads/main\n",
    );
    expect(refused).toEqual([["core.pager", "branch.main.remote"], []]);
  });

  test("lets a command use its own unix sockets, and masks the host's, also one that comes later", async () => {
    const { root, cwd, run, leave, outside } = await project();
    await listen(join(root, "ear ly1"));
    const own = `node -e 'net.createServer().listen("own", () => net.connect("own", () => process.exit(7)))'; echo $?`;
    expect(await run(`${own}; ${connect(join(root, "ear ly1"))}; ls /run`)).toBe("7\n");
    const late = join(cwd, "late");
    const tried = await leave(`until [ -c late ]; do sleep 0.05; done; ${connect(late)}`);
    await listen(late);
    expect(await tried()).toBe("");
    expect(outside("test -S late && echo socket")).toBe("socket\n");
  });

  test("is not stopped by a new socket on the read-only system, nor by one in another user's folder", async () => {
    const { root, leave, stops } = await project();
    const [open, shut] = ["open", "shut"].map((name) => join(root, name, "socket"));
    const tried = await leave(`until [ -c ${open} ]; do sleep 0.05; done; ${connect(open)}; ${connect(shut)}`);
    for (const path of [open, shut]) mkdirSync(dirname(path), 0o700);
    await listen(shut);
    if (process.getuid() === 0) chownSync(dirname(shut), 65534, 65534);
    await listen(open);
    expect([await tried(), stops]).toEqual(["", []]);
  });

  test("shows the devices that are named", async () => {
    const device = readdirSync("/dev").find((name) => /^(tty\d|ttyS\d|kmsg|fuse)$/.test(name));
    const look = `test -c /dev/${device}; echo $?`;
    expect(await (await project()).run(look)).toBe("1\n");
    const { run } = await project({ settings: { devices: [`/dev/${device.slice(0, -1)}*`, "/dev/absent/x"] } });
    expect(await run(look)).toBe("0\n");
  });

  test("makes a removed TMPDIR again, runs a very long command, and masks with no /dev/null", async () => {
    const { run, sandbox } = await project();
    rmSync(sandbox.scratch, { recursive: true });
    expect(await run('mktemp >/dev/null && echo "$TMPDIR"')).toBe(`${sandbox.scratch}\n`);
    expect(await run(`wc -c <<'END'\n${"it's ".repeat(100_000)}\nEND`)).toBe("500001\n");
    expect(await run("stat -c %i .env")).not.toBe(`${statSync("/dev/null").ino}\n`);
  });
});
