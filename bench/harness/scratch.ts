// A home and a project in a temporary folder, so that nothing measured sees or changes the user's own.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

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

const [FILES_IN_A_FOLDER, PACKAGES] = [20, 50];

/** A large project of small source files. */
export function plantTree(root: string, files: number): void {
  for (let at = 0; at < files / FILES_IN_A_FOLDER; at++) {
    const folder = join(root, `package-${at % PACKAGES}`, "src", `module-${at}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < FILES_IN_A_FOLDER; file++) writeFileSync(join(folder, `part-${file}.ts`), "let a = 1;\n");
  }
}

/** Runs one of a section's `jobs` through probe.ts, with the scratch home as its own. */
export function inNewProcess<Input, Output>(
  scratch: Scratch,
  job: (input: Input) => Promise<Output>,
  input: Input,
  node = process.execPath,
): Output {
  const output = execFileSync(node, [fileURLToPath(new URL("bench-probe.js", import.meta.url))], {
    input: JSON.stringify({ name: job.name, input }),
    env: environmentOf(scratch),
    encoding: "utf8",
    timeout: 300_000,
  });
  return JSON.parse(output);
}
