// What a prompt shows and what it gives back, whichever way it is drawn.

import type { ApprovalScope } from "../../gate/outcome.js";
import type { Approval } from "../../policy/types.js";
import type { Setup } from "../../setup/offer.js";
import type { Span } from "../../shell/types.js";
import type { Change } from "./change.js";

export type Question = {
  /** One line that says who wants which tool. Like `items`, it is already safe to print. */
  title: string;
  /** The shell command or the tool's input, with the parts that need the answer, riskiest first. It is raw: pass it through `visible`. */
  source: { text: string; highlights: Span[] } | undefined;
  /** For `edit` and `write`, in place of the source. */
  change?: Change | undefined;
  items: { subject: string; why: string }[];
  /** What a choice that remembers would store. Empty if this call can only be allowed once. */
  approvals: Approval[];
  /** The patterns that a saved deny would have. */
  denies?: Approval[];
  /** Edits mode would allow the call. */
  offersEdits?: boolean;
  /** The call is part of a turn, which can be ended. */
  offersStop?: boolean;
  /** For a user with no config. */
  setup?: Setup | undefined;
  /** No call is waiting. */
  isOnlySetup?: boolean;
};

export type DenyScope = "project" | "global";

export type UserAnswer =
  | { kind: "once" | "edits" | "stop" | "setup" }
  | { kind: "save-deny"; scope: DenyScope; denies: Approval[] }
  | { kind: "remember"; scope: ApprovalScope; approvals: Approval[] }
  | { kind: "deny"; reason?: string }
  | { kind: "timeout" | "abort" };

/** In the order in which they are listed. */
const LABELS = {
  once: "Allow once",
  session: "Allow for this session",
  project: "Always allow in this project",
  everywhere: "Always allow everywhere",
  deny: "Deny",
  reason: "Deny with a reason",
  edits: "Allow, and accept edits from now on",
  stop: "Deny and stop",
  denyInProject: "Always deny in this project",
  denyEverywhere: "Always deny everywhere",
  setup: "Set up pi-permit, so that everyday work needs no prompt",
};

export type Choice = keyof typeof LABELS;

/** `patterns` is empty unless the choice stores some. */
export type Offer = { choice: Choice; label: string; patterns: Approval[] };

export const savesDeny = (choice: Choice): choice is "denyInProject" | "denyEverywhere" =>
  choice === "denyInProject" || choice === "denyEverywhere";

const approves = (choice: Choice): choice is ApprovalScope =>
  choice === "session" || choice === "project" || choice === "everywhere";

export function offersOf({ approvals, denies = [], offersEdits, offersStop, setup }: Question): Offer[] {
  const isOffered: Partial<Record<Choice, boolean>> = { edits: !!offersEdits, stop: !!offersStop, setup: !!setup };
  return (Object.keys(LABELS) as Choice[]).flatMap((choice) => {
    const patterns = approves(choice) ? approvals : savesDeny(choice) ? denies : undefined;
    const isOut = patterns?.length === 0 || isOffered[choice] === false;
    return isOut ? [] : [{ choice, label: LABELS[choice], patterns: patterns ?? [] }];
  });
}

export function answerFor(choice: Choice, patterns: Approval[]): UserAnswer {
  if (approves(choice)) return { kind: "remember", scope: choice, approvals: patterns };
  if (savesDeny(choice))
    return { kind: "save-deny", scope: choice === "denyInProject" ? "project" : "global", denies: patterns };
  return { kind: choice === "reason" ? "deny" : choice };
}
