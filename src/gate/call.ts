// A call on its way through the gate.
import type { ToolCall } from "../config/types.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import type { FullDecision, Placement } from "../policy/check.js";
import type { CompiledPolicy } from "../policy/policy.js";
import type { Approval } from "../policy/types.js";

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
  /** By default with `policy()`. */
  decide(policy?: CompiledPolicy): FullDecision;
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
  toolCallId?: string | undefined;
  signal?: AbortSignal | undefined;
  forwarded?: Forwarded | undefined;
  /** It is decided as a call that the sandbox holds. */
  confined?: boolean | undefined;
  /** Why it may not run, whatever the policy and the user would say. */
  refusal?: string | undefined;
  /** The last step for a call that may run. It blocks the call if it gives a reason, or throws. */
  beforeRun?: ((decided: DecidedCall, hasWaited: boolean) => string | undefined) | undefined;
};

/**
 * A call with its decision, and the policy as it stood when the decision was made. Approvers and observers take their
 * settings from this snapshot, so that the prompt, the log and the events all speak of the same policy.
 */
export type DecidedCall = IncomingCall & { policy: LoadedPolicy; decision: FullDecision };

export const newCallId = (): string => `perm-${crypto.randomUUID()}`;
