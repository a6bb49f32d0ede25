// The authorizer chain: other extensions' links, which may answer an ask before the user sees it.

import { messageOf } from "../basics/errors.js";
import { strictest } from "../config/types.js";
import type { FullDecision } from "../policy/policy.js";
import type { AuthorizerLog, AuthorizerVerdict } from "../service.js";
import { asksOf, detailsOf, isCapped } from "./compat/details.js";
import { byUser, failed, type Resolution } from "./compat/resolution.js";
import type { Service } from "./compat/service.js";
import { untilAborted } from "./gate/abort.js";
import type { IncomingCall } from "./gate/call.js";
import { log } from "./review-log.js";
import type { Session } from "./session/session.js";

function withoutUnits(decision: FullDecision, units: unknown): FullDecision {
  const cleared = new Set(
    asksOf(decision).filter(
      (ask) => ask.command && !isCapped(ask) && Array.isArray(units) && units.includes(ask.command.text),
    ),
  );
  const checks = decision.checks.filter((check) => !cleared.has(check));
  return { ...decision, checks, action: strictest(checks) };
}

export async function runChain(
  session: Session,
  { api, authorizers }: Service,
  request: IncomingCall,
  start: FullDecision,
): Promise<Resolution | FullDecision> {
  const query = { checkPermission: api.checkPermission, getToolPermission: api.getToolPermission };
  const linkLog: AuthorizerLog = {
    review: (event, details = {}) => log(session, String(event), details),
    debug: () => {},
  };
  let decision = start;
  for (const name of session.refreshPolicy().composition.settings.authorizerChain) {
    const link = authorizers.get(name);
    if (!link) {
      session.tellOnce({
        text: `"${name}" is in authorizerChain, but no extension has registered it.`,
        level: "warning",
      });
      continue;
    }
    let answer: AuthorizerVerdict | undefined;
    try {
      // A link has no time limit, but must not outlast an abort.
      answer = await untilAborted(link(detailsOf(session, request, decision), query, linkLog), request.signal);
    } catch (error) {
      return failed(`The authorizer "${name}" failed, so this call was blocked: ${messageOf(error)}`);
    }
    if (request.signal?.aborted) return byUser({ kind: "abort" }, session.ctx.mode);
    const decidedBy = { kind: "authorizer", name, verdict: answer?.kind };
    if (answer?.kind === "deny") {
      const { reason } = answer;
      const blockedBecause = `The authorizer "${name}" denied this call.${reason ? ` Reason: ${reason}` : ""}`;
      return {
        resolution: "authorizer_denied",
        decidedBy: { ...decidedBy, reason },
        blockedBecause,
        denialReason: reason,
      };
    }
    if (answer?.kind === "allow_units") decision = withoutUnits(decision, answer.units);
    const asks = asksOf(decision);
    if (asks.length === 0 || (answer?.kind === "allow" && !asks.some(isCapped)))
      return { resolution: "authorizer_allowed", decidedBy };
  }
  return decision;
}
