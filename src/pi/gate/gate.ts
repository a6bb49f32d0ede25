// One call, from the policy's decision to whether it runs.
import { messageOf } from "../../basics/errors.js";
import { isMcpTool } from "../../policy/mcp.js";
import type { FullDecision } from "../../policy/policy.js";
import { byPolicy, byUser, failed, type Resolution, unavailable } from "../compat/resolution.js";
import { askUser, questionFor } from "../prompt/ask-user.js";
import { review } from "../review-log.js";
import { remember } from "../session/approvals.js";
import type { Session } from "../session/session.js";
import { untilAborted } from "./abort.js";
import type { Adapters, IncomingCall } from "./call.js";

/** Synchronous unless somebody has to be asked. */
export type Gatekeeper = (request: IncomingCall) => Resolution | Promise<Resolution>;

export function gatekeeper(session: Session, adapters: Adapters): Gatekeeper {
  /** Pi stacks or replaces dialogs that open at once, so asks take turns. */
  let queue: Promise<unknown> = Promise.resolve();

  function decide({ call, forwarded }: IncomingCall): FullDecision {
    const policy = session.refreshPolicy({ forMcp: isMcpTool(call.tool) });
    session.last = { policy, call, decision: forwarded ? forwarded.decide() : policy.decide(call) };
    return session.last.decision;
  }

  function conclude(
    request: IncomingCall,
    decision: FullDecision,
    outcome = byPolicy(decision, session.show),
  ): Resolution {
    review(session, request, decision, outcome);
    adapters.concluded(request, decision, outcome);
    return outcome;
  }

  /** Links come before auto-approve, so they may still refuse what it would allow. */
  function isOpen({ action, checks }: FullDecision): boolean {
    if (action !== "allow" || !session.options.autoApprove) return action === "ask";
    const hasLinks = session.refreshPolicy().composition.settings.authorizerChain.length > 0;
    return hasLinks && checks.some(({ cause }) => cause.kind === "auto-approve");
  }

  async function prompt(request: IncomingCall, decision: FullDecision): Promise<Resolution> {
    const { ctx } = session;
    const { call, forwarded, signal } = request;
    const own = questionFor(session, call, decision, adapters.preview(call));
    if (!ctx.hasUI) {
      const asks = own.items.slice(0, 3).map(({ subject, why }) => `${subject}: ${why}`);
      return unavailable(`This call needs approval, and there is no UI to ask in. It asks for ${asks.join("; ")}.`);
    }
    if (signal?.aborted) return byUser({ kind: "abort" }, ctx.mode);
    review(session, request, decision);
    adapters.prompted(request, decision);
    const question = forwarded?.reword(own) ?? own;
    // While a config is broken approvals do not count, so none is offered.
    const answer = await askUser(
      session,
      session.refreshPolicy().composition.broken ? { ...question, approvals: [] } : question,
      signal,
    );
    // A subagent keeps its own session's approvals.
    if (answer.kind === "remember" && !(forwarded && answer.scope === "session"))
      await remember(session, answer.scope, answer.approvals);
    return byUser(answer, ctx.mode);
  }

  async function answer(request: IncomingCall, decision: FullDecision): Promise<Resolution> {
    if (request.signal?.aborted) return byUser({ kind: "abort" }, session.ctx.mode);
    const relayed = decision.action === "ask" ? await adapters.relay(request, decision) : undefined;
    if (relayed) return relayed;
    const rest = await adapters.authorize(request, decision);
    if ("resolution" in rest) return rest;
    return rest.action === "ask" ? prompt(request, rest) : byPolicy(rest, session.show);
  }

  async function takeTurn(request: IncomingCall): Promise<Resolution> {
    // An answer to an earlier prompt may have settled this one.
    const decision = decide(request);
    if (!isOpen(decision)) return conclude(request, decision);
    const outcome = await answer(request, decision).catch((error) =>
      failed(`This call was blocked because pi-permit failed: ${messageOf(error)}`),
    );
    // A deny that was added, or a link that was made, while the prompt stood open still holds.
    const { last } = session;
    const now = outcome.blockedBecause === undefined ? decide(request) : decision;
    if (now.action === "deny") return conclude(request, now);
    session.last = last;
    return conclude(request, decision, outcome);
  }

  return (request) => {
    const decision = decide(request);
    if (!isOpen(decision)) return conclude(request, decision);
    const signal = AbortSignal.any(request.signal ? [request.signal, session.ended] : [session.ended]);
    // An aborted call does not wait behind a subagent's prompt, which the abort leaves open.
    const outcome = untilAborted(queue, signal).then(() => takeTurn({ ...request, signal }));
    queue = Promise.allSettled([queue, outcome]).then(() => {});
    return outcome;
  };
}
