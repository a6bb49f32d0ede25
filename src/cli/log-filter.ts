// The flags of `pi-permit log`, and which entries they let through.
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { ACTIONS, type Action } from "../config/types.js";
import { isPathWithinDirectory } from "../engine/path.js";
import type { Machine } from "../paths/disk.js";
import { firstText, type LogEntry } from "./log-entry.js";

export type LogFlags = {
  action?: Action;
  outcome?: string;
  tool?: string;
  session?: string;
  project?: boolean;
  dir?: string;
  since?: number;
  until?: number;
  text?: string;
  limit: number;
  json?: boolean;
  home?: string;
};

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function parseTime(text: string): number {
  const [, count, unit = ""] = /^(\d+)([smhdw])$/.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * (UNIT_MS[unit] ?? 0);
  // With no time of day, JavaScript would take the date for UTC.
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError("Use an age such as 30m, 2h or 7d, or 2026-03-01, or 2026-03-01T14:30.");
  return time;
}

function parseLimit(text: string): number {
  if (text === "all") return Number.POSITIVE_INFINITY;
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Use a whole number from 1, or "all".');
  return Number(text);
}

export const withLogOptions = (command: Command): Command =>
  command
    .argument("[files...]", "log files (default: yours, with the one before it)")
    .addOption(
      new Option("--action <action>", "calls that ran, were put to somebody, or were blocked").choices(ACTIONS),
    )
    .option("--outcome <name>", "with this outcome, such as user_denied or policy_deny")
    .option("--tool <name>", "calls to this tool")
    .option("--session <id>", "from the session whose id starts like this")
    .addOption(new Option("--project", "from sessions in the current directory or below it").conflicts("dir"))
    .option("--dir <dir>", "from sessions in this directory or below it")
    .option("--since <time>", "from this time on: 30m, 2h, 7d, or a date with or without a time", parseTime)
    .option("--until <time>", "before this time", parseTime)
    .option("--text <text>", "with this text in any field, in either case")
    .option("--limit <count>", 'the latest so many, or "all"', parseLimit, 50)
    .option("--json", "print JSON, an entry a line")
    .option("--home <dir>", "the home directory (default: yours)");

const holds = (value: unknown, text: string): boolean =>
  typeof value === "object" && value !== null
    ? Object.values(value).some((each) => holds(each, text))
    : typeof value === "string" && value.toLowerCase().includes(text);

export function filterOf(flags: LogFlags, { platform }: Machine): (entry: LogEntry) => boolean {
  const { action, outcome, tool, session, since, until, text } = flags;
  const dir = flags.project ? "." : flags.dir;
  const dirs = dir === undefined ? [] : [resolve(dir), ...(existsSync(dir) ? [realpathSync(dir)] : [])];
  const isWithin = (cwd = ""): boolean => cwd !== "" && dirs.some((each) => isPathWithinDirectory(cwd, each, platform));
  return ({ fields, ...entry }) =>
    (action === undefined || entry.action === action) &&
    (outcome === undefined || entry.outcome === outcome) &&
    (tool === undefined || fields.toolName === tool) &&
    (session === undefined ||
      [fields.sessionId, fields.requesterSessionId].some((id) => firstText(id)?.startsWith(session))) &&
    (dir === undefined || isWithin(firstText(fields.cwd))) &&
    (since === undefined || entry.time >= since) &&
    (until === undefined || entry.time < until) &&
    (text === undefined || holds(fields, text.toLowerCase()));
}
