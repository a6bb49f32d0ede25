import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished, vi } from "vitest";

export { PI_DIR, ROOT } from "./root.js";

const CONFIG = join("extensions", "pi-permission-system", "config.json");

export interface Workspace {
  /** The scratch folder, with symlinks resolved. */
  root: string;
  home: string;
  cwd: string;
  agentDir: string;
  globalConfig: string;
  projectConfig: string;
  /** Writes text, or an object as JSON, and returns the absolute path. A relative path starts at `cwd`. */
  write(path: string, content: string | object): string;
}

/** A user's home and project in a scratch folder. Call it inside a test or `beforeEach`: it goes when the test ends. */
export function workspace(parent = tmpdir()): Workspace {
  const root = realpathSync(mkdtempSync(join(parent, "pi-permit-")));
  // A child of a process that was killed may still be writing. `maxRetries` would not help: it lists a folder only once.
  onTestFinished(() => vi.waitFor(() => rmSync(root, { recursive: true, force: true }), 10_000));
  const home = join(root, "home");
  const cwd = join(home, "app");
  const agentDir = join(home, ".pi", "agent");
  for (const dir of [cwd, agentDir]) mkdirSync(dir, { recursive: true });
  return {
    root,
    home,
    cwd,
    agentDir,
    globalConfig: join(agentDir, CONFIG),
    projectConfig: join(cwd, ".pi", CONFIG),
    write(path, content) {
      const file = resolve(cwd, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
      return file;
    },
  };
}
