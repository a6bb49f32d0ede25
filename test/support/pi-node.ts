// Pi needs a newer Node than the rest of the project does.
import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { lock } from "proper-lockfile";
import { ROOT } from "./root.js";
import { which } from "./which.js";

const PREFIX = join(ROOT, ".cache", "node22");
const CACHED_NODE = process.platform === "win32" ? join(PREFIX, "node.exe") : join(PREFIX, "bin", "node");

/** The first Node that can run Pi: the running one, `PI_NODE`, or the one that `installPiNode` left. */
export function findPiNode(): string | undefined {
  for (const node of [process.execPath, process.env.PI_NODE, CACHED_NODE]) {
    if (!node) continue;
    // Its own execPath is absolute even where PI_NODE is not, and Pi starts in another folder.
    const run = spawnSync(node, ["-p", "process.versions.node + '\\n' + process.execPath"], { encoding: "utf8" });
    if (run.status !== 0) continue;
    const [version = "", path] = run.stdout.split(/\r?\n/);
    const [major = 0, minor = 0] = version.split(".").map(Number);
    if (major > 22 || (major === 22 && minor >= 19)) return path;
  }
  return undefined;
}

/** Installs conda-forge's Node 22, if no Node here can run Pi and micromamba exists. */
export async function installPiNode(): Promise<void> {
  const micromamba = which("micromamba");
  if (!micromamba || findPiNode()) return;
  mkdirSync(dirname(PREFIX), { recursive: true });
  // Two test runs may share a checkout.
  const release = await lock(PREFIX, { realpath: false, stale: 60_000, retries: { retries: 600, factor: 1 } });
  try {
    if (findPiNode()) return;
    process.stderr.write(`Installing Node 22 for Pi into ${PREFIX}\n`);
    // micromamba refuses the remains of an interrupted install.
    rmSync(PREFIX, { recursive: true, force: true });
    const args = ["create", "-y", "-q", "-p", PREFIX, "--override-channels", "-c", "conda-forge", "nodejs=22"];
    await promisify(execFile)(micromamba, args, { timeout: 600_000 });
  } finally {
    await release();
  }
}
