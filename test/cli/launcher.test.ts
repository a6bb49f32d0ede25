import { execFile, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { HOOKED_AGENTS } from "../../src/agents/hooked.js";
import { madeUp } from "../support/made-up.js";
import { ROOT, workspace } from "../support/workspace.js";

const DENIED = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "cat .env" } };

/** Reports each script that V8 took from a cache, and makes the folders in `READ_ONLY` so, even to root. */
const PROBE = `const [fs, vm] = [require("fs"), require("vm")];
vm.Script = class extends vm.Script {
  constructor(text, options) {
    super(text, options);
    if (this.cachedDataRejected === false) fs.writeSync(2, "cached " + require("path").basename(options.filename) + "\\n");
  }
};
for (const name of ["accessSync", "mkdirSync"]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (JSON.parse(process.env.READ_ONLY).some((folder) => path.startsWith(folder))) throw new Error("EROFS");
    return real(path, ...rest);
  };
}`;

/** A copy of the package, with no cache. */
function install() {
  const space = workspace();
  const dist = join(space.root, "install", "dist");
  for (const name of ["../package.json", "package.json", "cli.js", "hook.cjs", "faces.cjs", "vendor"])
    cpSync(join(ROOT, "dist", name), join(dist, name), { recursive: true });
  const probe = space.write("../probe.cjs", PROBE);
  const argsFor = (args) => ["--require", probe, join(dist, "cli.js"), ...args];
  const optionsFor = ({ readOnly = [], env = {} } = {}) => ({
    cwd: space.cwd,
    env: {
      PATH: process.env.PATH,
      HOME: space.home,
      USERPROFILE: space.home,
      READ_ONLY: JSON.stringify(readOnly),
      ...env,
    },
    encoding: "utf8" as const,
  });
  function run(args, { event = DENIED, ...more } = {}) {
    const input = JSON.stringify({ session_id: "s", cwd: space.cwd, ...event });
    const { status, stdout, stderr } = spawnSync(process.execPath, argsFor(args), {
      ...optionsFor(more),
      input,
      maxBuffer: 2 ** 24,
    });
    return { status, stdout, stderr, isCached: /cached (hook|faces)/.test(stderr) };
  }
  const hook = (more = {}) => run(["hook", "claude"], more);
  const cacheOf = (bundle) => join(dist, "cache", `${bundle}-${process.version}-${process.arch}.v8`);
  return { space, dist, run, hook, cacheOf, argsFor, optionsFor };
}

const denies = (isCached) => ({ status: 0, stdout: expect.stringContaining('"deny"'), isCached });

test("a second run takes its code from the install's cache, which holds nothing that the first has seen", () => {
  const { space, dist, hook } = install();
  const secret = madeUp(7)("{28}");
  space.write(".env", `API_TOKEN=${secret}\n`);
  const more = { event: { ...DENIED, tool_input: { command: `cat .env ${secret}` } }, env: { OTHER_TOKEN: secret } };
  expect(hook(more)).toMatchObject(denies(false));
  expect(hook(more)).toMatchObject({ ...denies(true), stderr: expect.stringContaining("cached programs.cjs") });
  for (const name of readdirSync(join(dist, "cache"))) {
    const bytes = readFileSync(join(dist, "cache", name));
    expect([bytes.includes(secret), bytes.includes(secret, "utf16le")]).toEqual([false, false]);
  }
  expect(existsSync(join(space.agentDir, "pi-permit/cache"))).toBe(false);
});

test("an upgrade runs the new code, even with the same length and time", () => {
  const { dist, run } = install();
  run(["--help"]);
  const file = join(dist, "faces.cjs");
  const { atime, mtime } = statSync(file);
  writeFileSync(file, readFileSync(file, "utf8").replace("run the config's tests", "RUN THE CONFIG'S TESTS"));
  utimesSync(file, atime, mtime);
  for (const isCached of [false, true])
    expect(run(["--help"])).toMatchObject({ stdout: expect.stringContaining("RUN THE CONFIG'S"), isCached });
});

test.each<[string, (bytes: Buffer) => Buffer]>([
  ["empty", () => Buffer.alloc(0)],
  ["cut short", (bytes) => bytes.subarray(0, -100)],
  ["missing its start", (bytes) => bytes.subarray(4096)],
  ["zeroed in the middle", (bytes) => bytes.fill(0, 8192, 16_384)],
  ["wrong in one bit", (bytes) => bytes.fill(bytes[70_000] ^ 1, 70_000, 70_001)],
])("a cache that is %s is not run, and is replaced", (_, damage) => {
  const { run, cacheOf } = install();
  run(["--help"]);
  writeFileSync(cacheOf("faces.cjs"), damage(readFileSync(cacheOf("faces.cjs"))));
  for (const isCached of [false, true]) expect(run(["--help"])).toMatchObject({ status: 0, isCached });
});

test("from a read-only install, only the hook keeps a cache, in the guarded folder", () => {
  const { space, dist, run, hook } = install();
  const readOnly = [dist];
  for (const isCached of [false, true]) expect(hook({ readOnly })).toMatchObject(denies(isCached));
  expect(run(["check", "bash", "ls"], { readOnly })).toMatchObject({ stdout: "allow\n", stderr: "" });
  expect(readdirSync(join(space.agentDir, "pi-permit/cache")).join()).toMatch(/hook\.cjs/);
  expect(existsSync(join(dist, "cache"))).toBe(false);
});

test("with a read-only home too, or a file in the cache's place, the hook still answers", () => {
  const { space, dist, hook } = install();
  expect(hook({ readOnly: [dist, space.home] })).toMatchObject(denies(false));
  writeFileSync(join(dist, "cache"), "");
  expect(hook()).toMatchObject({ ...denies(false), stderr: "" });
  expect(existsSync(join(space.agentDir, "pi-permit/cache"))).toBe(false);
});

test("parallel first runs leave one whole cache, and remove what is a month old", async () => {
  const { space, dist, run, cacheOf, argsFor, optionsFor } = install();
  utimesSync(space.write(join(dist, "cache", "faces.cjs-v18.0.0-x64.v8"), ""), 1, 1);
  await Promise.all([1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, argsFor(["--help"]), optionsFor())));
  expect(readdirSync(join(dist, "cache")).map((name) => join(dist, "cache", name))).toEqual([cacheOf("faces.cjs")]);
  expect(run(["--help"])).toMatchObject({ status: 0, isCached: true });
});

test.each(HOOKED_AGENTS.map(({ id }) => id))("a missing bundle blocks a call of %s", (id) => {
  const { dist, run } = install();
  rmSync(join(dist, "hook.cjs"));
  expect(run(["hook", id])).toMatchObject({ status: 2, stderr: expect.stringMatching(/blocked.*hook\.cjs/) });
});

test("an answer that is larger than a pipe arrives whole", () => {
  const { space, hook } = install();
  const [secret, filler] = [madeUp(8)("{28}"), "an ordinary line\n".repeat(100_000)];
  space.write(".env", `API_TOKEN=${secret}\n`);
  const { stdout } = hook({
    event: { ...DENIED, hook_event_name: "PostToolUse", tool_response: { stdout: filler + secret } },
  });
  expect(JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.stdout === `${filler}[secret:API_TOKEN]`).toBe(true);
});
