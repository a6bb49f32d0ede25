// The gate lets a call run or blocks it. The policy decides, approvers answer what it asks, and observers are told.
import { messageOf } from "../basics/errors.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import type { FullDecision } from "../policy/check.js";
import { untilAborted } from "./abort.js";
import type { DecidedCall, IncomingCall } from "./call.js";
import { type Answer, letsRun, type Outcome } from "./outcome.js";

/** Synchronous unless somebody has to be asked. A caller that has just loaded the policy may pass it, and its decision. */
export type Gate = (
  incoming: IncomingCall,
  policy?: LoadedPolicy,
  decision?: FullDecision,
) => Outcome | Promise<Outcome>;

/** Leaves the call to the next approver. The decision lacks any asks that this approver has answered. */
export type Pass = { kind: "pass"; decision: FullDecision };

export type WaitingFor = "user" | "parent";

export type Approver = {
  /** Whether it has a say in this call. It is never offered one that the policy denies. */
  wants(decided: DecidedCall): boolean;
  /** It calls `onWait` just before it puts the call to a person. */
  answer(decided: DecidedCall, onWait: (who: WaitingFor) => void): Promise<Answer | Pass>;
};

export type Observer = {
  /** A call that waited for its turn is decided again, so this may come more than once. */
  decided?(decided: DecidedCall): void;
  waiting?(decided: DecidedCall, who: WaitingFor): void;
  ended?(decided: DecidedCall, outcome: Outcome): void;
};

export type GateParts = {
  /** Gives the policy as it stands now. It is called once for each decision. */
  loadPolicy(incoming: IncomingCall): LoadedPolicy;
  /** In the order in which they are asked. The first answer ends the call. */
  approvers: readonly Approver[];
  observers: readonly Observer[];
  /** Aborts every call that is still waiting. */
  closed: AbortSignal;
};

/** An ask that no approver has answered blocks the call, as a deny does. */
const byPolicy = (decision: FullDecision): Outcome => ({
  kind: decision.action === "allow" ? "allowed" : "denied",
  decision,
});

const failure = (error: unknown): Outcome => ({
  kind: "failed",
  message: `This call was blocked because pi-permit failed: ${messageOf(error)}`,
});

function afterLastStep(decided: DecidedCall, hasWaited: boolean, outcome = byPolicy(decided.decision)): Outcome {
  try {
    const message = letsRun(outcome) ? decided.beforeRun?.(decided, hasWaited) : undefined;
    return message === undefined ? outcome : { kind: "failed", message };
  } catch (error) {
    return failure(error);
  }
}

export function createGate({ loadPolicy, approvers, observers, closed }: GateParts): Gate {
  /** Pi stacks or replaces dialogs that open at once, so asks take turns. */
  let queue: Promise<unknown> = Promise.resolve();

  function decide(incoming: IncomingCall, policy = loadPolicy(incoming), made?: FullDecision): DecidedCall {
    const { id, source, call, toolCallId, signal, forwarded, beforeRun } = incoming;
    const decision = made ?? (forwarded ? forwarded.decide() : policy.decide(call));
    return { id, source, call, toolCallId, signal, forwarded, beforeRun, policy, decision };
  }

  function announce(decided: DecidedCall): DecidedCall {
    for (const observer of observers) observer.decided?.(decided);
    return decided;
  }

  function end(decided: DecidedCall, outcome = byPolicy(decided.decision)): Outcome {
    for (const observer of observers) observer.ended?.(decided, outcome);
    return outcome;
  }

  const needsAnswer = (decided: DecidedCall): boolean =>
    decided.decision.action !== "deny" && approvers.some((approver) => approver.wants(decided));

  async function askApprovers(decided: DecidedCall): Promise<Outcome> {
    if (decided.signal?.aborted) return { kind: "aborted" };
    let rest = decided;
    for (const approver of approvers) {
      if (!approver.wants(rest)) continue;
      const reply = await approver.answer(rest, (who) => {
        for (const observer of observers) observer.waiting?.(rest, who);
      });
      if (reply.kind !== "pass") return reply;
      rest = { ...rest, decision: reply.decision };
    }
    return byPolicy(rest.decision);
  }

  async function takeTurn(incoming: IncomingCall): Promise<Outcome> {
    // While this call waited, the user may have approved its pattern at an earlier prompt.
    const decided = announce(decide(incoming));
    if (!needsAnswer(decided)) return end(decided, afterLastStep(decided, true));
    const outcome = await askApprovers(decided).catch(failure);
    if (!letsRun(outcome)) return end(decided, outcome);
    // While the prompt was open, a deny may have been added, or the path may have become a link to a denied file.
    const now = decide(incoming);
    return now.decision.action === "deny" ? end(announce(now)) : end(decided, afterLastStep(decided, true, outcome));
  }

  return (incoming, policy, decision) => {
    const decided = announce(decide(incoming, policy, decision));
    if (incoming.refusal) return end(decided, { kind: "failed", message: incoming.refusal });
    if (!needsAnswer(decided)) return end(decided, afterLastStep(decided, false));
    const signal = AbortSignal.any(incoming.signal ? [incoming.signal, closed] : [closed]);
    // An abort ends the wait at once, since the prompt ahead may be a subagent's, which the abort does not close.
    const outcome = untilAborted(queue, signal).then(() => takeTurn({ ...incoming, signal }));
    queue = Promise.allSettled([queue, outcome]).then(() => {});
    return outcome;
  };
}
