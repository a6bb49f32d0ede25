// The back end for macOS, as far as it runs on Linux.
import { exec, execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { profilesOn } from "../../src/sandbox/profiles.js";
import { runtimeConfigFor } from "../../src/sandbox/runtime/config.js";
import { prepareLaunch } from "../../src/sandbox/runtime/launch.js";
import { findKeeper, startLibrary } from "../../src/sandbox/runtime/library.js";
import { listenForStarts } from "../../src/sandbox/runtime/starts.js";
import { openSandbox } from "../../src/sandbox/sandbox.js";
import { echoServer } from "../support/mock-server.js";
import { describeWith } from "../support/programs.js";
import { workspace } from "../support/workspace.js";

const CONFIG = { permission: { "*": "allow", path: { "*.env": "deny" } }, sandbox: { backend: "runtime" } };

async function open(options = {}, prepare = (_git) => {}) {
  const { cwd, home, agentDir } = workspace();
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.test", ...words], { cwd, encoding: "utf8" });
  prepare(git);
  const machine = { ...thisMachine({ cwd, agentDir }), home };
  const sources = [{ scope: "global", text: JSON.stringify(CONFIG) }];
  const settings = compilePolicy(sources, machine).composition.settings.sandbox;
  const sandbox = await openSandbox(machine, settings, options);
  onTestFinished(sandbox.close);
  const policy = compilePolicy(sources, machine, { scratch: sandbox.scratch });
  const profileOf = (command) => sandbox.profile(policy, policy.read({ tool: "bash", input: { command } }).accesses);
  const launch = (script) => sandbox.launch({ script }, () => ({ profile: profileOf(script), settings }));
  async function start({ command, finish }) {
    const { stdout, stderr } = await promisify(exec)(command, { env: { ...process.env, HOME: home } }).catch(
      (failure) => failure,
    );
    await finish();
    return stdout + stderr;
  }
  return { cwd, git, sandbox, profileOf, launch, start, run: (script) => start(launch(script)) };
}

test("neither Pi's bundle nor the CLI holds the library", () => {
  const holdsIt = (name) => readFileSync(`dist/${name}`, "utf8").includes("SANDBOX_RUNTIME=1");
  const scripts = readdirSync("dist", { recursive: true }).filter((name) => /\.[cm]?js$/.test(name));
  expect(scripts.filter(holdsIt)).toEqual(["vendor/sandbox-runtime.mjs"]);
});

test("told that it is on a Mac, the library gives a line for sandbox-exec, with our rules and variables", async () => {
  const { cwd, home, agentDir } = workspace();
  const [folder, scratch] = ["own-", "scratch-"].map((name) => mkdtempSync(`${home}/${name}`));
  const machine = { ...thisMachine({ cwd, agentDir }), home, platform: "darwin" };
  writeFileSync(`${cwd}/.env`, "made up");
  const policy = compilePolicy([{ scope: "global", text: JSON.stringify(CONFIG) }], machine, { scratch });
  const settings = policy.composition.settings.sandbox;
  const asMac = `--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'darwin'})`;
  const library = startLibrary(findKeeper(), folder, scratch, {
    PATH: "/usr/bin:/bin",
    HOME: home,
    NODE_OPTIONS: asMac,
  });
  const starts = await listenForStarts();
  onTestFinished(() => Promise.all([starts.close(), library.close()]));
  const configFor = (profile) =>
    runtimeConfigFor(profile, { platform: "darwin", proxyPort: 4567, settings, scratch }).config;
  const profile = profilesOn(machine)(policy);
  await library.ask({ kind: "start", config: { ...configFor(profile), javaAgentJarPath: "/bin/bash" } });
  let line = "";
  // The line is only looked at. In its place the shell gets one that does nothing.
  const ask = async (order) => {
    const text = await library.ask(order);
    line ||= text;
    return "true";
  };
  const launcher = { site: { machine, cwd, folder }, bash: "/bin/bash", path: "/usr/bin:/bin", starts, configFor };
  const launch = prepareLaunch({ ...launcher, library: { ask }, env: { TMPDIR: scratch } }, { script: "make" }, () => ({
    profile,
    settings,
  }));
  await promisify(exec)(launch.command);
  await launch.finish();
  for (const part of ["/usr/bin/sandbox-exec -p", `(subpath "${cwd}/.env")`, "localhost:4567", `TMPDIR=${scratch}`])
    expect(line).toContain(part);
  expect(line).not.toContain(`${cwd}/.vscode`);
});

describeWith(["bwrap", "bash", "socat", "rg"], "the back end runtime", () => {
  test("two in one process each keep their own project, TMPDIR and proxy", async () => {
    const { port } = await echoServer();
    const mayConnect = async () => ({ isAllowed: true, onAddress: () => "allow" });
    const [one, other] = await Promise.all([open({ mayConnect }), open()]);
    const script = `echo "$PWD $TMPDIR"; curl -s --noproxy "" http://127.0.0.1:${port}/x`;
    const outputs = await Promise.all([one.run(script), other.run(script)]);
    expect(outputs[0]).toBe(`${one.cwd} ${one.sandbox.scratch}\nGET /x`);
    expect(outputs[1]).toContain(`${other.cwd} ${other.sandbox.scratch}\nThe sandbox refused a connection`);
    await other.sandbox.close();
    expect(existsSync(other.sandbox.scratch)).toBe(false);
    expect(await one.run("echo still")).toBe("still\n");
  });

  test("a command's config is made when it starts, and git passes over what is masked", async () => {
    const { cwd, git, launch, start, run } = await open({}, (git) => git("init", "-q"));
    const waiting = launch("cat .e*; echo done");
    writeFileSync(`${cwd}/.env`, "made up");
    expect(await start(waiting)).toMatch(/^(?!.*made up).*done/s);
    expect(await run("echo a >a; git add -A; git check-ignore .env")).toBe(".env\n");
    expect(git("diff", "--cached", "--name-only")).toBe("a\n");
  });

  test("a git command is refused exactly if, outside, it writes a branch's settings", async () => {
    const { cwd, git, profileOf } = await open({}, (git) => {
      git("init", "-q", "-b", "main");
      git("commit", "-q", "--allow-empty", "-m", "first");
      git("remote", "add", "origin", ".");
      for (const name of ["main", "theirs"]) git("update-ref", `refs/remotes/origin/${name}`, "HEAD");
    });
    const settings = () => readFileSync(`${cwd}/.git/config`, "utf8");
    for (const words of [
      ...["checkout -qb a", "switch -q main", "branch b a", "branch -d b", "branch -a", "branch --merged origin/main"],
      ...["checkout -qb c origin/main", "switch -q theirs", "switch -qc d --no-track origin/main"],
      ...["branch -u origin/main", "branch -m e", "branch -D c", "branch f origin/main", "checkout -q origin/main"],
    ]) {
      const [isRefused, before] = [profileOf(`git ${words}`).refusal !== undefined, settings()];
      git(...words.split(" "));
      expect([words, isRefused]).toEqual([words, settings() !== before]);
    }
  });
});
