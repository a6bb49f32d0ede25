// What a test tells the scripted model to call, and the scripted user to answer.
import type { RpcClient } from "./rpc-client.js";

/** Leaves a dialog open, for example because the answer function aborted the run instead. */
export const NO_ANSWER = Symbol("no answer");

/** For select: the exact label, a RegExp or an index. For confirm: a boolean. For input and editor: text. Null cancels. */
export type Reply = string | RegExp | number | boolean | null | typeof NO_ANSWER;

/** A function runs while its dialog is open. */
export type Answer = Reply | ((dialog: Dialog, pi: RunningPi) => Reply | Promise<Reply>);

export interface RunningPi extends Pick<RpcClient, "send" | "rpc"> {
  pid: number;
}

export interface Dialog {
  method: string;
  title: string;
  message?: string;
  options?: string[];
  /** The call that Pi started last. Among concurrent nested calls that may be a sibling of the one asked about. */
  callId?: string;
  /** What was sent: null for a cancel, absent for `NO_ANSWER`. */
  answer?: string | boolean | null;
  /** The scripted answers had run out. */
  unscripted?: true;
}

export interface Call {
  tool: string;
  input: object;
  /** For this call's dialogs, those of its nested calls included, in order. */
  answers?: Answer[];
  /** Runs just before the model issues the call, for example to edit a config mid-session. */
  before?: () => unknown;
}

export interface ScriptedCall extends Call {
  id: string;
  answers: Answer[];
}

/** Groups calls into model turns and numbers them. Answers are copied, because a run uses them up. */
export function toTurns(calls: (Call | Call[])[]): ScriptedCall[][] {
  let count = 0;
  return calls.map((turn) =>
    [turn].flat().map((call) => ({ ...call, id: `call_${count++}`, answers: [...(call.answers ?? [])] })),
  );
}
