// One call on its way through the gate, and the points at which others may have a say in it.
import type { ToolCall } from "../../config/types.js";
import type { FullDecision } from "../../policy/policy.js";
import type { Resolution } from "../compat/resolution.js";
import type { Question } from "../prompt/question.js";

export type IncomingCall = {
  id: string;
  source: string;
  call: ToolCall;
  toolCallId?: string;
  signal?: AbortSignal | undefined;
  /** For a subagent's call, which is judged and worded in its own way. */
  forwarded?: {
    agent: string | undefined;
    sessionId: string;
    decide(): FullDecision;
    reword(question: Question): Question;
  };
};

/** What is implemented in compat/. */
export type Adapters = {
  /** The parent's answer, if this session is a subagent that must ask it. */
  relay(request: IncomingCall, decision: FullDecision): Promise<Resolution | undefined>;
  /** A link's answer, or what is still to be asked. */
  authorize(request: IncomingCall, decision: FullDecision): Promise<Resolution | FullDecision>;
  preview(call: ToolCall): string | undefined;
  prompted(request: IncomingCall, decision: FullDecision): void;
  concluded(request: IncomingCall, decision: FullDecision, outcome: Resolution): void;
};

export const newRequestId = (): string => `perm-${crypto.randomUUID()}`;
