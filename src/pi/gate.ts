// One call, from the policy's verdict to whether it runs.
import { messageOf } from "../basics/errors.js";
import { isMcpTool } from "../policy/mcp.js";
import type { Verdict } from "../policy/policy.js";
import { untilAborted } from "./abort.js";
import { remember } from "./approvals.js";
import { askUser, questionFor } from "./ask.js";
import type { Adapters, Request } from "./request.js";
import { byPolicy, byUser, failed, type Resolution, unavailable } from "./resolution.js";
import { review } from "./review.js";
import type { Session } from "./session.js";

/** Synchronous unless somebody has to be asked. */
export type Gatekeeper = (request: Request) => Resolution | Promise<Resolution>;

export function gatekeeper(session: Session, adapters: Adapters): Gatekeeper {
  /** Pi stacks or replaces dialogs that open at once, so asks take turns. */
  let queue: Promise<unknown> = Promise.resolve();

  function decide({ call, forwarded }: Request): Verdict {
    const policy = session.policy(isMcpTool(call.tool));
    session.last = { policy, call, verdict: forwarded ? forwarded.decide() : policy.verdict(call) };
    return session.last.verdict;
  }

  function conclude(request: Request, verdict: Verdict, outcome = byPolicy(verdict, session.show)): Resolution {
    review(session, request, verdict, outcome);
    adapters.concluded(request, verdict, outcome);
    return outcome;
  }

  /** Links come before auto-approve, so they may still refuse what it would allow. */
  function isOpen({ action, findings }: Verdict): boolean {
    if (action !== "allow" || !session.options.autoApprove) return action === "ask";
    const hasLinks = session.policy().composition.settings.authorizerChain.length > 0;
    return hasLinks && findings.some(({ cause }) => cause.kind === "auto-approve");
  }

  async function prompt(request: Request, verdict: Verdict): Promise<Resolution> {
    const { ctx } = session;
    const { call, forwarded, signal } = request;
    const own = questionFor(session, call, verdict, adapters.preview(call));
    if (!ctx.hasUI) {
      const asks = own.items.slice(0, 3).map(({ subject, why }) => `${subject}: ${why}`);
      return unavailable(`This call needs approval, and there is no UI to ask in. It asks for ${asks.join("; ")}.`);
    }
    if (signal?.aborted) return byUser({ kind: "abort" }, ctx.mode);
    review(session, request, verdict);
    adapters.prompted(request, verdict);
    const question = forwarded?.reword(own) ?? own;
    // While a config is broken approvals do not count, so none is offered.
    const answer = await askUser(
      session,
      session.policy().composition.broken ? { ...question, approvals: [] } : question,
      signal,
    );
    // A subagent keeps its own session's approvals.
    if (answer.kind === "remember" && !(forwarded && answer.scope === "session"))
      await remember(session, answer.scope, answer.approvals);
    return byUser(answer, ctx.mode);
  }

  async function answer(request: Request, verdict: Verdict): Promise<Resolution> {
    if (request.signal?.aborted) return byUser({ kind: "abort" }, session.ctx.mode);
    const relayed = verdict.action === "ask" ? await adapters.relay(request, verdict) : undefined;
    if (relayed) return relayed;
    const rest = await adapters.authorize(request, verdict);
    if ("resolution" in rest) return rest;
    return rest.action === "ask" ? prompt(request, rest) : byPolicy(rest, session.show);
  }

  async function takeTurn(request: Request): Promise<Resolution> {
    // An answer to an earlier prompt may have settled this one.
    const verdict = decide(request);
    if (!isOpen(verdict)) return conclude(request, verdict);
    const outcome = await answer(request, verdict).catch((error) =>
      failed(`This call was blocked because pi-permit failed: ${messageOf(error)}`),
    );
    // A deny that was added, or a link that was made, while the prompt stood open still holds.
    const { last } = session;
    const now = outcome.blockedBecause === undefined ? decide(request) : verdict;
    if (now.action === "deny") return conclude(request, now);
    session.last = last;
    return conclude(request, verdict, outcome);
  }

  return (request) => {
    const verdict = decide(request);
    if (!isOpen(verdict)) return conclude(request, verdict);
    const signal = AbortSignal.any(request.signal ? [request.signal, session.ended] : [session.ended]);
    // An aborted call does not wait behind a subagent's prompt, which the abort leaves open.
    const outcome = untilAborted(queue, signal).then(() => takeTurn({ ...request, signal }));
    queue = Promise.allSettled([queue, outcome]).then(() => {});
    return outcome;
  };
}
