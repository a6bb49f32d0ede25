// What one Pi session knows: where it is, who is acting, and the policy as it stands now.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ToolCall } from "../../config/types.js";
import { thisMachine } from "../../node/environment.js";
import { type LoadedPolicy, livePolicy } from "../../node/live-policy.js";
import type { Machine } from "../../paths/disk.js";
import { type PiFiles, piFiles } from "../../paths/pi-files.js";
import { shortenPath } from "../../paths/place.js";
import type { FullDecision } from "../../policy/policy.js";
import type { PolicyOptions } from "../../policy/types.js";
import type { Host } from "../host.js";
import { type AgentTracker, trackAgent } from "./active-agent.js";
import { type Notice, noticesOf, showStatus, tell } from "./notices.js";
import { type Project, processState } from "./process-state.js";
import { hadTrustDecision } from "./project-trust.js";

export type Session = {
  id: string;
  host: Host;
  machine: Machine;
  files: PiFiles;
  /** Pi makes a new context for each event. This is the latest. */
  ctx: ExtensionContext;
  /** Replaced, never changed, so that the policy can tell. */
  options: PolicyOptions;
  hiddenTools: string[];
  last?: { policy: LoadedPolicy; call: ToolCall; decision: FullDecision };
  /** Aborted when the session ends. */
  ended: AbortSignal;
  /** Adds what a subagent's parent forbids. It is set in compat/. */
  inherit(policy: LoadedPolicy): LoadedPolicy;
  project(): Project;
  agent(): string | undefined;
  sawPrompt: AgentTracker["sawPrompt"];
  refreshPolicy(options?: { forMcp: boolean }): LoadedPolicy;
  /** As it stands for another agent; by default for the active one. */
  loadPolicyFor(agent: string | undefined): LoadedPolicy;
  setAutoApprove(on: boolean): void;
  tellOnce(notice: Notice): void;
  show(path: string): string;
  /** `isReplaced` if Pi goes on, with this session reloaded or with another. */
  end(isReplaced: boolean): void;
};

export function openSession(ctx: ExtensionContext, host: Host, autoApproveFlag: boolean): Session {
  const machine = thisMachine({ cwd: ctx.cwd, agentDir: host.agentDir, piPackageDir: host.packageDir });
  const mayTrust = hadTrustDecision(machine, host);
  const id = ctx.sessionManager.getSessionId();
  const files = piFiles(machine);
  const { handovers } = processState();
  const handoverKey = `${files.global.config}\0${files.project.config}`;
  const previous = handovers.get(handoverKey);
  handovers.delete(handoverKey);
  const current = previous?.current ?? livePolicy(machine);
  const ending = new AbortController();
  const agents = trackAgent(ctx);
  const told = new Set<string>();
  let announced: { policy: LoadedPolicy; notices: Notice[] } | undefined;
  const isTrusted = (): boolean => mayTrust && session.ctx.isProjectTrusted();

  function announce(policy: LoadedPolicy): void {
    // An error that was mended and comes back is news again.
    for (const { text, level } of announced?.notices ?? [])
      if (level === "error" && !policy.composition.broken) told.delete(text);
    announced = { policy, notices: noticesOf(policy) };
    for (const notice of announced.notices) session.tellOnce(notice);
    showStatus(session.ctx, policy, session.options);
  }

  const session: Session = {
    id,
    host,
    machine,
    files,
    ctx,
    options: {
      // A subagent in this process has no UI, and does not inherit what the user switched.
      autoApprove: (ctx.hasUI ? processState().autoApprove : undefined) ?? autoApproveFlag,
      approvals: previous?.id === id ? previous.approvals : undefined,
    },
    hiddenTools: [],
    ended: ending.signal,
    inherit: (policy) => policy,
    project: () => ({ cwd: machine.cwd, trusted: isTrusted() }),
    agent: () => agents.current(session.ctx),
    sawPrompt: agents.sawPrompt,
    refreshPolicy({ forMcp } = { forMcp: false }) {
      const policy = current({ trusted: isTrusted(), agent: session.agent(), options: session.options, forMcp });
      if (policy !== announced?.policy) announce(policy);
      return session.inherit(policy);
    },
    loadPolicyFor: (agent) =>
      current({ trusted: isTrusted(), agent: agent ?? session.agent(), options: session.options }),
    setAutoApprove(autoApprove) {
      processState().autoApprove = autoApprove;
      session.options = { ...session.options, autoApprove };
      session.refreshPolicy();
    },
    tellOnce(notice) {
      if (told.size < told.add(notice.text).size) tell(session.ctx, notice);
    },
    show: (path) => shortenPath(path, machine),
    end(isReplaced) {
      if (isReplaced) handovers.set(handoverKey, { id, current, approvals: session.options.approvals });
      ending.abort();
    },
  };
  return session;
}
