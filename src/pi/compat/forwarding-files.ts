// The request that a subagent writes and the response that its parent writes, in the incumbent's formats.
import type { DecidedCall } from "../../gate/call.js";
import { type Answer, type AnsweredBy, letsRun, type Outcome, stopsTurn, whyBlocked } from "../../gate/outcome.js";
import { outcomeFields } from "../../gate/outcome-fields.js";
import { isApproval } from "../../node/approvals-file.js";
import type { Approval } from "../../policy/types.js";
import { mayShowFile } from "../prompt/change.js";
import type { Session } from "../session/session.js";
import { EXTRAS_VERSION, extrasOf, type Message } from "../subagents/mailbox.js";
import { detailsOf } from "./details.js";

/** `suggested` is what "allow for this session" would remember. */
export function requestFile(session: Session, decided: DecidedCall, parentId: string, suggested: Approval[]): Message {
  const details = detailsOf(session, decided);
  const { source, surface, value, message, payload, sessionApproval, accessIntent, agentName } = details;
  const requesterAgentName = agentName ?? "unknown";
  const principal = { sessionId: session.id, agentName: requesterAgentName };
  return {
    id: decided.id,
    createdAt: Date.now(),
    requesterSessionId: session.id,
    targetSessionId: parentId,
    requesterAgentName,
    source,
    surface,
    value,
    message,
    payload,
    sessionApproval,
    accessIntent: { ...accessIntent, requesterCwd: session.machine.cwd, principal },
    piPermit: {
      version: EXTRAS_VERSION,
      call: decided.call,
      grants: suggested,
      pid: process.pid,
      placement: decided.decision.placement,
      mayShowFile: mayShowFile(decided.policy, decided.call),
    },
  };
}

/** `suggested` is what the request offered to remember. */
export function responseFile(session: Session, request: Message, suggested: Approval[], outcome: Outcome): Message {
  const remembered = outcome.kind === "approved" && outcome.by.kind === "user" ? outcome.remembered : undefined;
  // A subagent that runs the incumbent remembers the patterns that it sent. If the user edited them, it gets one call.
  const isFromPiPermit = extrasOf(request).call !== undefined;
  const isForSession =
    remembered?.scope === "session" &&
    (isFromPiPermit || JSON.stringify(remembered.approvals) === JSON.stringify(suggested));
  // The subagent words a person's refusal itself, and needs only the reason.
  const isByPerson = outcome.kind === "refused" && outcome.by.kind !== "authorizer";
  const denialReason = isByPerson ? outcome.reason : whyBlocked(outcome, session.shortPath);
  const approved = letsRun(outcome);
  const approval = isForSession ? "approved_for_session" : "approved";
  const refusal = denialReason ? "denied_with_reason" : "denied";
  return {
    approved,
    state: approved ? approval : refusal,
    denialReason,
    responderSessionId: session.id,
    respondedAt: Date.now(),
    decidedBy: outcomeFields(outcome).decidedBy,
    piPermit: { version: EXTRAS_VERSION, grants: remembered?.approvals, stops: stopsTurn(outcome) || undefined },
  };
}

/** Reads a parent's response. Whatever is not clearly an approval is a refusal. */
export function answerIn(response: Message, parentId: string, suggested: Approval[]): Answer {
  const { approved, state, denialReason } = response;
  const by: AnsweredBy = { kind: "parent", sessionId: parentId, account: response.decidedBy };
  if (approved !== true && extrasOf(response).stops === true)
    return { kind: "refused", by, reason: undefined, stops: true };
  if (approved !== true || (state !== "approved" && state !== "approved_for_session"))
    return { kind: "refused", by, reason: typeof denialReason === "string" ? denialReason : undefined };
  if (state === "approved") return { kind: "approved", by };
  // The incumbent names no patterns in its response. It showed its user those that we suggested, unless one was exact.
  const { grants = suggested.some(({ exact }) => exact) ? [] : suggested } = extrasOf(response);
  const approvals = Array.isArray(grants) ? grants.filter(isApproval) : [];
  return { kind: "approved", by, remembered: { scope: "session", approvals } };
}
