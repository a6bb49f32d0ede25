// The tool calls in one line of a Pi session file.
import { isRecord } from "../basics/records.js";
import type { ToolCall } from "../config/types.js";

export type SessionLine = {
  /** On the first line: where the session ran, and whether it starts with a copy of another. */
  header?: { cwd: string; isFork: boolean };
  /** The same in every copy of the entry. */
  id: string;
  /** `input` is undefined for a nested call whose arguments were too large for Pi to keep. */
  calls: ToolCall[];
  /** Pi stopped recording the nested calls, so there may have been more. */
  isCutShort?: boolean;
};

/** Pi records no more nested calls for one call of the model's. */
const MOST_NESTED = 256;

const callsAmong = (list: unknown, test: (call: Record<string, unknown>) => boolean): ToolCall[] =>
  (Array.isArray(list) ? list : [])
    .filter((call) => isRecord(call) && typeof call.name === "string" && test(call))
    .map((call) => ({ tool: call.name, input: isRecord(call.arguments) ? call.arguments : undefined }));

/** Throws if the line is damaged. */
export function readSessionLine(line: string): SessionLine {
  const entry: unknown = JSON.parse(line);
  if (!isRecord(entry) || typeof entry.type !== "string") throw new Error("it is not a session entry");
  const { type, cwd, message } = entry;
  const id = `${entry.id} ${entry.timestamp}`;
  if (type === "session" && typeof cwd === "string")
    return { header: { cwd, isFork: Boolean(entry.parentSession) }, id, calls: [] };
  if (type !== "message" || !isRecord(message)) return { id, calls: [] };
  if (message.role === "assistant")
    return { id, calls: callsAmong(message.content, (call) => call.type === "toolCall" && isRecord(call.arguments)) };
  // The calls that a tool such as codemode made are recorded with its result.
  const record = isRecord(message.nestedCalls) ? message.nestedCalls : {};
  const calls = callsAmong(record.calls, () => true);
  return { id, calls, isCutShort: record.complete === false && calls.length >= MOST_NESTED };
}
