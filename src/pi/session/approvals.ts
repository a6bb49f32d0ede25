// The approvals that a session can see: its own, the project's, and those for everywhere.
import { messageOf } from "../../basics/errors.js";
import type { ApprovalScope } from "../../gate/outcome.js";
import { updateApprovals, withApprovals, withoutApprovals } from "../../node/save-approvals.js";
import type { Approval } from "../../policy/types.js";
import { tell } from "./notices.js";
import type { Session } from "./session.js";

export type ScopedApproval = { scope: ApprovalScope; approval: Approval };

async function update(
  session: Session,
  scope: ApprovalScope,
  change: (list: readonly Approval[]) => Approval[],
): Promise<void> {
  if (scope === "session") session.policy.setOptions({ approvals: change(session.policy.options().approvals ?? []) });
  else await updateApprovals(session.machine, scope, change);
}

/** What cannot be saved is kept for the session. */
export async function remember(session: Session, scope: ApprovalScope, approvals: readonly Approval[]): Promise<void> {
  const add = (list: readonly Approval[]): Approval[] => withApprovals(list, approvals);
  try {
    await update(session, scope, add);
  } catch (error) {
    tell(session.ctx, {
      text: `The approval could not be saved, so it lasts for this session: ${messageOf(error)}`,
      level: "error",
    });
    await update(session, "session", add);
  }
}

export function listApprovals(session: Session): ScopedApproval[] {
  const lists = { ...session.policy.current().saved, session: session.policy.options().approvals ?? [] };
  return (["everywhere", "project", "session"] as const).flatMap((scope) =>
    lists[scope].map((approval) => ({ scope, approval })),
  );
}

export async function revoke(session: Session, entries: readonly ScopedApproval[]): Promise<void> {
  for (const scope of new Set(entries.map((entry) => entry.scope))) {
    const approvals = entries.filter((entry) => entry.scope === scope).map(({ approval }) => approval);
    await update(session, scope, (list) => withoutApprovals(list, approvals));
  }
}
