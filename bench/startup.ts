// The CPU time, user and system, of a real Pi that starts in RPC mode, answers one request and exits: with no extension,
// with ours, and with the incumbent. They take turns, and the figure is the least, since noise only adds. "Cold" gives each start an empty
// jiti cache, as after an install.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { INCUMBENT_DIR, PI_DIR } from "./incumbent.js";

export type StartupResult = { cache: "warm" | "cold"; baseMs: number; ownMs: number; incumbentMs: number };

const REPORT =
  'process.on("exit", () => { const { user, system } = process.cpuUsage(); console.error("cpu=" + (user + system)); });';

/** The last is where the tests install one. */
const NODES = [process.execPath, process.env.PI_NODE, resolve(".cache/node22/bin/node")];

function runsPi(node: string | undefined): boolean {
  const [major = 0, minor = 0] = (node ? (spawnSync(node, ["-p", "process.versions.node"]).stdout ?? "") : "")
    .toString()
    .split(".")
    .map(Number);
  return major > 22 || (major === 22 && minor >= 19);
}

export async function measureStartup(full: boolean): Promise<StartupResult[] | string> {
  const node = NODES.find(runsPi);
  if (!node) return "Pi needs Node 22.19 or later: run the benchmark on one, or point PI_NODE at one.";
  const cli = join(PI_DIR, JSON.parse(readFileSync(join(PI_DIR, "package.json"), "utf8")).bin.pi);
  const home = mkdtempSync(join(tmpdir(), "pi-permit-bench-"));
  const config = join(home, ".pi/agent/extensions/pi-permission-system");
  const [cwd, reporter] = [join(home, "app"), join(home, "report.cjs")];
  for (const directory of [config, cwd]) mkdirSync(directory, { recursive: true });
  writeFileSync(join(config, "config.json"), '{"permission": {"*": "ask", "bash": {"git *": "allow"}}}');
  writeFileSync(reporter, REPORT);

  function start(extension: string | undefined, cache: StartupResult["cache"]): number {
    const TMPDIR = cache === "warm" ? home : mkdtempSync(join(home, "cold-"));
    const env = { PATH: process.env.PATH, HOME: home, TMPDIR, NODE_COMPILE_CACHE: join(home, "v8"), PI_OFFLINE: "1" };
    const args = ["--require", reporter, cli, "--mode", "rpc", "--no-session", ...(extension ? ["-e", extension] : [])];
    const { stdout, stderr } = spawnSync(node ?? "", args, {
      cwd,
      env,
      input: '{"type":"get_commands"}\n',
      encoding: "utf8",
    });
    const cpu = /cpu=(\d+)/.exec(stderr)?.[1];
    if (!cpu || stdout.includes('"permission-system"') !== Boolean(extension))
      throw new Error(`Pi did not start as expected: ${stderr}`);
    return Number(cpu) / 1000;
  }

  try {
    const extensions = [undefined, resolve("."), INCUMBENT_DIR];
    for (const extension of extensions) start(extension, "warm");
    return (["warm", "cold"] as const).map((cache) => {
      const length = (cache === "warm" ? 7 : 1) * (full ? 3 : 1);
      const rounds = Array.from({ length }, () => extensions.map((extension) => start(extension, cache)));
      const [baseMs = 0, ownMs = 0, incumbentMs = 0] = extensions.map((_, column) =>
        Math.min(...rounds.map((round) => round[column] ?? 0)),
      );
      return { cache, baseMs, ownMs, incumbentMs };
    });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
