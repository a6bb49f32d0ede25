// Where a session's policy comes from: the files as they are now, who is acting, and what the user has switched.
import type { Mode } from "../../config/modes.js";
import type { LoadedPolicy, livePolicy } from "../../node/live-policy.js";
import { savedTrust } from "../../node/trust.js";
import type { FullOptions } from "../../policy/types.js";
import { followParentMode, inheritance } from "../subagents/inherit.js";
import { type AgentTracker, trackAgent } from "./active-agent.js";
import type { SessionBase } from "./base.js";
import { type Project, processState } from "./process-state.js";

export type SessionPolicy = {
  /** Reads the config files that have changed. The MCP servers' files are looked at only with `forMcp`. */
  current(options?: { forMcp?: boolean }): LoadedPolicy;
  /** Reads the files for another agent, by default the active one, without the parents' and with no notice to the user. */
  forAgent(agent: string | undefined): LoadedPolicy;
  /** Adds what a subagent's parents forbid. */
  inherit(policy: LoadedPolicy, agent?: string): LoadedPolicy;
  options(): FullOptions;
  /** The policy is compiled again when it is next read. */
  setOptions(changes: FullOptions): void;
  /** Until Pi exits, or the user switches again. */
  setMode(mode: Mode): void;
  project(): Project;
  agent(): string | undefined;
  sawPrompt: AgentTracker["sawPrompt"];
};

/**
 * Pi calls a project trusted when it found nothing there to trust at the start, and goes on saying so after the agent has
 * written a config into it. So we believe Pi only if the project had such files at the start, or the user saved a choice.
 */
function hadTrustDecision({ machine, host }: SessionBase): boolean {
  const { trustDecisions } = processState();
  const known =
    trustDecisions.get(machine.cwd) ?? (host.hasTrustInputs?.(machine.cwd) || savedTrust(machine) !== undefined);
  trustDecisions.set(machine.cwd, known);
  return known;
}

/** `onRead` is told of the session's own policy each time that `current` reads it. */
export function openPolicy(
  base: SessionBase,
  load: ReturnType<typeof livePolicy>,
  initial: FullOptions,
  onRead: (policy: LoadedPolicy) => void,
): SessionPolicy {
  const mayTrust = hadTrustDecision(base);
  const agents = trackAgent(base.ctx);
  const parentMode = followParentMode(base);
  let options = initial;
  const project = (): Project => ({ cwd: base.machine.cwd, trusted: mayTrust && base.ctx.isProjectTrusted() });
  const agent = (): string | undefined => agents.current(base.ctx);
  const inherit = inheritance(base, project, (named) => ({ agent: named ?? agent(), options }));

  function setOptions(changes: FullOptions): void {
    options = { ...options, ...changes };
  }

  function read(named: string | undefined, forMcp: boolean): LoadedPolicy {
    const mode = parentMode();
    if (mode !== options.parentMode) setOptions({ parentMode: mode });
    return load({ trusted: project().trusted, agent: named ?? agent(), options, forMcp });
  }

  function current({ forMcp = false } = {}): LoadedPolicy {
    const policy = read(undefined, forMcp);
    onRead(policy);
    return inherit(policy);
  }

  return {
    current,
    forAgent: (named) => read(named, true),
    inherit,
    options: () => options,
    setOptions,
    setMode(mode) {
      if (base.ctx.hasUI) processState().mode = mode;
      setOptions({ mode });
      current();
    },
    project,
    agent,
    sawPrompt: agents.sawPrompt,
  };
}
