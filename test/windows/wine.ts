// Windows Node in a throw-away Wine prefix.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describeWith } from "../support/programs.js";
import { ROOT } from "../support/root.js";

const NODE = join(ROOT, ".cache", "node22-windows", "node.exe");

export interface RunOptions {
  /** A Windows path on drive C. */
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

export type Wine = ReturnType<typeof createWine>;

/** A suite that needs Wine, and micromamba to fetch Windows Node once. */
export function describeWine(name: string, body: () => void): void {
  describeWith(existsSync(NODE) ? ["wine"] : ["wine", "micromamba"], name, body);
}

function installNode(): void {
  if (existsSync(NODE)) return;
  const folder = dirname(NODE);
  process.stderr.write(`Installing Windows Node 22 into ${folder}\n`);
  mkdirSync(folder, { recursive: true });
  // Moved into place last, so that an interrupted install never counts as one.
  const draft = mkdtempSync(join(folder, "draft-"));
  try {
    const prefix = join(draft, "node");
    const from = ["--platform", "win-64", "--override-channels", "-c", "conda-forge"];
    execFileSync("micromamba", ["create", "-y", "-q", "-p", prefix, ...from, "nodejs=22"], { timeout: 500_000 });
    renameSync(join(prefix, "node.exe"), NODE);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** A path of this machine as Wine sees it. */
export const onDriveZ = (path: string): string => `Z:${path.replaceAll("/", "\\")}`;

/** Call `boot` first, and `dispose` even if that fails. */
export function createWine() {
  const scratch = mkdtempSync(join(tmpdir(), "pi-permit-wine-"));
  const prefix = join(scratch, "prefix");
  const wineEnv = {
    PATH: process.env.PATH,
    // Wine links Desktop and Documents to the home directory, so it must not know the real one.
    HOME: scratch,
    TMPDIR: scratch,
    USER: "Ada",
    LANG: "C.UTF-8",
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    // No offer to download Mono or Gecko, and no entries in the desktop's menus.
    WINEDLLOVERRIDES: "mscoree=;mshtml=;winemenubuilder.exe=",
  };

  /** Where a file of drive C is kept. Only Wine ignores case, so spell it as it was made. */
  const onHost = (path: string): string => join(prefix, "drive_c", ...path.split("\\").slice(1));

  async function run(args: string[], { cwd, env, input = "" }: RunOptions = {}) {
    // Files, because Node under Wine fails with EBADF on a Unix pipe.
    const folder = mkdtempSync(join(scratch, "stdio-"));
    writeFileSync(join(folder, "in"), input);
    const stdio = ["in", "out", "err"].map((name) => openSync(join(folder, name), name === "in" ? "r" : "w"));
    const child = spawn("wine", args, {
      cwd: cwd ? onHost(cwd) : scratch,
      env: { ...env, ...wineEnv },
      stdio,
      timeout: 100_000,
      killSignal: "SIGKILL",
    });
    const [status] = await once(child, "exit").finally(() => stdio.map((descriptor) => closeSync(descriptor)));
    const text = (name: string) => readFileSync(join(folder, name), "utf8");
    return { status: status as number | null, stdout: text("out"), stderr: text("err") };
  }

  async function mustRun(...args: string[]): Promise<string> {
    const { status, stdout, stderr } = await run(args);
    if (status !== 0) throw new Error(`wine ${args.join(" ")} exited with ${status}: ${stderr}`);
    return stdout;
  }

  return {
    onHost,
    run,
    node: (args: string[], options?: RunOptions) => run([NODE, ...args], options),

    /** Returns the Windows user's home directory. */
    async boot(): Promise<string> {
      installNode();
      await mustRun("wineboot", "-i");
      // Node refuses the Windows 7 that older Wine reports.
      await mustRun("reg", "add", "HKCU\\Software\\Wine", "/v", "Version", "/d", "win10", "/f");
      return (await mustRun(NODE, "-p", "os.homedir()")).trim();
    },

    /** Ends this prefix's server, and with it the prefix's processes. */
    async dispose(): Promise<void> {
      for (const flag of ["-k", "-w"])
        await once(spawn("wineserver", [flag], { env: wineEnv, stdio: "ignore" }), "exit");
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
