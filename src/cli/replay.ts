import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { piFiles } from "../agents/pi/files.js";
import { type ListedCall, type ReplayReport, replaySessions } from "../analysis/replay.js";
import { isSandboxOn } from "../analysis/setting-changes.js";
import { messageOf } from "../basics/errors.js";
import { isRecord } from "../basics/records.js";
import type { Mode } from "../config/modes.js";
import { valueField } from "../config/surfaces.js";
import { ACTIONS } from "../config/types.js";
import { createMasks } from "../gate/masks.js";
import { jsonObjectIn, readTextFile } from "../node/read-file.js";
import { openKnownSecrets } from "../node/secrets.js";
import type { Machine } from "../paths/disk.js";
import { expandHome } from "../paths/syntax.js";
import { counted, oneLine } from "../report/printable.js";
import { redacting } from "../secrets/redact.js";
import { linesOf } from "./lines.js";
import { EXIT, note, noteDiagnostics, paint, print, printJson } from "./output.js";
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

function gaps({ undecided, cutShort }: ReplayReport): string[] {
  const lines = [
    undecided > 0 && `Not decided: ${counted(undecided, "nested call")} whose arguments Pi did not keep.`,
    cutShort > 0 && `Not seen: any further nested calls of ${counted(cutShort, "call")}, where Pi stopped recording.`,
  ].filter((line) => line !== false);
  return lines.length > 0 ? ["", ...lines] : [];
}

/** The reasons that are shown for one call. */
const MOST_REASONS = 3;

function callLines({ line, action, tool, input, reasons }: ListedCall): string[] {
  const value = isRecord(input) ? input[valueField(tool)] : "";
  const word = action === "undecided" ? "?   " : paint(action, action.padEnd(4));
  const more = reasons.length > MOST_REASONS ? [`and ${reasons.length - MOST_REASONS} more`] : [];
  return [
    `${String(line).padStart(7)}  ${word}  ${oneLine(tool, 80)} ${oneLine(typeof value === "string" ? value : JSON.stringify(input))}`.trimEnd(),
    ...[...reasons.slice(0, MOST_REASONS), ...more].map(
      (reason) => `${" ".repeat(15)}${paint("dim", oneLine(reason, 600))}`,
    ),
  ];
}

const listing = (calls: readonly ListedCall[]): string[] =>
  calls.flatMap((call, at) => [
    ...(calls[at - 1]?.session === call.session ? [] : [paint("bold", oneLine(call.session, 4096))]),
    ...callLines(call),
    ...(calls[at + 1]?.session === call.session ? [] : [""]),
  ]);

function summary(report: ReplayReport, sessions: number, mode: Mode): string[] {
  const share = (count: number): string =>
    `${String(count).padStart(7)}  ${String(Math.round((100 * count) / (report.calls || 1))).padStart(3)}%`;
  const rules = report.suggestions.map(
    ({ surface, pattern, removes }) =>
      `${String(removes).padStart(7)}  ${oneLine(`${surface}: ${JSON.stringify(pattern)}`)}`,
  );
  return [
    `${counted(report.calls, "call")} in ${counted(sessions, "session")}${mode === "ask" ? "" : `, in ${mode} mode`}`,
    ...ACTIONS.map((action) => `${share(report[action])}  ${paint(action, action)}`),
    ...gaps(report),
    ...savings(report),
    ...(rules.length > 0 ? ["", "Allowing these, in turn, would remove this many prompts:", ...rules] : []),
  ];
}

export async function replayCommand(paths: string[], flags: PolicyFlags & { list?: boolean }): Promise<number> {
  const files = (paths.length > 0 ? paths : [sessionDirectory(machinesOf(flags).real)]).flatMap(filesAt);
  const policy = openPolicy(flags);
  noteDiagnostics(policy.diagnostics);
  if (!flags.confined && isSandboxOn(policy.composition.settings, policy.machine))
    note("The config turns the sandbox on. To decide as it would, pass --confined.");
  const listed: ListedCall[] = [];
  const masks = createMasks(openKnownSecrets(process.env), () => []);
  const masked = <Data>(data: Data): Data =>
    JSON.parse(JSON.stringify(data, redacting(Number.POSITIVE_INFINITY, masks.known(policy))));
  const meter = progressMeter(files);
  const found = await replaySessions(
    policy.sources,
    policy.machine,
    files.map((name) => ({ name, lines: linesOf(name) })),
    {
      ...policy.options,
      keepCwd: flags.cwd !== undefined,
      onProgress: meter.show,
      onListed: flags.list ? (call) => listed.push(masked(call)) : undefined,
      onDamaged(name, line, error) {
        meter.clear();
        note(`${name}:${line}:1: warning: this line is skipped: ${oneLine(messageOf(error))}`);
      },
    },
  );
  meter.clear();
  // A suggested rule may quote a whole command.
  const report = masked(found);
  if (flags.json) printJson({ ...report, ...(flags.list && { listed }) });
  else print([...listing(listed), ...summary(report, files.length, policy.mode)].join("\n"));
  return report.ask + report.deny + report.undecided + report.cutShort === 0 ? EXIT.ok : EXIT.findings;
}
