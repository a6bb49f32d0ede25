// The sandbox as a step of the gate, and a filter on results. While it is off, this loads nothing and never waits.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { SHELL_TOOLS, UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import type { Gate } from "../../gate/gate.js";
import type { Preparation, ResultFilter, Step } from "../../gate/steps.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { makeFolderFor } from "../../node/write-file.js";
import { ignoringErrors } from "../ignoring-errors.js";
import type { Session } from "../session/session.js";
import type { Confiner } from "./confine.js";

export type Confinement = {
  step: Step;
  /** Gives the call its own command back, and says so if the sandbox may be why it failed. */
  filter: ResultFilter;
  /** Starts or stops the sandbox, and offers or withdraws its tool, as is wanted now. */
  follow(): Promise<void> | undefined;
  /** The profile in words, if it is running. */
  describe(): string[];
  /** Whether this call would be decided as confined. */
  holds(call: ToolCall): boolean;
  /** Resolves once its commands have ended. */
  close(): Promise<void> | undefined;
};

const SWITCHED_ON = "The sandbox was switched on while this call waited, so it did not run. Make it again.";

const STOPPED = "A command in the sandbox changed a guarded file while this call was decided, so it did not run.";

const isShellTool = ({ composition }: LoadedPolicy, tool: string): boolean =>
  SHELL_TOOLS.includes(tool) || tool === UNCONFINED_TOOL || Object.hasOwn(composition.settings.shellTools, tool);

/** `admit` is the gate's, for the hosts that confined commands connect to. */
export function openConfinement(pi: ExtensionAPI, session: Session, admit: Gate["admit"]): Confinement {
  let loading: Promise<Confiner> | undefined;
  let confiner: Confiner | undefined;
  const isOff = (): boolean => session.sandbox.wanted === "off";

  function load(): Promise<Confiner> {
    loading ??= import("./confine.js").then(({ createConfiner }) => {
      confiner = createConfiner(pi, session, admit);
      return confiner;
    });
    return loading;
  }

  const whileOff: Preparation = {
    beforeRun(_, hasWaited) {
      if (hasWaited) session.policy.current();
      return isOff() ? undefined : SWITCHED_ON;
    },
  };

  const step: Step = (incoming, policy, accesses) => {
    if (isOff() && policy.options.scratch && confiner)
      return confiner.stop().then(() => step(incoming, session.policy.current(), accesses));
    if (isOff()) return isShellTool(policy, incoming.call.tool) ? whileOff : undefined;
    return load().then(async ({ prepare, checkGuards }) => {
      checkGuards();
      const prepared = await prepare(incoming, isShellTool(policy, incoming.call.tool));
      const beforeRun: Preparation["beforeRun"] = (decided, hasWaited) => {
        if (checkGuards()) return STOPPED;
        // A folder that the agent's own tool is allowed to make must not be taken for a command's.
        const { accesses, checks } = decided.decision;
        for (const access of checks.some(({ cause }) => cause.kind === "policy-file") ? accesses : [])
          if (access.kind === "file" && access.tool === "write") ignoringErrors(() => makeFolderFor(access.place.path));
        return prepared.beforeRun?.(decided, hasWaited);
      };
      return { ...prepared, beforeRun };
    });
  };

  return {
    step,
    filter: (result, finished) => confiner?.filter(result, finished) ?? result,
    follow: () => (isOff() ? confiner?.stop() : load().then(({ start }) => start())),
    describe: () => confiner?.describe() ?? [],
    holds: (call) => confiner?.holds(call) ?? false,
    close: () => confiner?.close(),
  };
}
