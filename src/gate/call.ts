// A call on its way through the gate.
import type { ToolCall } from "../config/types.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import type { FullDecision, Placement } from "../policy/check.js";
import type { Approval, Terms } from "../policy/types.js";

/** What is known of a call that a subagent has sent to this session for an answer. */
export type Forwarded = {
  agent: string | undefined;
  sessionId: string;
  /** The subagent's own account of the call, if it did not send the call itself. */
  description: string | undefined;
  /** What the subagent would remember if the user allowed the call for the session. */
  approvals: Approval[];
  /** Our rules, applied for the subagent's name and directory in place of this session's. */
  policy(): LoadedPolicy;
  /** With `policy()`. */
  decide(terms?: Terms): FullDecision;
  /** The subagent's own rules allow reading the file that the call changes. */
  mayShowFile: boolean;
  /** Where the subagent would run it, if that has a sandbox. */
  placement: Placement | undefined;
};

export type IncomingCall = {
  id: string;
  /** What brought the call, such as `tool_call`, or `skill_input` for a `/skill:` command. */
  source: string;
  call: ToolCall;
  /** Only a call that this agent is about to run has one, and only such a call goes through the steps. */
  toolCallId?: string | undefined;
  /** Another tool made it. Only then may calls that came before it be running already. */
  isNested?: boolean;
  signal?: AbortSignal | undefined;
  forwarded?: Forwarded | undefined;
};

/**
 * A call with its decision, and the policy as it stood when the decision was made. Approvers and observers take their
 * settings from this snapshot, so that the prompt, the log and the events all speak of the same policy.
 */
export type DecidedCall = IncomingCall & { policy: LoadedPolicy; terms: Terms; decision: FullDecision };

export const newCallId = (): string => `perm-${crypto.randomUUID()}`;
