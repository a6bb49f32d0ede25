import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type ReplayReport, replaySessions } from "../analysis/replay.js";
import { messageOf } from "../basics/errors.js";
import { ACTIONS } from "../config/types.js";
import { jsonObjectIn, readTextFile } from "../node/read-file.js";
import type { Machine } from "../paths/disk.js";
import { piFiles } from "../paths/pi-files.js";
import { expandHome } from "../paths/syntax.js";
import { oneLine } from "../report/printable.js";
import { linesOf } from "./lines.js";
import { counted, EXIT, note, noteDiagnostics, paint, print, printJson } from "./output.js";
import { machinesOf, openPolicy, type PolicyFlags } from "./policy-options.js";

/** Where Pi keeps this project's sessions. */
function sessionDirectory(machine: Machine): string {
  const { agentDir, cwd, home, platform } = machine;
  const chosen =
    process.env.PI_CODING_AGENT_SESSION_DIR || jsonObjectIn(readTextFile(piFiles(machine).global.settings))?.sessionDir;
  if (typeof chosen === "string") return resolve(cwd, expandHome(chosen, home, platform));
  return join(agentDir, "sessions", `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`);
}

/** Oldest first, as their names start with the time, so that a fork comes after what it copies. */
function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [path];
  const names = stats ? readdirSync(path).filter((name) => name.endsWith(".jsonl")) : [];
  if (names.length === 0) throw new Error(`no session file was found at ${path}`);
  return names.sort().map((name) => join(path, name));
}

/** On a terminal it rewrites one line. Elsewhere it writes a line now and then. */
function progressMeter(files: readonly string[]): { show(name: string, calls: number): void; clear(): void } {
  const { isTTY } = process.stderr;
  let due = Date.now() + (isTTY ? 0 : 1000);
  const clear = (): void => void (isTTY && process.stderr.write("\r\x1b[K"));
  function show(name: string, calls: number): void {
    if (Date.now() < due) return;
    due = Date.now() + (isTTY ? 100 : 5000);
    clear();
    process.stderr.write(
      `Replaying session ${files.indexOf(name) + 1} of ${files.length}: ${counted(calls, "call")}${isTTY ? "" : "\n"}`,
    );
  }
  return { show, clear };
}

function savings({ ask, askUnconfined }: ReplayReport): string[] {
  if (askUnconfined === undefined) return [];
  const change = `${ask > askUnconfined ? "add" : "save"} ${counted(Math.abs(askUnconfined - ask), "prompt")}`;
  return ["", `The sandbox would ${change}: ${ask} with it, and ${askUnconfined} without.`];
}

function summary(report: ReplayReport, sessions: number): string[] {
  const share = (count: number): string =>
    `${String(count).padStart(7)}  ${String(Math.round((100 * count) / (report.calls || 1))).padStart(3)}%`;
  const rules = report.suggestions.map(
    ({ surface, pattern, removes }) =>
      `${String(removes).padStart(7)}  ${oneLine(`${surface}: ${JSON.stringify(pattern)}`)}`,
  );
  return [
    `${counted(report.calls, "call")} in ${counted(sessions, "session")}`,
    ...ACTIONS.map((action) => `${share(report[action])}  ${paint(action, action)}`),
    ...savings(report),
    ...(rules.length > 0 ? ["", "Allowing these, in turn, would remove this many prompts:", ...rules] : []),
  ];
}

export async function replayCommand(paths: string[], flags: PolicyFlags): Promise<number> {
  const files = (paths.length > 0 ? paths : [sessionDirectory(machinesOf(flags).real)]).flatMap(filesAt);
  const policy = openPolicy(flags);
  noteDiagnostics(policy.diagnostics);
  const meter = progressMeter(files);
  const report = await replaySessions(
    policy.sources,
    policy.machine,
    files.map((name) => ({ name, lines: linesOf(name) })),
    {
      ...policy.options,
      keepCwd: flags.cwd !== undefined,
      onProgress: meter.show,
      onDamaged(name, line, error) {
        meter.clear();
        note(`${name}:${line}:1: warning: this line is skipped: ${oneLine(messageOf(error))}`);
      },
    },
  );
  meter.clear();
  if (flags.json) printJson(report);
  else print(summary(report, files.length).join("\n"));
  return report.allow === report.calls ? EXIT.ok : EXIT.findings;
}
