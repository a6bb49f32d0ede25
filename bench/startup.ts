// A real Pi starts in RPC mode, answers one request and exits: with no extension, with ours, with the first release and
// with the incumbent, in turns. "Cold" gives each start an empty jiti cache, as after an install.
// The whole process's CPU time is noisy, so its figure is the least. The time that Pi waits for the extension to load
// and to open its session is steadier, and its figure is the median.
import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join, resolve } from "node:path";
import { INCUMBENT_DIR } from "./incumbent.js";
import { findPi, readSpans, withStopwatch } from "./pi.js";
import { environmentOf, inScratch, write } from "./scratch.js";
import { median } from "./statistics.js";

export type Extension = "none" | "own" | "release" | "incumbent";
export type Startup = { cache: "warm" | "cold"; extension: Extension; cpuMs: number; waitMs: number };

const REPORT =
  'process.on("exit", () => { const { user, system } = process.cpuUsage(); console.error("cpu=" + (user + system)); });';
const ROUNDS = { warm: 9, cold: 3 };

export function measureStartup(release: string | undefined, full: boolean): Promise<Startup[]> {
  const { node, cli } = findPi();
  const folders: Record<Extension, string | undefined> = {
    none: undefined,
    own: resolve("."),
    release,
    incumbent: INCUMBENT_DIR,
  };
  const extensions = (Object.keys(folders) as Extension[]).filter((name) => name === "none" || folders[name]);
  return inScratch((scratch) => {
    const { cwd, tmp } = scratch;
    const reporter = join(tmp, "report.cjs");
    write(scratch.config, '{"permission": {"*": "ask", "bash": {"git *": "allow"}}}');
    write(reporter, REPORT);

    function start(extension: Extension, cache: Startup["cache"]): Startup {
      const folder = folders[extension];
      const TMPDIR = cache === "warm" ? tmp : mkdtempSync(join(tmp, "cold-"));
      const env = { ...environmentOf(scratch), TMPDIR, NODE_COMPILE_CACHE: join(tmp, "v8") };
      const args = [
        "--require",
        reporter,
        cli,
        "--mode",
        "rpc",
        "--no-session",
        ...(folder ? withStopwatch(scratch, folder) : []),
      ];
      const { stdout, stderr } = spawnSync(node, args, {
        cwd,
        env,
        input: '{"type":"get_commands"}\n',
        encoding: "utf8",
      });
      const cpu = /cpu=(\d+)/.exec(stderr)?.[1];
      if (!cpu || stdout.includes('"permission-system"') !== Boolean(folder))
        throw new Error(`Pi did not start as expected: ${stderr}`);
      const spans = folder ? readSpans(stderr) : undefined;
      const waitMs = (spans?.load[0] ?? 0) + (spans?.session_start[0] ?? 0);
      return { cache, extension, cpuMs: Number(cpu) / 1000, waitMs };
    }

    for (const extension of extensions) start(extension, "warm");
    return (["warm", "cold"] as const).flatMap((cache) => {
      const length = ROUNDS[cache] * (full ? 3 : 1);
      const starts = Array.from({ length }, () => extensions.map((extension) => start(extension, cache))).flat();
      return extensions.map((extension) => {
        const own = starts.filter((each) => each.extension === extension);
        const cpuMs = Math.min(...own.map((each) => each.cpuMs));
        return { cache, extension, cpuMs, waitMs: median(own.map((each) => each.waitMs)) };
      });
    });
  });
}
