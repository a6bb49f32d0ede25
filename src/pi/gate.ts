// One call, from the policy's verdict to whether it runs.
import { isMcpTool } from "../policy/mcp.js";
import type { Verdict } from "../policy/policy.js";
import { remember } from "./approvals.js";
import { askUser, questionFor } from "./ask.js";
import { byPolicy, byUser, type Resolution, unavailable } from "./resolution.js";
import { type Request, review } from "./review.js";
import type { Session } from "./session.js";

function decide(session: Session, { call }: Request): Verdict {
  const policy = session.policy(isMcpTool(call.tool));
  session.last = { policy, call, verdict: policy.verdict(call) };
  return session.last.verdict;
}

function conclude(
  session: Session,
  request: Request,
  verdict: Verdict,
  outcome = byPolicy(verdict, session.show),
): Resolution {
  review(session, request, verdict, outcome);
  return outcome;
}

async function prompt(session: Session, request: Request, verdict: Verdict): Promise<Resolution> {
  const { ctx } = session;
  const question = questionFor(session, request.call, verdict);
  if (!ctx.hasUI) {
    const asks = question.items.slice(0, 3).map(({ subject, why }) => `${subject}: ${why}`);
    return unavailable(`This call needs approval, and there is no UI to ask in. It asks for ${asks.join("; ")}.`);
  }
  if (request.signal?.aborted) return byUser({ kind: "abort" }, ctx.mode);
  review(session, request, verdict);
  const answer = await askUser(session, question, request.signal);
  if (answer.kind === "remember") await remember(session, answer.scope, answer.approvals);
  return byUser(answer, ctx.mode);
}

async function takeTurn(session: Session, request: Request): Promise<Resolution> {
  // An answer to an earlier prompt may have settled this one.
  const verdict = decide(session, request);
  if (verdict.action !== "ask") return conclude(session, request, verdict);
  const outcome = await prompt(session, request, verdict);
  // A deny that was added, or a link that was made, while the prompt stood open still holds.
  const now = outcome.blockedBecause === undefined ? session.policy(true).verdict(request.call) : verdict;
  return now.action === "deny" ? conclude(session, request, now) : conclude(session, request, verdict, outcome);
}

/** Synchronous unless somebody has to be asked. */
export function gate(session: Session, request: Request): Resolution | Promise<Resolution> {
  const verdict = decide(session, request);
  return verdict.action === "ask"
    ? session.inTurn(() => takeTurn(session, request))
    : conclude(session, request, verdict);
}
