// How a call ended, and what decided it, in the incumbent's words.

import type { FullCheck } from "../../policy/check.js";
import type { FullDecision } from "../../policy/policy.js";
import type { Cause } from "../../policy/types.js";
import { describeDenial, type ShowSource } from "../../report/describe.js";
import type { Answer } from "../prompt/question.js";

export type Resolution = {
  resolution: string;
  decidedBy: { kind: string } & Record<string, unknown>;
  /** What the model is told. Absent if the call runs. */
  blockedBecause?: string;
  /** The user's own words. */
  denialReason?: string;
};

const LIFTS: Partial<Record<Cause["kind"], [resolution: string, kind: string]>> = {
  approval: ["session_approved", "session_approval"],
  yolo: ["auto_approved", "yolo"],
  "auto-approve": ["auto_approved", "auto_approve"],
  infrastructure: ["infrastructure_auto_allowed", "infrastructure_read"],
};

/** The check that best stands for a decision. */
export function chiefCheck({ action, checks }: FullDecision): FullCheck | undefined {
  const lifted = action === "allow" ? checks.find(({ cause }) => cause.kind in LIFTS) : undefined;
  return lifted ?? checks.find((check) => check.action === action);
}

/** For a decision of allow or deny. */
export function byPolicy(decision: FullDecision, show: ShowSource): Resolution {
  const { cause, rule, surface } = chiefCheck(decision) ?? {};
  const blockedBecause = decision.action === "allow" ? undefined : describeDenial(decision, show);
  if (cause?.kind === "error")
    return { resolution: "gate_error", decidedBy: { kind: "gate_error", reason: cause.detail }, blockedBecause };
  const [resolution, kind] = (cause && LIFTS[cause.kind]) ?? [`policy_${decision.action}`, "rule"];
  const pattern = cause?.kind === "approval" ? cause.pattern : rule?.pattern;
  return { resolution, decidedBy: { kind, surface, pattern, file: rule?.source, line: rule?.line }, blockedBecause };
}

export const unavailable = (reason: string): Resolution => ({
  resolution: "confirmation_unavailable",
  decidedBy: { kind: "unavailable", reason },
  blockedBecause: reason,
});

export const failed = (reason: string): Resolution => ({
  resolution: "gate_error",
  decidedBy: { kind: "gate_error", reason },
  blockedBecause: reason,
});

export function byUser(answer: Answer, via: string): Resolution {
  const decidedBy = { kind: "user", via };
  switch (answer.kind) {
    case "once":
      return { resolution: "user_approved", decidedBy };
    case "remember":
      return {
        resolution: "user_approved_for_session",
        decidedBy: { ...decidedBy, scope: answer.scope, approvals: answer.approvals },
      };
    case "deny": {
      const blockedBecause = `The user denied this call.${answer.reason ? ` Reason: ${answer.reason}` : ""}`;
      return { resolution: "user_denied", decidedBy, blockedBecause, denialReason: answer.reason || undefined };
    }
    case "timeout":
      return {
        resolution: "prompt_unanswered",
        decidedBy: { kind: "unanswered" },
        blockedBecause: "Nobody answered the prompt for this call in time.",
      };
    case "abort":
      return unavailable("The run was aborted before this call was approved.");
  }
}
