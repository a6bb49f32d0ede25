// The tool calls in one line of a Pi session file.
import { isRecord } from "../basics/records.js";
import type { ToolCall } from "../config/types.js";

export type SessionLine = {
  /** On the first line: where the session ran, and whether it starts with a copy of another. */
  header?: { cwd: string; isFork: boolean };
  /** The same in every copy of the entry. */
  id: string;
  calls: ToolCall[];
};

/** Throws if the line is damaged. */
export function readSessionLine(line: string): SessionLine {
  const entry: unknown = JSON.parse(line);
  if (!isRecord(entry) || typeof entry.type !== "string") throw new Error("it is not a session entry");
  const { type, cwd, message } = entry;
  const id = `${entry.id} ${entry.timestamp}`;
  if (type === "session" && typeof cwd === "string")
    return { header: { cwd, isFork: Boolean(entry.parentSession) }, id, calls: [] };
  if (type !== "message" || !isRecord(message)) return { id, calls: [] };
  const blocks = message.role === "assistant" && Array.isArray(message.content) ? message.content : [];
  // The calls that a tool such as codemode made are recorded with its result.
  const nested =
    isRecord(message.nestedCalls) && Array.isArray(message.nestedCalls.calls) ? message.nestedCalls.calls : [];
  const calls = [...blocks.filter((block) => block?.type === "toolCall"), ...nested]
    .filter((call) => typeof call?.name === "string" && isRecord(call.arguments))
    .map((call) => ({ tool: call.name, input: call.arguments }));
  return { id, calls };
}
