// Decides a shell call while the sandbox is wanted, and wraps what may run. It is loaded only then.
//
//   the sandbox                      decided       runs               with `required`
//   runs                             as confined   as it is placed    the same
//   runs, but its profile is weak    as without    as it is placed    blocked
//   cannot run here                  as without    as it is           blocked
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../basics/errors.js";
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import type { Placement } from "../../policy/check.js";
import { placementOf } from "../../policy/confinement.js";
import type { Profile } from "../../policy/profile/types.js";
import { type Launch, quoteForShell } from "../../sandbox/launch.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import type { IncomingCall } from "../gate/call.js";
import type { Gate } from "../gate/gate.js";
import type { Outcome } from "../gate/outcome.js";
import type { Session } from "../session/session.js";
import { hostsByGate } from "./hosts.js";
import { keepSandbox } from "./keeper.js";

export type Confiner = {
  finish(event: ToolResultEvent): ToolResultEventResult | undefined;
  admit(incoming: IncomingCall): Promise<Outcome>;
  start(): Promise<void>;
  stop(): Promise<void>;
};

type Input = { command: string };

/** How a call would run, by the policy and the disk at one moment. */
type Plan = { policy: LoadedPolicy; profile: Profile; placement: Placement };

/** A call whose input we have changed. One that runs outside has no launch. */
type Wrapped = { command: string; confined?: { launch: Launch; profile: Profile } };

const REQUIRED = "The policy requires the sandbox, but";

export function createConfiner(session: Session, gate: Gate): Confiner {
  const keeper = keepSandbox(session, hostsByGate(session, gate));
  const wrapped = new Map<string | undefined, Wrapped>();
  const isRequired = (): boolean => session.sandbox.wanted === "required";

  function planFor(sandbox: Sandbox, call: ToolCall): Plan {
    const policy = session.refreshPolicy({ confined: true });
    const accesses = policy.accessesOf(call);
    return { policy, profile: sandbox.profile(policy, accesses), placement: placementOf(accesses) };
  }

  function wrap(sandbox: Sandbox, { toolCallId, call }: IncomingCall, command: string, plan: Plan | undefined): void {
    const input = call.input as Input;
    if (!plan) {
      input.command = `export TMPDIR=${quoteForShell(sandbox.scratch)}; ${command}`;
      wrapped.set(toolCallId, { command });
      return;
    }
    const { policy, profile } = plan;
    const { commandPrefix, shellPath } = session.host.shellSettings(session.ctx);
    const job = { script: commandPrefix ? `${commandPrefix}\n${command}` : command, shell: shellPath };
    const launch = sandbox.launch(profile, policy.composition.settings.sandbox, job);
    input.command = launch.command;
    wrapped.set(toolCallId, { command, confined: { launch, profile } });
  }

  function admitBash(sandbox: Sandbox, incoming: IncomingCall): ReturnType<Gate> {
    // The log, and whoever else keeps the call, must go on seeing the command that the model wrote.
    const input = { ...(incoming.call.input as Input) };
    const call = { tool: incoming.call.tool, input };
    const first = planFor(sandbox, call);
    const { problem } = first.profile;
    if (problem) {
      const outcome = isRequired() ? "is blocked" : "prompts as it does without the sandbox";
      session.tellOnce({
        text: `The sandbox cannot hold every rule, so bash ${outcome}: ${problem}.`,
        level: "warning",
      });
      if (isRequired()) return gate({ ...incoming, refusal: `${REQUIRED} ${problem}.` });
    }
    const beforeRun: IncomingCall["beforeRun"] = ({ decision }, hasWaited) => {
      if (keeper.current() !== sandbox)
        return "The sandbox ended while this call waited, so it did not run. Make it again.";
      const plan = hasWaited ? planFor(sandbox, call) : first;
      if (plan.profile.problem && (!problem || isRequired()))
        return `This call did not run, because the sandbox could no longer confine it: ${plan.profile.problem}.`;
      const isInside = (decision.placement ?? first.placement) === "inside";
      wrap(sandbox, incoming, input.command, isInside ? plan : undefined);
      return undefined;
    };
    return gate({ ...incoming, call, confined: !problem, beforeRun }, problem ? undefined : first.policy);
  }

  /** For a call that nothing will confine. */
  function admitAsItIs(incoming: IncomingCall, why: string): ReturnType<Gate> {
    const refusal = (): string | undefined => (isRequired() ? `${REQUIRED} ${why}` : undefined);
    return gate({ ...incoming, refusal: refusal(), beforeRun: refusal });
  }

  async function admit(incoming: IncomingCall): Promise<Outcome> {
    const { tool } = incoming.call;
    if (tool !== "bash" && tool !== UNCONFINED_TOOL) return admitAsItIs(incoming, "only bash can run in it. Use bash.");
    try {
      const sandbox = await keeper.live();
      if (session.ended.aborted) return { kind: "aborted" };
      if (!sandbox) return admitAsItIs(incoming, `it cannot run here. ${session.sandbox.trouble}`);
      return tool === "bash" ? admitBash(sandbox, incoming) : gate(incoming);
    } catch (error) {
      return gate({ ...incoming, refusal: `This call did not run. ${messageOf(error)}` });
    }
  }

  return {
    admit,
    finish({ toolCallId, input }) {
      const call = wrapped.get(toolCallId);
      if (!call) return undefined;
      wrapped.delete(toolCallId);
      call.confined?.launch.dispose();
      input.command = call.command;
      return undefined;
    },
    async start() {
      await keeper.live();
    },
    stop: () => keeper.close(),
  };
}
