// A home and a project in a temporary folder, so that nothing measured sees or changes the user's own.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export type Scratch = { home: string; cwd: string; agentDir: string; tmp: string; config: string };

export async function inScratch<T>(work: (scratch: Scratch) => T | Promise<T>): Promise<T> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "pi-permit-bench-")));
  const [home, tmp] = [join(root, "home"), join(root, "tmp")];
  const [cwd, agentDir] = [join(home, "app"), join(home, ".pi", "agent")];
  for (const folder of [cwd, agentDir, tmp]) mkdirSync(folder, { recursive: true });
  try {
    return await work({
      home,
      cwd,
      agentDir,
      tmp,
      config: join(agentDir, "extensions/pi-permission-system/config.json"),
    });
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The whole environment of a process that works there. It has no key and no proxy. */
export function environmentOf({ home, agentDir, tmp }: Scratch): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: tmp,
    PI_CODING_AGENT_DIR: agentDir,
    PI_OFFLINE: "1",
    PI_SKIP_VERSION_CHECK: "1",
    PI_TELEMETRY: "0",
  };
}

export function write(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
