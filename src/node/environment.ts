// The machine that this process runs on. This is the one place that reads the platform.
import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { HOOKED_AGENTS } from "../agents/hooked.js";
import { describeMachine, type Machine } from "../paths/disk.js";
import { expandHome } from "../paths/syntax.js";
import { nodeFileSystem } from "./file-system.js";

export type Directories = {
  /** Defaults to the process's own. */
  cwd?: string;
  home?: string;
  /** Defaults to `PI_CODING_AGENT_DIR`, else `<home>/.pi/agent`. */
  agentDir?: string;
  /** Defaults to `PI_PACKAGE_DIR`. */
  piPackageDir?: string;
};

const { platform } = process;

/** The nearest directory, from `start` upwards, that passes the test. */
export function findUp(start: string, test: (directory: string) => boolean): string | undefined {
  if (test(start)) return start;
  return dirname(start) === start ? undefined : findUp(dirname(start), test);
}

const HERE = dirname(fileURLToPath(import.meta.url));

/** The `package.json` beside `cli.js` only makes that file CommonJS. */
const isPackage = (directory: string): boolean =>
  existsSync(join(directory, "package.json")) && !existsSync(join(directory, "cli.js"));

export const INSTALL_DIR: string = findUp(HERE, isPackage) ?? HERE;

/** Where `npm root -g` would point, worked out without starting npm. */
function globalNodeModules(): string {
  const { npm_config_prefix: prefix, APPDATA } = process.env;
  if (platform !== "win32") return join(prefix ?? dirname(dirname(process.execPath)), "lib", "node_modules");
  return join(prefix ?? (APPDATA ? join(APPDATA, "npm") : dirname(process.execPath)), "node_modules");
}

export function thisMachine(given: Directories): Machine {
  const home = resolve(given.home ?? homedir());
  const directory = (path: string | undefined): string | undefined =>
    path ? resolve(expandHome(path, home, platform)) : undefined;
  const machine = describeMachine({
    platform,
    home,
    cwd: resolve(given.cwd ?? ""),
    fs: nodeFileSystem,
    tmpDir: resolve(tmpdir()),
    uid: process.getuid?.(),
    agentDir: directory(given.agentDir ?? process.env.PI_CODING_AGENT_DIR),
    piPackageDir: directory(given.piPackageDir ?? process.env.PI_PACKAGE_DIR),
    nodeModulesRoot: findUp(INSTALL_DIR, (each) => basename(each) === "node_modules") ?? resolve(globalNodeModules()),
  });
  const moved = HOOKED_AGENTS.map(({ id, folderVariable }) => [id, directory(process.env[folderVariable])]);
  return { ...machine, agentFolders: Object.fromEntries(moved) };
}
