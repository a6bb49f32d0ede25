// The incumbent's events, which other extensions listen to.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { DecidedCall } from "../../gate/call.js";
import type { Observer } from "../../gate/gate.js";
import { letsRun, type Outcome } from "../../gate/outcome.js";
import { mainCheck, outcomeFields } from "../../gate/outcome-fields.js";
import {
  PERMISSIONS_DECISION_CHANNEL,
  PERMISSIONS_READY_CHANNEL,
  PERMISSIONS_UI_PROMPT_CHANNEL,
  type PermissionDecisionEvent,
  type PermissionsReadyEvent,
  type PermissionUiPromptEvent,
} from "../../service.js";
import { ignoringErrors } from "../ignoring-errors.js";
import type { Session } from "../session/session.js";
import { agentNameOf } from "./call-fields.js";
import { detailsOf, forwardingOf, originOf } from "./details.js";

/** A listener that throws must not change an outcome. */
function emit(pi: ExtensionAPI, channel: string, build: () => object): void {
  ignoringErrors(() => pi.events.emit(channel, build()));
}

function promptEvent(session: Session, decided: DecidedCall): PermissionUiPromptEvent {
  const { requestId, source, surface, value, agentName, message, payload } = detailsOf(session, decided);
  const forwarding = forwardingOf(decided);
  return { requestId, source, surface, value, agentName, message, request: payload.request, forwarding };
}

function decisionEvent(session: Session, decided: DecidedCall, outcome: Outcome): PermissionDecisionEvent {
  const { id, call, policy, decision } = decided;
  const check = mainCheck(decision);
  return {
    requestId: id,
    surface: check?.surface ?? call.tool,
    value: (check?.place ? undefined : decision.command) ?? check?.value ?? "*",
    result: letsRun(outcome) ? "allow" : "deny",
    resolution: outcomeFields(outcome).resolution,
    origin: originOf(policy, check?.rule, check?.cause.kind),
    agentName: agentNameOf(session, decided),
    matchedPattern: check?.rule?.pattern ?? null,
    forwarding: forwardingOf(decided) ?? undefined,
  };
}

export const eventObserver = (pi: ExtensionAPI, session: Session): Observer => ({
  waiting(decided, who) {
    if (who === "user") emit(pi, PERMISSIONS_UI_PROMPT_CHANNEL, () => promptEvent(session, decided));
  },
  ended(decided, outcome) {
    emit(pi, PERMISSIONS_DECISION_CHANNEL, () => decisionEvent(session, decided, outcome));
  },
});

/** Tells other extensions that the session's service can be used. */
export function emitReady(pi: ExtensionAPI, sessionId: string, asksParent: () => boolean): void {
  emit(pi, PERMISSIONS_READY_CHANNEL, (): PermissionsReadyEvent => ({ sessionId, adjudicatesLocally: !asksParent() }));
}
