// The offer of the set-up in a session, and what follows from the answer.
import { messageOf } from "../../basics/errors.js";
import type { DecidedCall } from "../../gate/call.js";
import type { Gate, Observer } from "../../gate/gate.js";
import type { Answer } from "../../gate/outcome.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { saveDeclined } from "../../setup/declined.js";
import type { Setup } from "../../setup/offer.js";
import { writeToLog } from "../review-log.js";
import { tell } from "./notices.js";
import { processState } from "./process-state.js";
import type { Session } from "./session.js";
import { isSetupDue } from "./setup-due.js";

export const setupOf = async ({ machine }: Session, { sources }: LoadedPolicy): Promise<Setup> =>
  (await import("../../setup/offer.js")).prepareSetup(machine, sources);

/** Only for a tool call of this session's own, which can be decided again. A failure here costs only the offer. */
export async function setupToOffer(
  session: Session,
  { policy, toolCallId, forwarded }: DecidedCall,
): Promise<Setup | undefined> {
  if (toolCallId === undefined || forwarded || !isSetupDue(session, policy)) return undefined;
  const setup = await setupOf(session, policy).catch(() => undefined);
  // The offer covers the sandbox.
  if (setup) processState().hasSuggestedSandbox = true;
  return setup;
}

/** Returns what to tell the user. */
export function declineSetup({ files }: Session): string {
  processState().hasDeclinedSetup = true;
  const text = "The starter policy stays. To be asked less, run /permissions setup.";
  try {
    saveDeclined(files.setup);
    return text;
  } catch (error) {
    return `${text} It will be offered again at the next start: ${messageOf(error)}`;
  }
}

/** Ends a call's way through the gate with no outcome. It is known by its identity, and blocks the call if it is not. */
const DECIDE_AGAIN: Answer = { kind: "failed", message: "The policy changed while this call waited. Make it again." };

/** Accepting approves nothing: the waiting call is decided again, and asks if the new policy says so. */
export function acceptAtPrompt(session: Session, setup: Setup, { id }: DecidedCall): Answer {
  try {
    tell(session.ctx, { text: setup.accept(), level: "info" });
    writeToLog(session, "setup.accepted", { requestId: id });
  } catch (error) {
    processState().hasDeclinedSetup = true;
    tell(session.ctx, { text: messageOf(error), level: "error" });
  }
  return DECIDE_AGAIN;
}

/** The steps must prepare the call afresh, since it may now be confined. */
export const decidingAgain = (gate: Gate): Gate => ({
  ...gate,
  async admit(incoming) {
    const outcome = await gate.admit(incoming);
    return outcome === DECIDE_AGAIN ? gate.admit(incoming) : outcome;
  },
});

/** A call that is to be decided again has not ended. */
export const toldOfLastOutcome = (observer: Observer): Observer => ({
  ...observer,
  ended(decided, outcome) {
    if (outcome !== DECIDE_AGAIN) observer.ended?.(decided, outcome);
  },
});
