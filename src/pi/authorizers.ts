// Authorizers are other extensions that may answer an ask before the user sees it. `authorizerChain` gives their order.
import { messageOf } from "../basics/errors.js";
import { strictest } from "../config/types.js";
import { untilAborted } from "../gate/abort.js";
import type { DecidedCall } from "../gate/call.js";
import type { Approver, Pass } from "../gate/gate.js";
import type { Answer, AnsweredBy } from "../gate/outcome.js";
import type { FullDecision } from "../policy/check.js";
import { authorizerMayLift } from "../policy/lifts/lifts.js";
import type { AuthorizerLog, AuthorizerVerdict } from "../service.js";
import { asksOf, detailsOf } from "./compat/details.js";
import type { Service } from "./compat/service.js";
import { writeToLog } from "./review-log.js";
import type { Session } from "./session/session.js";

/** An authorizer may allow some commands of a call, such as `npm test` in `npm test && git push`. The rest still ask. */
function withoutCommands(decision: FullDecision, allowed: unknown): FullDecision {
  const answered = new Set(
    asksOf(decision).filter(
      (ask) => ask.command && authorizerMayLift(ask) && Array.isArray(allowed) && allowed.includes(ask.command.text),
    ),
  );
  const checks = decision.checks.filter((check) => !answered.has(check));
  return { ...decision, checks, action: strictest(checks) };
}

const namesIn = ({ policy }: DecidedCall): readonly string[] => policy.composition.settings.authorizerChain;

async function askEach(session: Session, { api, authorizers }: Service, decided: DecidedCall): Promise<Answer | Pass> {
  const query = { checkPermission: api.checkPermission, getToolPermission: api.getToolPermission };
  const log: AuthorizerLog = {
    review: (event, details = {}) => writeToLog(session, String(event), details),
    debug: () => {},
  };
  let { decision } = decided;
  for (const name of namesIn(decided)) {
    const authorize = authorizers.get(name);
    if (!authorize) {
      const text = `"${name}" is in authorizerChain, but no extension has registered it.`;
      session.notices.once({ text, level: "warning" });
      continue;
    }
    let reply: AuthorizerVerdict | undefined;
    try {
      // An authorizer has no time limit, but an abort ends the wait for it.
      reply = await untilAborted(authorize(detailsOf(session, { ...decided, decision }), query, log), decided.signal);
    } catch (error) {
      const message = `The authorizer "${name}" failed, so this call was blocked: ${messageOf(error)}`;
      return { kind: "failed", message };
    }
    if (decided.signal?.aborted) return { kind: "aborted" };
    const by: AnsweredBy = { kind: "authorizer", name, said: reply?.kind };
    if (reply?.kind === "deny") return { kind: "refused", by, reason: reply.reason };
    if (reply?.kind === "allow_units") decision = withoutCommands(decision, reply.units);
    const asks = asksOf(decision);
    if (asks.length === 0 || (reply?.kind === "allow" && asks.every(authorizerMayLift)))
      return { kind: "approved", by };
  }
  return { kind: "pass", decision };
}

/** Authorizers also see the asks that auto-approve has lifted, so that they can still refuse them. */
export const authorizersApprover = (session: Session, service: Service): Approver => ({
  wants: (decided) => namesIn(decided).length > 0 && asksOf(decided.decision).length > 0,
  answer: (decided) => askEach(session, service, decided),
});
