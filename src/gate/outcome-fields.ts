// An outcome in the incumbent's words, as the review log, the decision event and a parent's response carry it.

import type { FullCheck, FullDecision } from "../policy/check.js";
import type { Cause } from "../policy/types.js";
import { ABORTED_MESSAGE, type Answer, type AnsweredBy, type ApprovalScope, letsRun, type Outcome } from "./outcome.js";

export type OutcomeFields = {
  resolution: string;
  /** The words of whoever refused. */
  denialReason?: string | undefined;
  decidedBy: { kind: string } & Record<string, unknown>;
};

/** The causes that turn an ask into allow, with the incumbent's nearest resolution. */
const LIFTED: Partial<Record<Cause["kind"], { resolution: string; kind: string }>> = {
  approval: { resolution: "session_approved", kind: "session_approval" },
  yolo: { resolution: "auto_approved", kind: "yolo" },
  "auto-approve": { resolution: "auto_approved", kind: "auto_approve" },
  edits: { resolution: "auto_approved", kind: "mode" },
  infrastructure: { resolution: "infrastructure_auto_allowed", kind: "infrastructure_read" },
};

/** The incumbent reports one check for a call. We give it the first that has the call's action, or was lifted to it. */
export function mainCheck({ action, checks }: FullDecision): FullCheck | undefined {
  const lifted = action === "allow" ? checks.find(({ cause }) => cause.kind in LIFTED) : undefined;
  return lifted ?? checks.find((check) => check.action === action);
}

const failure = (reason: string): OutcomeFields => ({
  resolution: "gate_error",
  decidedBy: { kind: "gate_error", reason },
});

const unavailable = (reason: string): OutcomeFields => ({
  resolution: "confirmation_unavailable",
  decidedBy: { kind: "unavailable", reason },
});

function policyFields(decision: FullDecision, plainResolution: string): OutcomeFields {
  const { cause, rule, surface } = mainCheck(decision) ?? {};
  if (cause?.kind === "error") return failure(cause.detail);
  const plain = { resolution: plainResolution, kind: cause?.kind === "plan" ? "mode" : "rule" };
  const { resolution, kind } = (cause && LIFTED[cause.kind]) ?? plain;
  const pattern = cause?.kind === "approval" ? cause.pattern : rule?.pattern;
  return { resolution, decidedBy: { kind, surface, pattern, file: rule?.source, line: rule?.line } };
}

function answeredBy(by: AnsweredBy): OutcomeFields["decidedBy"] {
  switch (by.kind) {
    case "user":
      return { kind: "user", via: by.via };
    case "authorizer":
      return { kind: "authorizer", name: by.name, verdict: by.said };
    case "parent":
      return { kind: "forwarded", responderSessionId: by.sessionId, decision: by.account };
  }
}

function approvalFields({ by, remembered }: Extract<Answer, { kind: "approved" }>): OutcomeFields {
  const decidedBy = answeredBy(by);
  if (by.kind === "authorizer") return { resolution: "authorizer_allowed", decidedBy };
  if (!remembered) return { resolution: "user_approved", decidedBy };
  // A parent's own account already says what was remembered.
  return {
    resolution: "user_approved_for_session",
    decidedBy: by.kind === "user" ? { ...decidedBy, ...remembered } : decidedBy,
  };
}

function refusalFields({ by, reason }: Extract<Answer, { kind: "refused" }>): OutcomeFields {
  return by.kind === "authorizer"
    ? { resolution: "authorizer_denied", denialReason: reason, decidedBy: { ...answeredBy(by), reason } }
    : { resolution: "user_denied", denialReason: reason, decidedBy: answeredBy(by) };
}

export function outcomeFields(outcome: Outcome): OutcomeFields {
  switch (outcome.kind) {
    case "allowed":
      return policyFields(outcome.decision, "policy_allow");
    case "denied":
      return policyFields(outcome.decision, "policy_deny");
    case "approved":
      return approvalFields(outcome);
    case "refused":
      return refusalFields(outcome);
    case "handed-over":
      return { resolution: outcome.asks ? "agent_asks" : "agent_decides", decidedBy: { kind: "agent" } };
    case "timed-out":
      return { resolution: "prompt_unanswered", decidedBy: { kind: "unanswered" } };
    case "aborted":
      return unavailable(ABORTED_MESSAGE);
    case "unavailable":
      return unavailable(outcome.message);
    case "failed":
      return failure(outcome.message);
  }
}

const SAVED: Partial<Record<ApprovalScope, string>> = {
  project: "user_approved_for_project",
  everywhere: "user_approved_everywhere",
};

/** The log tells a saved approval from one for the session. Those who listen to events know only the incumbent's word. */
export function logFields(outcome: Outcome): OutcomeFields {
  const fields = outcomeFields(outcome);
  const saved = outcome.kind === "approved" && outcome.remembered && SAVED[outcome.remembered.scope];
  return saved ? { ...fields, resolution: saved } : fields;
}

/** The review log's name for an outcome. */
export function logEventOf(outcome: Outcome, { resolution }: OutcomeFields): string {
  if (outcome.kind === "allowed") return resolution === "policy_allow" ? "allowed" : resolution;
  if (outcome.kind === "refused") return "denied";
  if (outcome.kind === "handed-over") return "handed_over";
  return letsRun(outcome) ? "approved" : "blocked";
}
