// A subagent's side of forwarding: leave a request, and wait for the answer as long as the parent lives.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../basics/errors.js";
import { isApproval } from "../../node/approvals-file.js";
import type { FullDecision } from "../../policy/policy.js";
import { suggestApprovals } from "../../policy/suggest.js";
import type { Approval } from "../../policy/types.js";
import { detailsOf } from "../compat/details.js";
import { byUser, type Resolution, unavailable } from "../compat/resolution.js";
import type { IncomingCall } from "../gate/call.js";
import { review } from "../review-log.js";
import { remember } from "../session/approvals.js";
import type { Session } from "../session/session.js";
import { ancestorsOf, isSubagent } from "./ancestors.js";
import {
  EXTRAS_VERSION,
  extrasOf,
  isServing,
  type Message,
  mailboxOf,
  POLL_MS,
  readMessage,
  removeMessage,
  writeMessage,
} from "./mailbox.js";

/** A parent that is starting or reloading gets this long to show up. */
const UNSERVED_MS = 2000;

function requestFile(
  session: Session,
  request: IncomingCall,
  decision: FullDecision,
  parent: string,
  grants: Approval[],
): Message {
  const details = detailsOf(session, request, decision);
  const { source, surface, value, message, payload, sessionApproval, accessIntent, agentName } = details;
  const requesterAgentName = agentName ?? "unknown";
  const principal = { sessionId: session.id, agentName: requesterAgentName };
  return {
    id: request.id,
    createdAt: Date.now(),
    requesterSessionId: session.id,
    targetSessionId: parent,
    requesterAgentName,
    source,
    surface,
    value,
    message,
    payload,
    sessionApproval,
    accessIntent: { ...accessIntent, requesterCwd: session.machine.cwd, principal },
    piPermit: { version: EXTRAS_VERSION, call: request.call, grants, pid: process.pid },
  };
}

async function accept(session: Session, response: Message, suggested: Approval[]): Promise<Resolution> {
  const { approved, state, denialReason, responderSessionId } = response;
  const decidedBy = { kind: "forwarded", responderSessionId, decision: response.decidedBy };
  if (approved !== true || (state !== "approved" && state !== "approved_for_session")) {
    const reason = typeof denialReason === "string" ? denialReason : undefined;
    const blockedBecause = `The parent session denied this call.${reason ? ` Reason: ${reason}` : ""}`;
    return { resolution: "user_denied", decidedBy, blockedBecause, denialReason: reason };
  }
  if (state === "approved") return { resolution: "user_approved", decidedBy };
  const { grants = suggested.some(({ exact }) => exact) ? [] : suggested } = extrasOf(response);
  await remember(session, "session", Array.isArray(grants) ? grants.filter(isApproval) : []);
  return { resolution: "user_approved_for_session", decidedBy };
}

/** Undefined if the parent has gone and this session can prompt by itself. */
async function askParent(
  session: Session,
  request: IncomingCall,
  decision: FullDecision,
  parent: string,
): Promise<Resolution | undefined> {
  const { requests, responses } = mailboxOf(session, parent);
  const [outgoing, incoming] = [join(requests, `${request.id}.json`), join(responses, `${request.id}.json`)];
  const { forwardingTimeoutMs } = session.refreshPolicy().composition.settings;
  const grants = suggestApprovals(decision, session.machine);
  const started = Date.now();
  const giveUp = (why: string): Resolution =>
    unavailable(`This call needs approval from the parent session, but ${why}.`);
  try {
    review(session, request, decision);
    writeMessage(outgoing, requestFile(session, request, decision, parent, grants));
    for (let served = started; !existsSync(incoming); await sleep(POLL_MS)) {
      if (request.signal?.aborted) return byUser({ kind: "abort" }, session.ctx.mode);
      if (isServing(session, parent)) served = Date.now();
      if (Date.now() - served >= UNSERVED_MS)
        return session.ctx.hasUI ? undefined : giveUp("that session is gone or is not answering");
      // A parent writes its response before it removes the request.
      if (!existsSync(outgoing) && !existsSync(incoming)) return giveUp("that session dropped the request");
      if (Date.now() - started >= forwardingTimeoutMs) return giveUp("no answer came in time");
    }
    const response = readMessage(incoming);
    const isOurs =
      response?.responderSessionId === parent &&
      typeof response.respondedAt === "number" &&
      response.respondedAt >= started;
    return isOurs ? await accept(session, response, grants) : giveUp("its answer was malformed or stale");
  } catch (error) {
    return giveUp(`the request failed: ${messageOf(error)}`);
  } finally {
    // The parent closes its prompt when the request goes.
    removeMessage(outgoing);
    removeMessage(incoming);
  }
}

/** The session to ask instead of the user. A child with a UI of its own uses that once its parent is gone. */
export function parentToAsk(session: Session): string | undefined {
  const ancestors = ancestorsOf(session);
  return ancestors.find((id) => isServing(session, id)) ?? (session.ctx.hasUI ? undefined : ancestors[0]);
}

export async function relay(
  session: Session,
  request: IncomingCall,
  decision: FullDecision,
): Promise<Resolution | undefined> {
  const parent = parentToAsk(session);
  if (parent !== undefined) return askParent(session, request, decision, parent);
  const isOrphan =
    !session.ctx.hasUI &&
    isSubagent(session) &&
    session.refreshPolicy().composition.settings.authorizerChain.length === 0;
  return isOrphan
    ? unavailable("This call needs approval, but this subagent has no UI and was not told its parent session.")
    : undefined;
}
