// What a prompt shows and what it gives back, whichever way it is drawn.
import type { Approval } from "../../policy/types.js";
import type { Span } from "../../shell/types.js";
import type { ApprovalScope } from "../gate/outcome.js";

export type Question = {
  /** One line that says who wants which tool. Like `items`, it is already safe to print. */
  title: string;
  /** The shell command or the tool's input, with the parts that need the answer. It is raw: pass it through `visible`. */
  source: { text: string; highlights: Span[] } | undefined;
  items: { subject: string; why: string }[];
  /** What a choice that remembers would store. Empty if this call can only be allowed once. */
  approvals: Approval[];
};

export type UserAnswer =
  | { kind: "once" }
  | { kind: "remember"; scope: ApprovalScope; approvals: Approval[] }
  | { kind: "deny"; reason?: string }
  | { kind: "timeout" | "abort" };

export type Choice = "once" | ApprovalScope | "deny" | "reason";

const LABELS: Record<Choice, string> = {
  once: "Allow once",
  session: "Allow for this session",
  project: "Always allow in this project",
  everywhere: "Always allow everywhere",
  deny: "Deny",
  reason: "Deny with a reason",
};

export const remembers = (choice: Choice): choice is ApprovalScope =>
  choice === "session" || choice === "project" || choice === "everywhere";

export function choicesFor({ approvals }: Question): { choice: Choice; label: string }[] {
  return (Object.keys(LABELS) as Choice[])
    .filter((choice) => approvals.length > 0 || !remembers(choice))
    .map((choice) => ({ choice, label: LABELS[choice] }));
}
