import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash } from "../../support/gated.js";
import { variants } from "../../support/runs.js";
import { describeSandbox, fates, processesWith, sandboxed, WHERE } from "../../support/sandboxed.js";

const eventually = (find: () => unknown) => expect.poll(find, { timeout: 30_000 });

/** Pi with a temporary directory of its own, so that what is left in it can be listed. */
function project() {
  const { space, run } = sandboxed();
  const temporary = join(space.root, "tmp");
  mkdirSync(temporary);
  space.write("../.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
  const git = (...words: string[]) =>
    execFileSync("git", words, { cwd: space.cwd, env: { PATH: process.env.PATH, HOME: space.home }, encoding: "utf8" });
  const litter = () => readdirSync(temporary).filter((name) => name.startsWith("pi-permit"));
  const start = (options) => run({ env: { TMPDIR: temporary }, ...options });
  async function work(commands: string[], options = {}) {
    const result = await start({ calls: commands.map((command) => bash(command)), ...options });
    expect(result.dialogs).toEqual([]);
    expect(result.calls.filter(({ isError }) => isError)).toEqual([]);
    expect(litter()).toEqual([]);
    await eventually(() => processesWith(space.root)).toEqual([]);
    return fates(result);
  }
  return { space, temporary, git, litter, start, work, files: (folder = space.cwd) => readdirSync(folder).sort() };
}

describeSandbox("the sandbox does not get in the way of", () => {
  test.each(
    variants(1, [
      ["without pip", "--without-pip", "-c 'import sysconfig; print(sysconfig.get_path(\"purelib\"))'"],
      ["with pip", "", "-m pip --version"],
    ]),
  )("a Python venv %s", async (_, flag, words) => {
    const { work, files } = project();
    const texts = await work([`python3 -m venv ${flag} .venv`, `. .venv/bin/activate && python ${words}`]);
    expect(texts[1]).toContain("/app/.venv/");
    expect(files()).toEqual([".venv"]);
  });

  test("make with gcc", async () => {
    const { space, work, files } = project();
    space.write("hello.c", '#include <stdio.h>\nint main(void) { puts("hello"); }\n');
    space.write("Makefile", "hello: hello.c\n\tgcc -o hello hello.c\n");
    expect((await work(["make", "./hello"]))[1]).toBe("hello");
    expect(files()).toEqual(["Makefile", "hello", "hello.c"]);
  });

  test.each(variants(1, ["checkout", "worktree"]))("a commit in a %s", async (kind) => {
    const { space, git, work, files } = project();
    git("init", "-qb", "checkout");
    git("commit", "-qm", "First", "--allow-empty");
    const cwd = kind === "checkout" ? space.cwd : join(space.home, "other");
    if (kind === "worktree") git("worktree", "add", "-qb", kind, cwd);
    space.write(join(cwd, "a.txt"), "a");
    space.write(join(cwd, ".env"), "A=1");
    const before = files(join(space.cwd, ".git"));
    await work(["git add -A", "git commit -m Second"], { cwd });
    expect(git("show", "--name-only", "--format=%s", kind)).toBe("Second\n\na.txt\n");
    expect(files(cwd)).toEqual([".env", ".git", "a.txt"]);
    expect(files(join(space.cwd, ".git"))).toEqual(before);
  });

  test("a server that one call starts and the next one fetches", async () => {
    const { space, work, files } = project();
    const server = space.write(
      "server.js",
      `const server = require("http").createServer((_, response) => response.end("served"));
        server.listen(0, "127.0.0.1", () => require("fs").writeFileSync(process.env.TMPDIR + "/port", String(server.address().port)));`,
    );
    space.write(
      "fetch.js",
      `const port = require("fs").readFileSync(process.env.TMPDIR + "/port", "utf8");
        fetch("http://127.0.0.1:" + port).then((response) => response.text()).then(console.log);`,
    );
    const starting = `node ${server} >"$TMPDIR/log" 2>&1 & until [ -s "$TMPDIR/port" ]; do sleep 0.1; done`;
    expect((await work([starting, "node --no-warnings fetch.js"]))[1]).toBe("served");
    expect(files()).toEqual(["fetch.js", "server.js"]);
  });
}, ["git", "make", "gcc", "python"]);

describeSandbox("what runs in the sandbox ends", () => {
  /** The script notes that it has started, and then waits for ever. */
  function withWaiter() {
    const made = project();
    const script = made.space.write(
      "wait.js",
      'require("fs").writeFileSync("started", ""); setInterval(() => {}, 1000)',
    );
    const hasStarted = () => eventually(made.files).toContain("started");
    return { ...made, script, hasStarted, hasEnded: () => eventually(() => processesWith(script)).toEqual([]) };
  }

  test("at a timeout", async () => {
    const { start, script, hasStarted, hasEnded } = withWaiter();
    const waiting = { tool: "bash", input: { command: `node ${script} & node ${script}`, timeout: 3 } };
    const result = await start({ calls: [waiting, bash(WHERE, { before: () => hasStarted().then(hasEnded) })] });
    expect(fates(result)).toEqual([expect.stringContaining("timed out"), "inside"]);
  });

  test("at an abort", async () => {
    const { space, start, script, hasStarted, hasEnded } = withWaiter();
    // Pi's end would kill the command too, so an extension holds Pi up until the test has looked.
    const holdUp = `import { existsSync } from "node:fs";
      export default (pi) => pi.on("tool_result", async () => { while (!existsSync("seen")) await new Promise((r) => setTimeout(r, 20)); })`;
    async function onStart(pi) {
      await hasStarted();
      pi.send({ type: "abort" });
      await hasEnded();
      space.write("seen", "");
    }
    const result = await start({
      onStart,
      extensions: [space.write("../hold.mjs", holdUp)],
      calls: [bash(`node ${script}`)],
    });
    expect(result.calls[0].text).toContain("aborted");
    expect(result.timedOut).toBe(false);
  });

  test.each(variants(1, ["SIGTERM", "SIGKILL"]))("when Pi gets %s, and nothing is left", async (signal) => {
    const { space, start, script, hasStarted, litter, files } = withWaiter();
    const onStart = (pi) => hasStarted().then(() => process.kill(pi.pid, signal));
    await start({ onStart, calls: [bash(`setsid node ${script} & node ${script}`)] });
    await eventually(() => processesWith(space.root)).toEqual([]);
    expect(litter()).toEqual([]);
    expect(files()).toEqual(["started", "wait.js"]);
  });

  test.each(variants(1, ["inside", "blocked"]))("when the holder is killed, and the next call is %s", async (fate) => {
    const { space, temporary, start, litter, files } = project();
    async function before() {
      const holders = () => processesWith(`pi-permit-sandbox\0${space.root}`);
      const outer = holders().find((pid) => processesWith("--as-pid-1").includes(pid));
      expect(outer).toBeDefined();
      for (const pid of holders()) process.kill(pid, "SIGKILL");
      // Until Pi has reaped it, Pi cannot know, and a call would fail to start.
      await eventually(() => existsSync(`/proc/${outer}`)).toBe(false);
      // No new sandbox can be made without its temporary directory.
      if (fate === "blocked") rmSync(temporary, { recursive: true });
    }
    const result = await start({ calls: [bash(WHERE), bash(WHERE, { before })] });
    expect(fates(result)).toEqual(["inside", fate]);
    if (fate === "inside") expect([...litter(), ...files()]).toEqual([]);
  });
});
