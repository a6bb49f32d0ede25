// What stands between Pi's events and the sandbox. While that is off, this is synchronous and loads nothing.
import type { ExtensionAPI, ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { SHELL_TOOLS, UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { IncomingCall } from "../../gate/call.js";
import type { Gate } from "../../gate/gate.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { isMcpTool } from "../../policy/access/mcp.js";
import type { Session } from "../session/session.js";
import type { Confiner } from "./confiner.js";
import type { Confinement } from "./wanted.js";

export type SandboxControl = Confinement & {
  /** The gate for the model's calls. It changes the input of one that is to be confined. */
  admit(incoming: IncomingCall): ReturnType<Gate>;
  finish(event: ToolResultEvent): ToolResultEventResult | undefined;
  close(): Promise<void> | undefined;
};

const isShellTool = ({ composition }: LoadedPolicy, tool: string): boolean =>
  SHELL_TOOLS.includes(tool) || tool === UNCONFINED_TOOL || Object.hasOwn(composition.settings.shellTools, tool);

export function controlSandbox(pi: ExtensionAPI, session: Session, gate: Gate): SandboxControl {
  let loading: Promise<Confiner> | undefined;
  let confiner: Confiner | undefined;

  function load(): Promise<Confiner> {
    loading ??= import("./confiner.js").then(({ createConfiner }) => {
      confiner = createConfiner(pi, session, gate);
      return confiner;
    });
    return loading;
  }

  const isOff = (): boolean => session.sandbox.wanted === "off";

  function refuseIfSwitchedOn(): string | undefined {
    session.refreshPolicy();
    return isOff()
      ? undefined
      : "The sandbox was switched on while this call waited, so it did not run. Make it again.";
  }

  function admit(incoming: IncomingCall): ReturnType<Gate> {
    const { tool } = incoming.call;
    const policy = session.refreshPolicy({ forMcp: isMcpTool(tool) });
    if (isOff() && policy.options.scratch) return load().then(({ stop }) => stop().then(() => admit(incoming)));
    if (!isShellTool(policy, tool)) return gate(incoming, policy);
    if (!isOff()) return load().then((loaded) => loaded.admit(incoming, policy));
    return gate({ ...incoming, beforeRun: (_, hasWaited) => (hasWaited ? refuseIfSwitchedOn() : undefined) }, policy);
  }

  return {
    admit,
    finish: (event) => confiner?.finish(event),
    follow: () => (isOff() ? confiner?.stop() : load().then(({ start }) => start())),
    describe: () => confiner?.describe() ?? [],
    holds: (call) => confiner?.holds(call) ?? false,
    close: () => confiner?.close(),
  };
}
