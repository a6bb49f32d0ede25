// Answers Pi's RPC dialogs from a script.
import type { PiEvent } from "./rpc-client.js";
import { type Answer, type Dialog, NO_ANSWER, type RunningPi, type ScriptedCall } from "./script.js";

const DIALOG_METHODS = new Set(["select", "confirm", "input", "editor"]);

export interface UserOptions {
  /** For dialogs that a call's own answers do not cover. */
  answers?: Answer[];
  /** Once those run out; the dialog is marked `unscripted`. Default: cancel. */
  defaultAnswer?: Answer;
}

export function scriptedUser(script: ScriptedCall[], options: UserOptions) {
  const dialogs: Dialog[] = [];
  const shared = [...(options.answers ?? [])];
  let callId: string | undefined;

  function nextAnswer(dialog: Dialog): Answer {
    const own = script.find((call) => call.id === callId?.split("/")[0])?.answers;
    const queue = own?.length ? own : shared;
    if (queue.length > 0) return queue.shift() ?? null;
    dialog.unscripted = true;
    return options.defaultAnswer ?? null;
  }

  async function onEvent(event: PiEvent, pi: RunningPi): Promise<void> {
    if (event.type === "tool_execution_start") callId = event.toolCallId;
    if (event.type === "turn_end") callId = undefined;
    const { type, id, method = "", title = "" } = event;
    if (type !== "extension_ui_request" || !DIALOG_METHODS.has(method)) return;

    const dialog: Dialog = {
      method,
      title,
      message: event.message as string | undefined,
      options: event.options,
      callId,
    };
    dialogs.push(dialog);
    const answer = nextAnswer(dialog);
    const reply = typeof answer === "function" ? await answer(dialog, pi) : answer;
    if (reply === NO_ANSWER) return;
    dialog.answer = reply === null ? null : valueFor(dialog, reply);
    const body =
      reply === null ? { cancelled: true } : { [method === "confirm" ? "confirmed" : "value"]: dialog.answer };
    pi.send({ type: "extension_ui_response", id, ...body });
  }

  return { dialogs, onEvent };
}

function valueFor(
  { method, title, options = [] }: Dialog,
  reply: string | RegExp | number | boolean,
): string | boolean {
  if (method === "select") {
    const choice = options.find((label, index) =>
      reply instanceof RegExp ? reply.test(label) : reply === label || reply === index,
    );
    if (choice === undefined) throw new Error(`Answer ${reply} matches none of ${JSON.stringify(options)}`);
    return choice;
  }
  if (method === "confirm" ? typeof reply === "boolean" : typeof reply === "string") return reply as string | boolean;
  throw new Error(`Answer ${reply} does not fit the ${method} dialog ${JSON.stringify(title)}`);
}
