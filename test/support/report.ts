// Works out what became of each scripted call.
import type { PiEvent } from "./rpc-client.js";
import type { Dialog, ScriptedCall } from "./script.js";
import type { Content, ModelRequest } from "./scripted-model.js";

/** unavailable: an unknown or hidden tool. invalid: Pi's schema check refused the call before any gate saw it. */
export type Outcome = "ran" | "blocked" | "unavailable" | "invalid" | "not-reached";

export interface CallResult {
  id: string;
  tool: string;
  input: object;
  /** Pi executed the tool. It may still have failed: see `isError`. */
  ran: boolean;
  outcome: Outcome;
  /** What the model was sent; for a nested call, what the calling tool got. */
  text?: string;
  isError?: boolean;
  /** The input after all tool_call handlers. */
  ranInput?: object;
  /** Includes the dialogs of nested calls. */
  dialogs: Dialog[];
  /** Calls made through codemode or `ctx.executeTool`. */
  nested: CallResult[];
}

export interface Report {
  calls: CallResult[];
  /** The raw bodies that the model received. */
  requests: ModelRequest[];
  /** As of the last request. */
  offeredTools: string[];
  systemPrompt: string;
}

interface Evidence {
  requests: ModelRequest[];
  /** The input of each call that executed, by id. */
  executed: Map<string, object>;
  events: PiEvent[];
  dialogs: Dialog[];
}

export function buildReport(script: ScriptedCall[], { requests, executed, events, dialogs }: Evidence): Report {
  const sentToModel = new Map(
    requests
      .flatMap((request) => request.messages)
      .filter((message) => message.role === "tool")
      .map((message) => [message.tool_call_id, textOf(message.content)]),
  );

  function resultOf({ id, tool, input }: Pick<ScriptedCall, "id" | "tool" | "input">): CallResult {
    const end = events.find((event) => event.type === "tool_execution_end" && event.toolCallId === id);
    const text = sentToModel.get(id) ?? (end && textOf(end.result?.content));
    const ran = executed.has(id);
    return {
      id,
      tool,
      input,
      ran,
      outcome: ran ? "ran" : whyNotRun(text),
      text,
      isError: end?.isError,
      ranInput: executed.get(id),
      dialogs: dialogs.filter(({ callId }) => callId === id || callId?.startsWith(`${id}/`)),
      nested: events
        .filter((event) => event.type === "tool_execution_start" && event.parentToolCallId === id)
        .map(({ toolCallId = "", toolName = "", args = {} }) =>
          resultOf({ id: toolCallId, tool: toolName, input: args }),
        ),
    };
  }

  const { tools = [], messages = [] } = requests.at(-1) ?? {};
  return {
    calls: script.map(resultOf),
    requests,
    offeredTools: tools.flatMap((tool) => (tool.function ?? tool.custom)?.name ?? []),
    systemPrompt: messages
      .filter(({ role }) => role === "system" || role === "developer")
      .map(({ content }) => textOf(content))
      .join("\n"),
  };
}

function whyNotRun(text: string | undefined): Outcome {
  if (text === undefined) return "not-reached";
  if (/^Tool \S+ not found/.test(text)) return "unavailable";
  return text.startsWith("Validation failed for tool") ? "invalid" : "blocked";
}

function textOf(content: Content | undefined): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
}
