// Installs the pinned Claude Code and Codex into `.cache`. The tests never run a copy that the machine has.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { ROOT } from "../support/root.js";

const PINS = join(ROOT, "test", "clients");
const PREFIX = join(ROOT, ".cache", "clients");
const STAMP = join(PREFIX, "installed-from");

/** Holds `claude`, `codex` and `node`, and nothing else. */
export const CLIENTS_BIN = join(PREFIX, "bin");

function install(): void {
  rmSync(PREFIX, { recursive: true, force: true });
  mkdirSync(CLIENTS_BIN, { recursive: true });
  for (const name of ["package.json", "package-lock.json"]) copyFileSync(join(PINS, name), join(PREFIX, name));
  const args = ["ci", "--prefix", PREFIX, "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"];
  execFileSync("npm", args, { cwd: PREFIX, stdio: ["ignore", 2, 2] });
  const programs = {
    claude: `../node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`,
    codex: "../node_modules/@openai/codex/bin/codex.js",
    node: process.execPath,
  };
  for (const [name, target] of Object.entries(programs)) symlinkSync(target, join(CLIENTS_BIN, name));
}

export default async function setup(): Promise<void> {
  // Only Linux has the namespace that the clients run in, so elsewhere their suites are skipped.
  if (process.platform !== "linux") return;
  const wanted = `${process.execPath}\n${readFileSync(join(PINS, "package-lock.json"), "utf8")}`;
  mkdirSync(PREFIX, { recursive: true });
  // Two test runs may share a checkout.
  const release = await lock(PREFIX, { realpath: false, stale: 600_000, retries: { retries: 600, factor: 1 } });
  try {
    if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === wanted) return;
    process.stderr.write(`Installing Claude Code and Codex into ${PREFIX}\n`);
    install();
    writeFileSync(STAMP, wanted);
  } finally {
    await release();
  }
}
