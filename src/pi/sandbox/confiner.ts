// Decides a shell call while the sandbox is wanted, and wraps what may run. It is loaded only then.
//
//   the sandbox                      decided       runs               with `required`
//   runs                             as confined   as it is placed    the same
//   runs, but its profile is weak    as without    as it is placed    blocked
//   cannot run here                  as without    as it is           blocked
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../basics/errors.js";
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import type { IncomingCall } from "../../gate/call.js";
import type { Gate } from "../../gate/gate.js";
import type { Outcome } from "../../gate/outcome.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { placementOf } from "../../policy/lifts/confinement.js";
import { describeProfile } from "../../report/profile.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import type { Session } from "../session/session.js";
import { hostsByGate } from "./hosts.js";
import { keepSandbox } from "./keeper.js";
import { unconfinedTool } from "./unconfined-tool.js";
import { asConfined, type Confinement } from "./wanted.js";
import { type Input, type Plan, type Wrapping, wrapCalls } from "./wrapping.js";

export type Confiner = Pick<Confinement, "describe" | "holds"> & {
  finish: Wrapping["finish"];
  /** `loaded` is the policy as it has just been read. */
  admit(incoming: IncomingCall, loaded: LoadedPolicy): Promise<Outcome>;
  start(): Promise<void>;
  stop(): Promise<void>;
  /** For the end of the session, when Pi may no longer be called. */
  close(): Promise<void>;
};

const ENDED = "The sandbox ended while this call waited, so it did not run. Make it again.";
const REQUIRED = "The policy requires the sandbox, but";
const PREFIX_RUNS_OUTSIDE =
  "Pi also runs shellCommandPrefix outside the sandbox, so it should load no file of the project.";

export function createConfiner(pi: ExtensionAPI, session: Session, gate: Gate): Confiner {
  const keeper = keepSandbox(session, hostsByGate(session, gate));
  const offerTool = unconfinedTool(pi, session);
  const { wrap, finish, forget } = wrapCalls(session);
  const isRequired = (): boolean => session.sandbox.wanted === "required";

  const confinedPolicy = (): LoadedPolicy => session.refreshPolicy({ confined: true });

  function planFor(
    sandbox: Sandbox,
    call: ToolCall,
    policy = confinedPolicy(),
    accesses = policy.accessesOf(call),
  ): Plan {
    return { policy, accesses, profile: sandbox.profile(policy, accesses), placement: placementOf(accesses) };
  }

  function admitBash(sandbox: Sandbox, incoming: IncomingCall, loaded: LoadedPolicy): ReturnType<Gate> {
    // The log, and whoever else keeps the call, must go on seeing the command that the model wrote.
    const input = { ...(incoming.call.input as Input) };
    const call = { tool: incoming.call.tool, input };
    // The files are read again if the sandbox has started since, or if parents have a say.
    const policy =
      loaded.options.scratch === sandbox.scratch && !loaded.parents ? asConfined(loaded) : confinedPolicy();
    const ifConfined = policy.decide(call);
    const first = planFor(sandbox, call, policy, ifConfined.accesses);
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
      if (keeper.current() !== sandbox) return ENDED;
      const plan = hasWaited ? planFor(sandbox, call) : first;
      if (plan.profile.problem && (!problem || isRequired()))
        return `This call did not run, because the sandbox could no longer confine it: ${plan.profile.problem}.`;
      const isInside = (decision.placement ?? first.placement) === "inside";
      wrap(sandbox, incoming, input.command, isInside ? plan : undefined);
      return undefined;
    };
    const prepared = { ...incoming, call, confined: !problem, beforeRun };
    return problem ? gate(prepared) : gate(prepared, policy, ifConfined);
  }

  function admitUnconfined(sandbox: Sandbox, incoming: IncomingCall): ReturnType<Gate> {
    const input = { ...(incoming.call.input as Input) };
    function beforeRun(): string | undefined {
      if (keeper.current() !== sandbox) return ENDED;
      wrap(sandbox, incoming, input.command, undefined);
      return undefined;
    }
    return gate({ ...incoming, call: { tool: incoming.call.tool, input }, beforeRun });
  }

  /** For a call that nothing will confine. */
  function admitAsItIs(incoming: IncomingCall, why: string): ReturnType<Gate> {
    const refusal = (): string | undefined => (isRequired() ? `${REQUIRED} ${why}` : undefined);
    return gate({ ...incoming, refusal: refusal(), beforeRun: refusal });
  }

  async function admit(incoming: IncomingCall, loaded: LoadedPolicy): Promise<Outcome> {
    const { tool } = incoming.call;
    if (tool !== "bash" && tool !== UNCONFINED_TOOL) return admitAsItIs(incoming, "only bash can run in it. Use bash.");
    try {
      const sandbox = await keeper.live();
      if (session.ended.aborted) return { kind: "aborted" };
      if (!sandbox) return admitAsItIs(incoming, `it cannot run here. ${session.sandbox.trouble}`);
      return tool === "bash" ? admitBash(sandbox, incoming, loaded) : admitUnconfined(sandbox, incoming);
    } catch (error) {
      return gate({ ...incoming, refusal: `This call did not run. ${messageOf(error)}` });
    }
  }

  function close(): Promise<void> {
    forget();
    return keeper.close();
  }

  return {
    admit,
    finish,
    async start() {
      const sandbox = await keeper.live();
      if (!session.ended.aborted) offerTool(sandbox !== undefined);
    },
    stop() {
      offerTool(false);
      return close();
    },
    close,
    describe() {
      const sandbox = keeper.current();
      if (!sandbox) return [];
      const lines = describeProfile(sandbox.profile(confinedPolicy()), session.shortPath);
      return session.host.shellSettings(session.ctx).commandPrefix ? [...lines, PREFIX_RUNS_OUTSIDE] : lines;
    },
    holds(call) {
      const sandbox = session.sandbox.trouble ? undefined : keeper.current();
      return sandbox !== undefined && call.tool === "bash" && !planFor(sandbox, call).profile.problem;
    },
  };
}
