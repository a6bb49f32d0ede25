// Saves the deny that the user chose at a prompt, and says what came of it. The call is denied either way.
import { messageOf } from "../../basics/errors.js";
import type { DecidedCall } from "../../gate/call.js";
import type { Approval } from "../../policy/types.js";
import { addRule } from "../session/add-rule.js";
import { tell } from "../session/notices.js";
import type { Session } from "../session/session.js";
import type { DenyScope } from "./question.js";

export async function saveDeny(
  session: Session,
  { call, forwarded }: DecidedCall,
  scope: DenyScope,
  denies: readonly Approval[],
): Promise<void> {
  try {
    const rules = denies.map(({ surface, pattern }) => ({ surface, pattern, action: "deny" as const }));
    const text = await addRule(session, scope, rules);
    // The user may have edited the pattern past the call, or a later rule may win over it.
    const { action } = forwarded ? forwarded.decide() : session.policy.current().decide(call);
    const warning = `${text}\nThe rules still do not deny this very call. To see why, run /permissions explain.`;
    tell(session.ctx, action === "deny" ? { text, level: "info" } : { text: warning, level: "warning" });
  } catch (error) {
    tell(session.ctx, { text: `The call is denied, but no rule was saved: ${messageOf(error)}`, level: "error" });
  }
}
