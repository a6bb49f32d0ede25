// Every way to install, each from a copy of the tracked files outside the checkout. It needs the package registry.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { bash, outcomes } from "../support/gated.js";
import { piCommand } from "../support/launch.js";
import { expectToReadPathsAs } from "../support/path-readings.js";
import { describeWith } from "../support/programs.js";
import { fresh, leaksIn } from "../support/secrets.js";
import { ROOT, workspace } from "../support/workspace.js";

/** Without what `npm run` adds, which would point npm back at the checkout and lend its tools. */
const CLEAN_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cafile|.*proxy))|INIT_CWD|NODE$)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((directory) => !directory.includes("node_modules"))
    .join(delimiter),
};

async function run(cwd, program, args, env = {}) {
  const options = { cwd, env: { ...CLEAN_ENV, ...env }, maxBuffer: 1 << 26 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

const npmInstall = (cwd, ...args) => run(cwd, "npm", ["install", "--no-audit", "--no-fund", ...args]);

const piInstall = (space, [node, cli], source) =>
  run(space.cwd, node, [cli, "install", source], { PI_CODING_AGENT_DIR: space.agentDir });

async function expectToGate(space, command, more = {}) {
  space.write(space.globalConfig, {
    permission: {
      "*": "allow",
      bash: { "touch *": "deny", pwd: "ask" },
      skill: { deploy: "deny" },
      write: "deny",
      path: { "*/s.txt": "deny", "*.env": "deny" },
    },
  });
  // Whichever of the two this Pi takes `@corp/link` for, it leads to the denied file.
  for (const folder of ["corp", "@corp"]) symlinkSync("s.txt", join(space.write(`${folder}/s.txt`, ""), "../link"));
  for (const name of ["deploy", "review"])
    space.write(
      join(space.agentDir, `skills/${name}/SKILL.md`),
      `---\nname: ${name}\ndescription: Does ${name}.\n---\n`,
    );
  const key = fresh();
  symlinkSync(space.write(".env", `PORT=31415\nAPI_KEY=${key}\n`), join(space.cwd, "AGENTS.md"));
  space.write("debug.log", `saw ${key}`);
  // Saving an approval loads a file of its own.
  const result = await drivePi({
    ...space,
    command,
    calls: [
      bash("touch made"),
      bash("echo hi"),
      bash("pwd", { answers: [/project/] }),
      { tool: "read", input: { path: "@corp/link" } },
      { tool: "read", input: { path: "debug.log" } },
    ],
    before: [{ type: "bash", command: "cat debug.log" }],
    ...more,
  });
  expect(outcomes(result)).toEqual(["blocked", "ran", "ran", "blocked", "ran"]);
  const sent = JSON.stringify(result.requests.at(-1));
  expect([leaksIn(sent, { key }), sent.match(/saw \[secret:API_KEY]|31415/g).length]).toEqual([[], 2]);
  expect(result.calls[0].text).toContain('"touch *"');
  expect(result.notifications).toEqual([]);
  expect([result.offeredTools.includes("write"), result.systemPrompt.match(/Does \w+/g)]).toEqual([
    false,
    ["Does review"],
  ]);
}

const CONSUMER = `
import { createPolicy, type Decision, memoryFileSystem } from "pi-permit";
import { lintPolicy } from "pi-permit/analysis";
import { loadPolicy } from "pi-permit/node";
import { getPermissionsService } from "pi-permit/service";
import schema from "pi-permit/schema.json" with { type: "json" };
const environment = { platform: "linux", home: "/h", cwd: "/h/a", fs: memoryFileSystem({ platform: "linux" }) } as const;
const sources = [{ scope: "agent", text: "---\\npermission:\\n  bash: deny\\n---" }] as const;
const decision: Decision = createPolicy(sources, environment).decide({ tool: "bash", input: { command: "ls" } });
// @ts-expect-error The types are real, not any.
decision.action satisfies number;
console.log(decision.action, lintPolicy(sources, environment).length, typeof loadPolicy().decide, getPermissionsService(), schema.type);`;

describeWith(["node22", "bash", "git", "rg"], "installing", () => {
  let scratch: string;
  let repository: string;
  let tarball: string;

  beforeAll(async () => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "pi-permit-install-")));
    repository = join(scratch, "owner", "pi-permit");
    const files = (await run(ROOT, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split(
      "\0",
    );
    for (const file of files.filter((each) => each && existsSync(join(ROOT, each))))
      cpSync(join(ROOT, file), join(repository, file));
    for (const args of ["init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -qm snapshot"]) {
      await run(repository, "git", args.split(" "));
    }
    await run(repository, "npm", ["pack", "--pack-destination", scratch]);
    tarball = join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith(".tgz")),
    );
  });
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));

  test("the tarball is under 2.5 MB, passes publint, and no built file is tracked", async () => {
    expect(statSync(tarball).size).toBeLessThan(2_500_000);
    await run(ROOT, process.execPath, [join(ROOT, "node_modules/publint/src/cli.js"), "run", tarball, "--strict"]);
    expect(await run(repository, "git", ["ls-files"])).not.toMatch(/^dist\/|\.wasm$/m);
  });

  test.each(["pi-permit", "@gotgenes/pi-permission-system"])(
    "pi install of the tarball as %s brings nothing else",
    async (name) => {
      const space = workspace();
      await piInstall(space, piCommand(), `npm:${name}@file:${tarball}`);
      expect(readdirSync(join(space.agentDir, "npm/node_modules")).filter((each) => !each.startsWith("."))).toEqual([
        name.split("/")[0],
      ]);
      await expectToGate(space, piCommand());
    },
  );

  async function serveGit() {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address();
    await once(probe.close(), "close");
    // Not `git daemon`, whose child would outlive it.
    const program = join((await run(ROOT, "git", ["--exec-path"])).trim(), "git-daemon");
    const daemon = spawn(program, [
      "--verbose",
      "--export-all",
      "--listen=127.0.0.1",
      `--port=${port}`,
      `--base-path=${scratch}`,
    ]);
    onTestFinished(() => void daemon.kill());
    await once(daemon.stderr, "data");
    return `git:git://127.0.0.1:${port}/owner/pi-permit`;
  }

  test("pi install from git builds with tools of its own", async () => {
    const space = workspace();
    await piInstall(space, piCommand(), await serveGit());
    await expectToGate(space, piCommand());
  });

  test("a build that is killed leaves nothing in node_modules, and the next one succeeds", async () => {
    const { cwd } = workspace();
    await run(cwd, "git", ["clone", "-q", repository, "."]);
    // In a group of its own, so that its children are killed with it.
    const build = spawn(process.execPath, ["scripts/build.js"], {
      cwd,
      env: CLEAN_ENV,
      detached: true,
      stdio: "ignore",
    });
    const closed = once(build, "close");
    await expect.poll(() => existsSync(join(cwd, ".cache/stage/dist")), { timeout: 300_000, interval: 10 }).toBe(true);
    process.kill(-build.pid, "SIGKILL");
    await closed;
    const present = () => ["node_modules", "dist/pi.mjs", ".cache/stage"].filter((path) => existsSync(join(cwd, path)));
    expect(present()).toEqual([".cache/stage"]);
    await run(cwd, process.execPath, ["scripts/build.js"]);
    expect(present()).toEqual(["dist/pi.mjs"]);
  });

  // Each install from git is a whole build, so of the older ones only the oldest Pi, whose npm flags differ, makes one.
  test.each([
    ["0.79.1", ["the tarball", "git"]],
    ["1.10.0", ["the tarball"]],
  ])("Pi %s reads paths as we expect, and installs and gates from %j", async (version, sources) => {
    const host = join(scratch, `pi-${version}`);
    mkdirSync(host);
    await npmInstall(host, "--prefix", ".", "--ignore-scripts", `@earendil-works/pi-coding-agent@${version}`);
    const piDir = join(host, "node_modules/@earendil-works/pi-coding-agent");
    await expectToReadPathsAs(piDir, version);
    for (const source of sources) {
      const space = workspace();
      await piInstall(space, piCommand(piDir), source === "git" ? await serveGit() : `npm:pi-permit@file:${tarball}`);
      // Pi 0.79 takes `file:…` for a version that is not installed. It installs it again at each start, or offline skips it.
      const goesOnline = version === "0.79.1" && source !== "git";
      await expectToGate(space, piCommand(piDir), goesOnline ? { env: { PI_OFFLINE: "" } } : {});
    }
  });

  test.each(["the tarball", "git+file"])(
    "npm install from %s gives the CLI, every export and their types",
    async (from) => {
      const space = workspace();
      space.write("package.json", { type: "module", private: true });
      await npmInstall(space.cwd, from === "git+file" ? `git+file://${repository}` : tarball);
      const cli = (...args) =>
        run(space.cwd, join(space.cwd, "node_modules/.bin/pi-permit"), args, {
          HOME: space.home,
          PI_CODING_AGENT_DIR: space.agentDir,
        });
      expect(await cli("check", "bash", "git status")).toBe("allow\n");
      await cli("playground", "--out", "page.html");
      expect(statSync(join(space.cwd, "page.html")).size).toBeGreaterThan(100_000);

      space.write("main.ts", CONSUMER);
      space.write("tsconfig.json", {
        compilerOptions: { strict: true, module: "nodenext", target: "es2022", types: [], skipLibCheck: false },
        files: ["main.ts"],
      });
      await run(space.cwd, process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc")]);
      expect(await run(space.cwd, process.execPath, ["main.js"])).toBe("deny 0 function undefined object\n");
      await expectToGate(space, piCommand(), { extensions: [join(space.cwd, "node_modules/pi-permit")] });
    },
  );
});
