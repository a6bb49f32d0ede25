// What a session writes to the review log.
import { messageOf } from "../basics/errors.js";
import type { Observer } from "../gate/gate.js";
import { reviewObserver } from "../gate/review.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import { appendReview } from "../node/review-log.js";
import { callFields } from "./compat/call-fields.js";
import type { Session } from "./session/session.js";

/**
 * The log's settings come from `policy`, or from the files as they are now if the line is not about a decision.
 * It does not throw, so a log that cannot be written never changes an outcome.
 */
export function writeToLog(session: Session, event: string, fields: object, policy?: LoadedPolicy): void {
  try {
    const current = policy ?? session.policy.current();
    const { permissionReviewLog, reviewLogFieldMaxWidth: width } = current.composition.settings;
    const writer = { sessionId: session.id, cwd: session.machine.cwd };
    if (permissionReviewLog)
      appendReview(session.files.logs, event, fields, width, writer, session.masks.known(current));
  } catch (error) {
    session.notices.once({ text: `The review log cannot be written: ${messageOf(error)}`, level: "warning" });
  }
}

export const logObserver = (session: Session): Observer =>
  reviewObserver((decided, event, fields) =>
    writeToLog(session, event, { ...callFields(session, decided), ...fields }, decided.policy),
  );
