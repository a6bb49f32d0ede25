// What goes into the review log for one call.
import { messageOf } from "../basics/errors.js";
import { appendReview } from "../node/review-log.js";
import type { FullDecision } from "../policy/policy.js";
import { chiefCheck, type Resolution } from "./compat/resolution.js";
import type { IncomingCall } from "./gate/call.js";
import type { Session } from "./session/session.js";

export type Facts = { requestId: string; source: string; agentName: string | null; toolName: string } & Record<
  string,
  string | null | undefined
>;

/** Plain allows are not logged. */
const EVENTS: Record<string, string | undefined> = {
  policy_allow: undefined,
  user_denied: "denied",
  authorizer_denied: "denied",
  session_approved: "session_approved",
  auto_approved: "auto_approved",
  infrastructure_auto_allowed: "infrastructure_auto_allowed",
};

/** A log that cannot be written never changes a decision. */
export function log(session: Session, event: string, fields: object): void {
  try {
    const { permissionReviewLog, reviewLogFieldMaxWidth } = session.refreshPolicy().composition.settings;
    if (permissionReviewLog) appendReview(session.files.logs, event, fields, reviewLogFieldMaxWidth);
  } catch (error) {
    session.tellOnce({ text: `The review log cannot be written: ${messageOf(error)}`, level: "warning" });
  }
}

export function factsOf(
  session: Session,
  { id, source, call, toolCallId, forwarded }: IncomingCall,
  decision: FullDecision,
): Facts {
  const check = chiefCheck(decision);
  const valueOn = (surface: string): string | undefined =>
    decision.checks.find((each) => each.surface === surface)?.value;
  // What a file tool writes is not ours to copy into a log.
  const hasOwnField = decision.command !== undefined || ["write", "edit"].includes(call.tool);
  return {
    requestId: id,
    source,
    agentName: (forwarded ? forwarded.agent : session.agent()) ?? null,
    requesterSessionId: forwarded?.sessionId,
    surface: check?.surface,
    toolCallId,
    toolName: call.tool,
    skillName: valueOn("skill"),
    path: check?.place ? check.value : undefined,
    command: decision.command,
    executedUnit: check?.command?.text,
    target: valueOn("mcp"),
    toolInputPreview: hasOwnField ? undefined : JSON.stringify(call.input),
    matchedPattern: check?.rule?.pattern,
  };
}

/** Without a resolution, it records that the call is waiting for an answer. */
export function review(session: Session, request: IncomingCall, decision: FullDecision, outcome?: Resolution): void {
  const { resolution = "", decidedBy, denialReason, blockedBecause } = outcome ?? {};
  const usual = !outcome ? "waiting" : blockedBecause === undefined ? "approved" : "blocked";
  const event = resolution in EVENTS ? EVENTS[resolution] : usual;
  if (!event) return;
  const facts = factsOf(session, request, decision);
  log(session, `permission_request.${event}`, { ...facts, resolution: outcome?.resolution, denialReason, decidedBy });
}
