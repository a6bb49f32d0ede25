// What a session writes to the review log.
import { messageOf } from "../basics/errors.js";
import type { DecidedCall } from "../gate/call.js";
import type { Observer } from "../gate/gate.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import { appendReview } from "../node/review-log.js";
import { describeCause } from "../report/describe.js";
import { callFields } from "./compat/call-fields.js";
import { logEventOf, logFields, mainCheck } from "./compat/outcome.js";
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

function fieldsOf(session: Session, decided: DecidedCall): object {
  const unsaved = decided.decision.checks.filter(({ cause }) => cause.kind === "unsaved");
  return {
    ...callFields(session, decided),
    cause: mainCheck(decided.decision)?.cause.kind,
    unsaved: [...new Set(unsaved.map((check) => describeCause(check)))].join("\n") || undefined,
  };
}

export const logObserver = (session: Session): Observer => ({
  waiting(decided) {
    writeToLog(session, "permission_request.waiting", fieldsOf(session, decided), decided.policy);
  },
  ended(decided, outcome) {
    const ending = logFields(outcome);
    const event = logEventOf(outcome, ending);
    const { reviewLogAllows, promptTimeoutMs } = decided.policy.composition.settings;
    if (event === "allowed" && !reviewLogAllows) return;
    if (outcome.kind === "timed-out") ending.decidedBy.timeoutMs = promptTimeoutMs;
    writeToLog(session, `permission_request.${event}`, { ...fieldsOf(session, decided), ...ending }, decided.policy);
  },
});
