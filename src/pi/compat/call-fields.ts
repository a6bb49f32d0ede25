// A call under the incumbent's field names, as the review log and the authorizers get it.
import type { DecidedCall } from "../../gate/call.js";
import { type CallFields, callFields as fieldsOf } from "../../gate/review.js";
import type { Session } from "../session/session.js";

export const agentNameOf = (session: Session, { forwarded }: DecidedCall): string | null =>
  (forwarded ? forwarded.agent : session.policy.agent()) ?? null;

export const callFields = (session: Session, decided: DecidedCall): CallFields =>
  fieldsOf(decided, agentNameOf(session, decided));
