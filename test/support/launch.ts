// What both drivers need before Pi starts: its command line, its environment and a running model.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { programPath } from "./programs.js";
import { copyCompiledExtensions, quickStart } from "./quick-start.js";
import { buildReport, type Report } from "./report.js";
import { PI_DIR } from "./root.js";
import type { PiEvent } from "./rpc-client.js";
import { type Call, type Dialog, toTurns } from "./script.js";
import { startModel } from "./scripted-model.js";

const PROBE = fileURLToPath(new URL("./probe-extension.ts", import.meta.url));

export interface LaunchOptions {
  cwd: string;
  /** Packages in its settings.json load as usual. */
  agentDir: string;
  /** Default: a throw-away folder. */
  home?: string;
  /** One model turn each; an inner array is a parallel batch. */
  calls?: (Call | Call[])[];
  /** Files or package folders, passed as `-e` in order. */
  extensions?: string[];
  /** More arguments, for example `["--approve"]`. */
  args?: string[];
  /** Nothing but PATH is inherited. */
  env?: Record<string, string>;
  /** The words that start Pi. Default: `piCommand()`. */
  command?: [string, ...string[]];
  /** Lets Pi save its session, which a later run can resume with `args: ["--continue"]`. */
  keepSession?: boolean;
}

export interface LaunchReport extends Report {
  /** Every session saved in `agentDir`. */
  sessionFiles: string[];
}

/** A Pi's CLI, on a Node that can run it. */
export function piCommand(piDir = PI_DIR): [string, string] {
  const { bin } = JSON.parse(readFileSync(join(piDir, "package.json"), "utf8"));
  return [programPath("node22"), join(piDir, bin.pi)];
}

export async function prepareLaunch(options: LaunchOptions) {
  const command = options.command ?? piCommand();
  const node = process.env.VITEST ? command.find((word) => word === programPath("node22")) : undefined;
  const quick = node ? quickStart(node) : undefined;
  if (quick && options.env?.TMPDIR) copyCompiledExtensions(options.env.TMPDIR);
  const words = command.flatMap((word) => (quick && word === node ? [word, ...quick.args] : [word]));
  const [program, ...programArgs] = words as [string, ...string[]];
  const turns = toTurns(options.calls ?? []);
  const script = turns.flat();
  const scratch = mkdtempSync(join(tmpdir(), "drive-pi-"));
  const home = options.home ?? join(scratch, "home");
  const log = join(scratch, "ran.jsonl");
  for (const dir of [home, options.agentDir]) mkdirSync(dir, { recursive: true });
  writeFileSync(log, "");
  const model = await startModel(turns);
  return {
    scratch,
    script,
    model,
    program,
    args: [
      ...programArgs,
      ...(options.keepSession ? [] : ["--no-session"]),
      ...["--model", "scripted/scripted"],
      ...[PROBE, ...(options.extensions ?? [])].flatMap((path) => ["-e", path]),
      ...(options.args ?? []),
    ],
    env: {
      // So that `node` and `npm` in Pi's children are the ones that Pi runs on.
      PATH: (isAbsolute(program) ? dirname(program) + delimiter : "") + process.env.PATH,
      HOME: home,
      TMPDIR: tmpdir(),
      LANG: "C.UTF-8",
      PI_CODING_AGENT_DIR: options.agentDir,
      // Also stops Pi from downloading rg and fd.
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
      PI_TELEMETRY: "0",
      DRIVE_PI_URL: model.url,
      DRIVE_PI_LOG: log,
      ...quick?.env,
      ...options.env,
    },
    report(events: PiEvent[] = [], dialogs: Dialog[] = []): LaunchReport {
      if (model.failure) throw model.failure;
      return {
        ...buildReport(script, { requests: model.requests, executed: readProbeLog(log), events, dialogs }),
        sessionFiles: sessionFiles(options.agentDir),
      };
    },
    dispose(): void {
      model.close();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function readProbeLog(log: string): Map<string, object> {
  const lines = readFileSync(log, "utf8").split("\n").filter(Boolean);
  return new Map(lines.map((line) => JSON.parse(line)).map(({ id, input }) => [id, input]));
}

function sessionFiles(agentDir: string): string[] {
  const dir = join(agentDir, "sessions");
  if (!existsSync(dir)) return [];
  return readdirSync(dir, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => join(dir, name))
    .sort();
}
