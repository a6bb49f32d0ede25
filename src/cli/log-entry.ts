// One line of the review log, whether we wrote it or the incumbent did.
import { isRecord } from "../basics/records.js";
import type { Action } from "../config/types.js";
import { oneLine } from "../report/printable.js";
import { redacting } from "../secrets/redact.js";
import { paint } from "./output.js";

export type Fields = Record<string, unknown>;

export type LogEntry = { time: number; action: Action; outcome: string; fields: Fields };

const PREFIX = /^(permission_request|undo)\./;

const ACTION_OF_EVENT = new Map<string, Action>([
  ["waiting", "ask"],
  ["denied", "deny"],
  ["blocked", "deny"],
  ["changed_unasked", "allow"],
]);

/** The first of the values that is text. */
export const firstText = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === "string" && value !== "");

/** Undefined for a line that is not about a call. Throws if the line is damaged. */
export function readEntry(line: string): LogEntry | undefined {
  const fields: unknown = JSON.parse(line);
  if (!isRecord(fields) || typeof fields.event !== "string") throw new Error("it names no event");
  if (!PREFIX.test(fields.event)) return undefined;
  const time = Date.parse(firstText(fields.timestamp) ?? "");
  if (Number.isNaN(time)) throw new Error("it has no time");
  const event = fields.event.replace(PREFIX, "");
  const action = ACTION_OF_EVENT.get(event) ?? (/(approved|allowed)$/.test(event) ? "allow" : "ask");
  return { time, action, outcome: firstText(fields.resolution) ?? event, fields };
}

/** The incumbent's lines have no version, and its older ones mask nothing. */
export const masked = ({ fields }: LogEntry): Fields =>
  fields.version === undefined ? JSON.parse(JSON.stringify(fields, redacting(Number.POSITIVE_INFINITY))) : fields;

function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}

export function showEntry(entry: LogEntry): string {
  const { time, action, outcome } = entry;
  const { toolName, command, path, target, skillName, toolInputPreview, message, ...rest } = masked(entry);
  const subject = firstText(command, path, target, skillName, toolInputPreview, message) ?? "";
  const [pattern, agent, cause] = [rest.matchedPattern, rest.agentName, rest.cause].map((each) => firstText(each));
  const notes = [
    outcome,
    cause !== "rule" && cause,
    pattern && `rule "${pattern}"`,
    agent && `agent ${agent}`,
    firstText(rest.denialReason),
    typeof rest.undoNumber === "number" && `undo ${rest.undoNumber}`,
  ];
  return [
    paint("dim", localTime(time)),
    paint(action, action.padEnd(5)),
    `${oneLine(firstText(toolName, rest.surface, rest.source) ?? "", 60)} ${oneLine(subject)}`,
    paint("dim", `(${oneLine(notes.filter(Boolean).join(", "))})`),
  ].join("  ");
}
