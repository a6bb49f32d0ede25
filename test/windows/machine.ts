// A Windows user who has Pi and pi-permit, laid out as `npm install -g` and `pi install` leave them.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, win32 } from "node:path";
import { prepareLaunch } from "../support/launch.js";
import { PI_DIR, ROOT } from "../support/root.js";
import type { Call } from "../support/script.js";
import { GIT } from "./git.js";
import { onDriveZ, type RunOptions, type Wine } from "./wine.js";

const NO_KEEP_ALIVE = join(ROOT, "test", "windows", "no-keep-alive.cjs");
const SCRIPT_TOOL = join(ROOT, "test", "windows", "script-tool.js");

export type Machine = Awaited<ReturnType<typeof setUpMachine>>;

/** Every path that it takes or gives is a Windows path. */
export async function setUpMachine(wine: Wine) {
  const home = await wine.boot();
  const cwd = `${home}\\Projects\\Shop`;
  const agentDir = `${home}\\.pi\\agent`;
  const policyDir = `${agentDir}\\extensions\\pi-permission-system`;
  const globalModules = `${home}\\AppData\\Roaming\\npm\\node_modules`;
  const piDir = `${globalModules}\\@earendil-works\\pi-coding-agent`;
  // Not beside Pi, where our own node_modules root would cover Pi's docs too.
  const packageDir = `${agentDir}\\npm\\node_modules\\pi-permit`;

  const copy = (from: string, to: string) => cpSync(from, wine.onHost(to), { recursive: true });
  for (const name of ["package.json", "index.ts", "dist"]) copy(join(ROOT, name), `${packageDir}\\${name}`);
  copy(PI_DIR, piDir);
  // The one dependency that Pi's bundle leaves out and needs here.
  copy(join(ROOT, "node_modules", "jiti"), `${globalModules}\\jiti`);
  const { bin } = JSON.parse(readFileSync(join(PI_DIR, "package.json"), "utf8"));
  const fileAt = (path: string) => wine.onHost(win32.resolve(cwd, path));

  /** Runs the calls in real Pi. Print mode has no dialogs, so an ask blocks. */
  async function runPi(calls: Call[], more: RunOptions["env"] = {}) {
    const launch = await prepareLaunch({
      cwd: fileAt(cwd),
      agentDir: fileAt(agentDir),
      command: ["node", "--require", NO_KEEP_ALIVE, win32.join(piDir, bin.pi)],
      extensions: [packageDir, SCRIPT_TOOL],
      calls,
    });
    try {
      const args = launch.args.map((arg) => (isAbsolute(arg) ? onDriveZ(arg) : arg));
      const env = { ...launch.env, PI_CODING_AGENT_DIR: agentDir, DRIVE_PI_LOG: onDriveZ(launch.env.DRIVE_PI_LOG) };
      const { status, stderr } = await wine.node([...args, "-p", "go"], { cwd, env: { ...env, ...more } });
      if (status !== 0) throw new Error(`Pi exited with ${status}: ${stderr}`);
      return { calls: launch.report().calls, stderr };
    } finally {
      launch.dispose();
    }
  }

  return {
    fileAt,
    home,
    cwd,
    agentDir,
    policyDir,
    piDir,
    config: `${policyDir}\\config.json`,

    /** Back to an empty project, with no policy, no saved decision and nothing to undo. */
    reset(): void {
      for (const path of [cwd, policyDir, `${agentDir}\\trust.json`, `${agentDir}\\pi-permit\\undo`])
        rmSync(fileAt(path), { recursive: true, force: true });
      mkdirSync(fileAt(cwd), { recursive: true });
    },

    read: (path: string): string => readFileSync(fileAt(path), "utf8"),

    /** Writes text or bytes, or an object as JSON. A relative path starts at `cwd`. */
    write(path: string, content: string | Buffer | object): void {
      const isRaw = typeof content === "string" || Buffer.isBuffer(content);
      mkdirSync(dirname(fileAt(path)), { recursive: true });
      writeFileSync(fileAt(path), isRaw ? content : JSON.stringify(content, null, 2));
    },

    node: (args: string[]) => wine.node(args, { cwd }),

    git: (args: string[]) => wine.run([GIT, ...args], { cwd }),

    cmd: (args: string[]) => wine.run(["cmd", "/c", ...args], { cwd }),

    cli: (args: string[], options?: RunOptions) =>
      wine.node([`${packageDir}\\dist\\cli.js`, ...args], { cwd, ...options }),

    runPi,

    pi: async (calls: Call[]) => (await runPi(calls)).calls,
  };
}
