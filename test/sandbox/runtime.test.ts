// The back end for macOS, as far as it runs on Linux.
import { exec, execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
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
  const profileOf = (command) => sandbox.profile(policy, policy.accessesOf({ tool: "bash", input: { command } }));
  const launch = (script) => sandbox.launch({ script }, () => ({ profile: profileOf(script), settings }));
  async function start({ command, finish }) {
    const { stdout, stderr } = await promisify(exec)(command).catch((failure) => failure);
    await finish();
    return stdout + stderr;
  }
  return { cwd, git, sandbox, profileOf, launch, start, run: (script) => start(launch(script)) };
}

test("neither Pi's bundle nor the CLI holds the library", () => {
  const holdsIt = (name) => readFileSync(`dist/${name}`, "utf8").includes("SANDBOX_RUNTIME=1");
  const scripts = readdirSync("dist", { recursive: true }).filter((name) => /\.c?js$/.test(name));
  expect(scripts.filter(holdsIt)).toEqual(["vendor/sandbox-runtime.js"]);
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
    expect(await run("echo a >a; git add a; git check-ignore .env")).toBe(".env\n");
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
