import { execFile, execFileSync, execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../support/cli.js";
import { describeWith, programPath } from "../support/programs.js";
import { ROOT, workspace } from "../support/workspace.js";

const RUN = [join(ROOT, "dist", "cli.js"), "sandbox", "run", "--"];

function project() {
  const space = workspace();
  space.write(space.globalConfig, { permission: { path: { "*.env": "deny" } } });
  space.write(".env", "secret");
  const options = { cwd: space.cwd, env: { PATH: process.env.PATH, HOME: space.home }, detached: true };
  const run = (script, more = {}) => cli(space, ["sandbox", "run", "--", "bash", "-c", script], more);
  /** Resolves once the script has printed something. */
  async function start(script) {
    const child = spawn(process.execPath, [...RUN, "bash", "-c", script], options);
    await once(child.stdout, "readable");
    return { child, output: text(child.stdout), ended: once(child, "exit") };
  }
  return { space, options, run, start };
}

describeWith(["bwrap", "bash"], "placeholders in the profile", () => {
  test.each(["plain", "a*"])("hide and open what they name, in a project called %s", (name) => {
    const space = workspace();
    const uid = process.getuid();
    const path = { "{cwd}/keys/*": "deny", "{cwd}/{uid}.txt": "deny" };
    space.write(space.globalConfig, { permission: { path, external_directory: { "{cwd}-lib/*": "allow" } } });
    const files = ["keys/a", `${uid}.txt`, "open.txt", `../${name}-lib/a`, "../ab-lib/a"];
    const cwd = join(space.home, name);
    for (const file of files) space.write(join(cwd, file), `${file}\n`);
    const { stdout } = cli({ ...space, cwd }, ["sandbox", "run", "--", "cat", ...files]);
    expect(stdout).toBe(`open.txt\n../${name}-lib/a\n`);
  });
});

describeWith(["bwrap", "bash"], "sandbox status", () => {
  test("prints the profile, and leaves nothing behind", () => {
    const { space } = project();
    const { status, stdout } = cli(space, ["sandbox", "status"]);
    expect(stdout).toContain("~/app (the project)");
    expect(stdout).toContain("Masked, so that opening fails:\n  ~/app/.env\n");
    expect(stdout).toMatch(/Not enforced.*\n {2}path "\*\.env"\n {4}Why: /);
    expect(status).toBe(0);
    expect(JSON.parse(cli(space, ["sandbox", "status", "--json"]).stdout)).toMatchObject({
      version: 1,
      available: true,
      masks: [{ path: join(space.cwd, ".env") }],
    });
    expect(readdirSync(space.cwd)).toEqual([".env"]);
  });

  test("gives the cause and the cure where bubblewrap is missing or refused", () => {
    const { space } = project();
    const missing = cli(space, ["sandbox", "status"], { env: { PATH: space.root } });
    expect(missing).toMatchObject({ status: 1, stdout: expect.stringContaining("apt install bubblewrap") });
    const refusing = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1";
    chmodSync(space.write(join(space.root, "bwrap"), refusing), 0o755);
    const env = { PATH: `${space.root}:${process.env.PATH}` };
    const refused = cli(space, ["sandbox", "status", "--json"], { env });
    expect(JSON.parse(refused.stdout)).toMatchObject({
      available: false,
      problem: expect.stringMatching(/AppArmor.*flags=\(unconfined\)/),
    });
    expect(refused.status).toBe(1);
    expect(cli(space, ["sandbox", "run", "--", "touch", "ran"], { env }).status).toBe(2);
    expect(existsSync(join(space.cwd, "ran"))).toBe(false);
  });
});

describeWith(["bwrap", "bash", "git"], "sandbox run", () => {
  test("passes on input, arguments and the exit code", () => {
    const { space, run } = project();
    expect(run("cat; cat .env; exit 7", { input: "typed" })).toMatchObject({ status: 7, stdout: "typed" });
    const words = ["a 'b' $c\n", "--json", ""];
    expect(cli(space, ["sandbox", "run", "--", "printf", "%s|", ...words]).stdout).toBe(`${words.join("|")}|`);
    expect(cli(space, ["sandbox", "run", "--", "no-such-program"]).status).toBe(127);
  });

  test("passes on arguments and variables that are no UTF-8", () => {
    const { options } = project();
    const line = `V=$'\\xfe' "$@" bash -c 'printf %s "$V" "$1" "$2"' - $'a\\xff' $'a\\xfd'`;
    expect(execFileSync("bash", ["-c", line, "-", process.execPath, ...RUN], options).toString("latin1")).toBe(
      "\xfea\xffa\xfd",
    );
  });

  test.each([
    ["the config has errors", (space) => space.write(space.globalConfig, "{")],
    ["is a link", (space) => symlinkSync(space.root, join(space.cwd, ".pi"))],
  ])("runs nothing if %s", (reason, spoil) => {
    const { space, run } = project();
    spoil(space);
    expect(run("echo ran")).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(reason) });
    expect(cli(space, ["sandbox", "status"]).status).toBe(1);
  });

  test("another agent's settings cannot be made or changed, and git does not start on half a job", () => {
    const { space, options, run } = project();
    expect(run("mkdir -p .codex/notes").status).toBe(0);
    expect(run("mkdir .claude && echo {} > .claude/settings.local.json").stderr).toContain("set-aside");
    expect(readdirSync(join(space.cwd, ".claude"))).toEqual(["settings.local.json.set-aside"]);
    const settings = space.write(".claude/settings.json", "{}");
    expect(run("echo x > .claude/settings.json").status).toBe(1);
    execSync("git init -q && git add .claude/settings.json", options);
    space.write(settings, "[]");
    expect(run("git restore .")).toMatchObject({ status: 2, stderr: expect.stringContaining("only half its job") });
    expect(readFileSync(settings, "utf8")).toBe("[]");
  });

  test("in a subfolder, a running command hides neither the repository nor the policy above", async () => {
    const { space, options } = project();
    space.write(space.projectConfig, { permission: { bash: { "make *": "deny" } } });
    const cwd = dirname(space.write("part/tracked.env", "known"));
    execSync("git init -q && git add part", options);
    const script = "git rev-parse --show-toplevel; cat tracked.env; read line";
    const child = spawn(process.execPath, [...RUN, "bash", "-c", script], { ...options, cwd });
    await once(child.stdout, "readable");
    expect(existsSync(join(cwd, ".git"))).toBe(false);
    expect(cli(space, ["check", "--cwd", cwd, "bash", "make"]).stdout).toBe("deny\n");
    expect(cli(space, ["sandbox", "run", "--cwd", cwd, "--", "cat", "tracked.env"]).stdout).toBe("known");
    child.stdin.end();
    expect(await text(child.stdout)).toBe(`${space.cwd}\nknown`);
    expect(readdirSync(cwd)).toEqual(["tracked.env"]);
  });

  test("connects where the network rules allow, and says what it refused", async () => {
    const { space, options } = project();
    const server = createServer((_, response) => response.end("served"));
    onTestFinished(() => void server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const path = `http://127.0.0.1:${server.address().port}/`;
    const script = `http.get(process.env.http_proxy, { path: "${path}" }, (answer) => answer.pipe(process.stdout))`;
    const fetchIt = () => promisify(execFile)(process.execPath, [...RUN, process.execPath, "-e", script], options);
    expect((await fetchIt()).stderr).toMatch(/^pi-permit: .*127\.0\.0\.1/);
    space.write(space.globalConfig, { permission: { network: { [new URL(path).host]: "allow" } } });
    expect(await fetchIt()).toEqual({ stdout: "served", stderr: "" });
  });

  test.each(["SIGTERM", "SIGINT", "SIGHUP"] as const)("lets a trap on %s finish", async (signal) => {
    const trap = `trap 'sleep 0.3; echo tidied; exit 9' ${signal}`;
    const { child, output, ended } = await project().start(`${trap}; echo ready; while :; do sleep 0.1; done`);
    child.kill(signal);
    expect([await output, await ended]).toEqual(["ready\ntidied\n", [9, null]]);
  });

  test.each(["SIGINT", "SIGKILL"] as const)("dies of %s, and so does the command", async (signal) => {
    const { child, output, ended } = await project().start("echo ready; exec sleep 600");
    child.kill(signal);
    // The output ends only when no process is left to hold it.
    expect([await output, await ended]).toEqual(["ready\n", [null, signal]]);
  });

  test("stops at Ctrl+Z, and goes on afterwards", async () => {
    const { child, output, ended } = await project().start("echo ready; read line; echo $line");
    child.kill("SIGTSTP");
    await expect.poll(() => readFileSync(`/proc/${child.pid}/stat`, "utf8"), { timeout: 30_000 }).toContain(") T ");
    child.kill("SIGCONT");
    child.stdin.end("on\n");
    expect([await output, await ended]).toEqual(["ready\non\n", [0, null]]);
  });

  test("keeps kill 0 from the caller", async () => {
    const { options } = project();
    const caller = (...words) =>
      spawn("sh", ["-c", '"$@"; echo "alive $?"', "sh", ...words, "sh", "-c", "kill 0"], options);
    expect(await text(caller().stdout)).toBe("");
    expect(await text(caller(process.execPath, ...RUN).stdout)).toBe("alive 143\n");
  });
});

describeWith(["bwrap", "script"], "sandbox run in a terminal", () => {
  test("reads from it and writes to it", () => {
    const { options } = project();
    const env = { ...options.env, NODE: process.execPath, CLI: RUN[0] };
    const line = `"$NODE" "$CLI" sandbox run -- sh -c 'test -t 0 && test -t 1 && read word && echo "got $word"'`;
    const { stdout } = spawnSync(programPath("script"), ["-qec", line, "/dev/null"], {
      ...options,
      env,
      input: "it\n",
    });
    expect(String(stdout)).toContain("got it");
  });
});

describeWith(["bwrap", "bash"], "the network of sandbox run", () => {
  test("a host that would ask is refused, with one line on standard error", () => {
    const { stdout, stderr } = project().run("curl -s https://a.test https://a.test; echo $?");
    expect(stdout).not.toBe("0\n");
    expect(stderr).toMatch(
      /^pi-permit: The sandbox refused a connection to a\.test:443\..*\{"a\.test": "allow"\}\.\n$/,
    );
  });
});
