// How a call can end, and what the model is told when it is blocked.
import type { FullDecision } from "../policy/check.js";
import type { Approval } from "../policy/types.js";
import { describeDenial, type HowToLend, type ShowSource } from "../report/describe.js";

/** How far a remembered approval holds. */
export type ApprovalScope = "session" | "project" | "everywhere";

export type AnsweredBy =
  /** `via` is Pi's mode, such as `tui` or `rpc`. */
  | { kind: "user"; via: string }
  /** `said` is the kind of the authorizer's reply, such as `allow_units`. */
  | { kind: "authorizer"; name: string; said: string | undefined }
  /** `account` is the parent's own record of who answered there. It is logged and never read. */
  | { kind: "parent"; sessionId: string; account: unknown };

/** What came of asking an approver. */
export type Answer =
  | { kind: "approved"; by: AnsweredBy; remembered?: { scope: ApprovalScope; approvals: Approval[] } }
  /** `stops` if the agent's turn is to end with it. */
  | { kind: "refused"; by: AnsweredBy; reason: string | undefined; stops?: boolean }
  /** The agent has permissions of its own. It `asks` the user for us, or else its settings decide. */
  | { kind: "handed-over"; asks: boolean }
  | { kind: "timed-out" }
  | { kind: "aborted" }
  /** There was nobody to ask, as in a run with no UI. */
  | { kind: "unavailable"; message: string }
  /** An approver threw, or a step refused the call. */
  | { kind: "failed"; message: string };

/** The policy allowed or denied the call, or else an approver's answer ended it. */
export type Outcome = { kind: "allowed" | "denied"; decision: FullDecision } | Answer;

export const letsRun = ({ kind }: Outcome): boolean =>
  kind === "allowed" || kind === "approved" || kind === "handed-over";

export const stopsTurn = (outcome: Outcome): boolean => outcome.kind === "refused" && outcome.stops === true;

export const ABORTED_MESSAGE = "The run was aborted before this call was approved.";

function nameOf(by: AnsweredBy): string {
  if (by.kind === "authorizer") return `The authorizer "${by.name}"`;
  return by.kind === "user" ? "The user" : "The parent session";
}

/** Undefined if the call may run. */
export function whyBlocked(outcome: Outcome, shortPath: ShowSource, howToLend?: HowToLend): string | undefined {
  switch (outcome.kind) {
    case "allowed":
    case "approved":
    case "handed-over":
      return undefined;
    case "denied":
      return describeDenial(outcome.decision, shortPath, howToLend);
    case "refused":
      if (outcome.stops) return `${nameOf(outcome.by)} denied this call and ended the turn. Wait for instructions.`;
      return `${nameOf(outcome.by)} denied this call.${outcome.reason ? ` Reason: ${outcome.reason}` : ""}`;
    case "timed-out":
      return "Nobody answered the prompt for this call in time.";
    case "aborted":
      return ABORTED_MESSAGE;
    case "unavailable":
    case "failed":
      return outcome.message;
  }
}
