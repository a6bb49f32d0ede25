// The one way in for a call. Steps prepare it, the policy decides, approvers answer what it asks, and observers are
// told. Once it has run, filters see its result. It knows no agent.
import { messageOf } from "../basics/errors.js";
import { isRecord } from "../basics/records.js";
import type { ToolCall } from "../config/types.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import type { Access } from "../policy/access/accesses.js";
import type { FullDecision } from "../policy/check.js";
import type { Reading } from "../policy/policy.js";
import { untilAborted } from "./abort.js";
import type { DecidedCall, IncomingCall } from "./call.js";
import { type Answer, letsRun, type Outcome } from "./outcome.js";
import {
  applyFilters,
  type FinishedCall,
  type Preparation,
  type ResultFilter,
  type Step,
  type ToolResult,
} from "./steps.js";

export type Gate = {
  admit(incoming: IncomingCall): Promise<Outcome>;
  /** What the model may be shown of a result. It does not throw. */
  filter(result: ToolResult, finished: Omit<FinishedCall, "policy">): Promise<ToolResult>;
};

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
  /** Gives the policy as it stands now. */
  loadPolicy(call: ToolCall): LoadedPolicy;
  /** In the order in which they prepare a call, and then act before it runs. */
  steps: readonly Step[];
  /** Each gets the result of the one before. */
  filters: readonly ResultFilter[];
  /** In the order in which they are asked. The first answer ends the call. */
  approvers: readonly Approver[];
  /** What becomes of an ask that no approver has answered. Without this it blocks the call, as a deny does. */
  unanswered?(decided: DecidedCall): Answer;
  observers: readonly Observer[];
  /** Aborts every call that is still waiting. */
  closed: AbortSignal;
};

const failure = (error: unknown): Outcome => ({
  kind: "failed",
  message: `This call was blocked because pi-permit failed: ${messageOf(error)}`,
});

async function runSteps(
  prepared: readonly Preparation[],
  decided: DecidedCall,
  hasWaited: boolean,
  outcome: Outcome,
): Promise<Outcome> {
  for (const { beforeRun } of letsRun(outcome) ? prepared : []) {
    const message = await beforeRun?.(decided, hasWaited);
    if (message !== undefined) return { kind: "failed", message };
  }
  return outcome;
}

export function createGate({ loadPolicy, steps, filters, approvers, unanswered, observers, closed }: GateParts): Gate {
  /** An agent stacks or replaces dialogs that open at once, so asks take turns. */
  let queue: Promise<unknown> = Promise.resolve();

  function decide(
    incoming: IncomingCall,
    prepared: readonly Preparation[],
    policy = loadPolicy(incoming.call),
    reading?: Reading,
  ): DecidedCall {
    const { tool, input } = incoming.call;
    // A step may change the input. The log, and whoever else keeps the call, must go on seeing what the model wrote.
    const call = { tool, input: isRecord(input) ? { ...input } : input };
    const terms = Object.assign({}, ...prepared.map((each) => each.terms));
    return {
      ...incoming,
      call,
      policy,
      terms,
      decision: incoming.forwarded?.decide() ?? policy.decide(call, terms, reading),
    };
  }

  function byPolicy(decided: DecidedCall): Outcome {
    const { decision } = decided;
    if (decision.action === "ask" && unanswered) return unanswered(decided);
    return { kind: decision.action === "allow" ? "allowed" : "denied", decision };
  }

  function announce(decided: DecidedCall): DecidedCall {
    for (const observer of observers) observer.decided?.(decided);
    return decided;
  }

  function end(decided: DecidedCall, outcome = byPolicy(decided)): Outcome {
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
    return byPolicy(rest);
  }

  async function takeTurn(incoming: IncomingCall, prepared: readonly Preparation[]): Promise<Outcome> {
    // While this call waited, the user may have approved its pattern at an earlier prompt.
    const decided = announce(decide(incoming, prepared));
    const isAsked = needsAnswer(decided);
    const outcome = isAsked ? await askApprovers(decided).catch(failure) : byPolicy(decided);
    for (const { afterWait } of prepared) await afterWait?.();
    // While the prompt was open, a deny may have been added, or the path may have become a link to a denied file.
    const now = isAsked && letsRun(outcome) ? decide(incoming, prepared) : undefined;
    if (now?.decision.action === "deny") return end(announce(now));
    return end(decided, await runSteps(prepared, decided, true, outcome).catch(failure));
  }

  /** What the steps have read of the call serves its decision too, unless one of them had to wait. */
  async function prepare(incoming: IncomingCall): Promise<{ prepared: Preparation[]; decided?: DecidedCall }> {
    const prepared: Preparation[] = [];
    let policy = loadPolicy(incoming.call);
    let reading: Reading | undefined;
    function accesses(): readonly Access[] {
      try {
        reading ??= policy.read(incoming.call);
      } catch {
        // The decision fails in the same way, and denies the call.
      }
      return reading?.accesses ?? [];
    }
    for (const step of incoming.toolCallId === undefined ? [] : steps) {
      const made = step(incoming, policy, accesses);
      const refuse = (error: unknown): Preparation => ({ refusal: `This call did not run. ${messageOf(error)}` });
      prepared.push((made instanceof Promise ? await made.catch(refuse) : made) ?? {});
      if (made instanceof Promise && !closed.aborted) [policy, reading] = [loadPolicy(incoming.call), undefined];
    }
    return { prepared, decided: closed.aborted ? undefined : decide(incoming, prepared, policy, reading) };
  }

  async function admit(incoming: IncomingCall): Promise<Outcome> {
    const { prepared, decided } = await prepare(incoming);
    if (!decided) return { kind: "aborted" };
    announce(decided);
    const message = prepared.find(({ refusal }) => refusal)?.refusal;
    if (message) return end(decided, { kind: "failed", message });
    if (!needsAnswer(decided))
      return end(decided, await runSteps(prepared, decided, false, byPolicy(decided)).catch(failure));
    const signal = AbortSignal.any(incoming.signal ? [incoming.signal, closed] : [closed]);
    // An abort ends the wait at once, since the prompt ahead may be a subagent's, which the abort does not close.
    const outcome = untilAborted(queue, signal).then(() => takeTurn({ ...incoming, signal }, prepared));
    queue = Promise.allSettled([queue, outcome]).then(() => {});
    return outcome;
  }

  return {
    admit,
    filter: (result, finished) =>
      applyFilters(filters, result, { ...finished, policy: () => loadPolicy(finished.call) }),
  };
}
