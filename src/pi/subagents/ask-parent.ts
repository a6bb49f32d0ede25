// A subagent's side of forwarding: leave a request, and wait for the answer as long as the parent lives.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../basics/errors.js";
import type { DecidedCall } from "../../gate/call.js";
import type { Approver, Pass } from "../../gate/gate.js";
import type { Answer } from "../../gate/outcome.js";
import { suggestToRemember } from "../../policy/advice/suggest-outside.js";
import { answerIn, requestFile } from "../compat/forwarding-files.js";
import { remember } from "../session/approvals.js";
import type { Session } from "../session/session.js";
import { ancestorsOf, isSubagent } from "./ancestors.js";
import { isServing, mailboxOf, POLL_MS, readMessage, removeMessage, writeMessage } from "./mailbox.js";

/** A parent that is starting or reloading gets this long to show up. */
const UNSERVED_MS = 2000;

const giveUp = (why: string): Answer => ({
  kind: "unavailable",
  message: `This call needs approval from the parent session, but ${why}.`,
});

/** Passes if the parent has gone and this session can prompt by itself. */
async function askParent(
  session: Session,
  decided: DecidedCall,
  parentId: string,
  onWait: () => void,
): Promise<Answer | Pass> {
  const { id, signal, policy, decision } = decided;
  const { requests, responses } = mailboxOf(session, parentId);
  const [outgoing, incoming] = [join(requests, `${id}.json`), join(responses, `${id}.json`)];
  const { forwardingTimeoutMs } = policy.composition.settings;
  const suggested = suggestToRemember(decision, policy);
  const started = Date.now();
  try {
    onWait();
    writeMessage(outgoing, requestFile(session, decided, parentId, suggested));
    for (let served = started; !existsSync(incoming); await sleep(POLL_MS)) {
      if (signal?.aborted) return { kind: "aborted" };
      if (isServing(session, parentId)) served = Date.now();
      if (Date.now() - served >= UNSERVED_MS)
        return session.ctx.hasUI ? { kind: "pass", decision } : giveUp("that session is gone or is not answering");
      // A parent writes its response before it removes the request.
      if (!existsSync(outgoing) && !existsSync(incoming)) return giveUp("that session dropped the request");
      if (Date.now() - started >= forwardingTimeoutMs) return giveUp("no answer came in time");
    }
    const response = readMessage(incoming);
    const isOurs =
      response?.responderSessionId === parentId &&
      typeof response.respondedAt === "number" &&
      response.respondedAt >= started;
    if (!isOurs) return giveUp("its answer was malformed or stale");
    const answer = answerIn(response, parentId, suggested);
    if (answer.kind === "approved" && answer.remembered)
      await remember(session, answer.remembered.scope, answer.remembered.approvals);
    return answer;
  } catch (error) {
    return giveUp(`the request failed: ${messageOf(error)}`);
  } finally {
    // The parent closes its prompt when the request goes.
    removeMessage(outgoing);
    removeMessage(incoming);
  }
}

/** The session to ask instead of the user. A subagent with a UI of its own uses that once its parent is gone. */
export function parentToAsk(session: Session): string | undefined {
  const ancestors = ancestorsOf(session);
  return ancestors.find((id) => isServing(session, id)) ?? (session.ctx.hasUI ? undefined : ancestors[0]);
}

export const parentApprover = (session: Session): Approver => ({
  wants: ({ decision }) => decision.action === "ask",
  async answer(decided, onWait) {
    const parentId = parentToAsk(session);
    if (parentId !== undefined) return askParent(session, decided, parentId, () => onWait("parent"));
    const { policy, decision } = decided;
    const othersMayAnswer = session.ctx.hasUI || policy.composition.settings.authorizerChain.length > 0;
    if (othersMayAnswer || !isSubagent(session)) return { kind: "pass", decision };
    const message = "This call needs approval, but this subagent has no UI and was not told its parent session.";
    return { kind: "unavailable", message };
  },
});
