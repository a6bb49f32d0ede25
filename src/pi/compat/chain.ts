// The authorizer chain: other extensions' links, which may answer an ask before the user sees it.
import { once } from "node:events";
import { strictest } from "../../config/types.js";
import { messageOf } from "../../node/read-file.js";
import type { Verdict } from "../../policy/policy.js";
import type { AuthorizerLog, AuthorizerVerdict } from "../../service.js";
import type { Request } from "../request.js";
import { byUser, type Resolution } from "../resolution.js";
import { log } from "../review.js";
import type { Session } from "../session.js";
import type { Service } from "./service.js";
import { asksOf, detailsOf, isCapped } from "./shapes.js";

function withoutUnits(verdict: Verdict, units: unknown): Verdict {
  const cleared = new Set(
    asksOf(verdict).filter(
      (ask) => ask.command && !isCapped(ask) && Array.isArray(units) && units.includes(ask.command.text),
    ),
  );
  const findings = verdict.findings.filter((finding) => !cleared.has(finding));
  return { ...verdict, findings, action: strictest(findings) };
}

/** A link has no time limit, but must not outlast an abort. */
async function untilAborted<T>(work: T | Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined> {
  if (!signal || signal.aborted) return signal ? undefined : work;
  const done = new AbortController();
  const aborted = once(signal, "abort", { signal: done.signal }).then(
    () => undefined,
    () => undefined,
  );
  return Promise.race([work, aborted]).finally(() => done.abort());
}

export async function runChain(
  session: Session,
  { api, links }: Service,
  request: Request,
  start: Verdict,
): Promise<Resolution | Verdict> {
  const query = { checkPermission: api.checkPermission, getToolPermission: api.getToolPermission };
  const linkLog: AuthorizerLog = {
    review: (event, details = {}) => log(session, String(event), details),
    debug: () => {},
  };
  let verdict = start;
  for (const name of session.policy().composition.settings.authorizerChain) {
    const link = links.get(name);
    if (!link) {
      session.tellOnce({
        text: `"${name}" is in authorizerChain, but no extension has registered it.`,
        level: "warning",
      });
      continue;
    }
    let answer: AuthorizerVerdict | undefined;
    try {
      answer = await untilAborted(link(detailsOf(session, request, verdict), query, linkLog), request.signal);
    } catch (error) {
      const reason = `The authorizer "${name}" failed, so this call was blocked: ${messageOf(error)}`;
      return { resolution: "gate_error", decidedBy: { kind: "gate_error", reason }, blockedBecause: reason };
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
    if (answer?.kind === "allow_units") verdict = withoutUnits(verdict, answer.units);
    const asks = asksOf(verdict);
    if (asks.length === 0 || (answer?.kind === "allow" && !asks.some(isCapped)))
      return { resolution: "authorizer_allowed", decidedBy };
  }
  return verdict;
}
