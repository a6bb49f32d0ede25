// What a session writes to the review log.
import { messageOf } from "../basics/errors.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import { appendReview } from "../node/review-log.js";
import { callFields } from "./compat/call-fields.js";
import { logEventOf, outcomeFields } from "./compat/outcome.js";
import type { Observer } from "./gate/gate.js";
import type { Session } from "./session/session.js";

/**
 * The log's settings come from `policy`, or from the files as they are now if the line is not about a decision.
 * It does not throw, so a log that cannot be written never changes an outcome.
 */
export function writeToLog(session: Session, event: string, fields: object, policy?: LoadedPolicy): void {
  try {
    const { permissionReviewLog, reviewLogFieldMaxWidth } = (policy ?? session.refreshPolicy()).composition.settings;
    if (permissionReviewLog) appendReview(session.files.logs, event, fields, reviewLogFieldMaxWidth);
  } catch (error) {
    session.tellOnce({ text: `The review log cannot be written: ${messageOf(error)}`, level: "warning" });
  }
}

export const logObserver = (session: Session): Observer => ({
  waiting(decided) {
    writeToLog(session, "permission_request.waiting", callFields(session, decided), decided.policy);
  },
  ended(decided, outcome) {
    const ending = outcomeFields(outcome);
    const event = logEventOf(outcome, ending);
    if (!event) return;
    writeToLog(session, `permission_request.${event}`, { ...callFields(session, decided), ...ending }, decided.policy);
  },
});
