// What one Pi session knows: where it is, who is acting, and the policy as it stands now.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { thisMachine } from "../node/environment.js";
import { type LoadedPolicy, livePolicy } from "../node/live-policy.js";
import type { Machine } from "../paths/disk.js";
import { shortenPath } from "../paths/place.js";
import type { PolicyOptions } from "../policy/types.js";
import { agentInPrompt, agentInSession } from "./active-agent.js";
import type { Host } from "./host.js";
import { type Notice, noticesOf, tell } from "./notices.js";
import { hadTrustDecision } from "./project-trust.js";

export type Session = {
  machine: Machine;
  /** Pi makes a new context for each event. This is the latest. */
  ctx: ExtensionContext;
  /** Replaced, never changed, so that the policy can tell. */
  options: PolicyOptions;
  agent(): string | undefined;
  /** The system prompt of the coming turn, which may name the agent. */
  sawPrompt(prompt: string): void;
  policy(forMcp?: boolean): LoadedPolicy;
  tellOnce(notice: Notice): void;
  show(path: string): string;
};

export function openSession(ctx: ExtensionContext, host: Host): Session {
  const machine = thisMachine({ cwd: ctx.cwd, agentDir: host.agentDir, piPackageDir: host.packageDir });
  const mayTrust = hadTrustDecision(machine, host);
  const current = livePolicy(machine);
  const told = new Set<string>();
  let last: { policy: LoadedPolicy; notices: Notice[] } | undefined;
  let lastAgent: string | undefined;
  let promptAgent = agentInPrompt(ctx.getSystemPrompt());

  function announce(policy: LoadedPolicy): void {
    const notices = noticesOf(policy);
    // An error that was mended and comes back is news again.
    for (const { text, level } of last?.notices ?? [])
      if (level === "error" && !policy.composition.broken) told.delete(text);
    for (const notice of notices) session.tellOnce(notice);
    last = { policy, notices };
  }

  const session: Session = {
    machine,
    ctx,
    options: {},
    agent() {
      const named = agentInSession(session.ctx);
      lastAgent = named ?? promptAgent ?? (named === null ? undefined : lastAgent);
      return lastAgent;
    },
    sawPrompt(prompt) {
      promptAgent = agentInPrompt(prompt);
    },
    policy(forMcp = false) {
      const trusted = mayTrust && session.ctx.isProjectTrusted();
      const policy = current({ trusted, agent: session.agent(), options: session.options, forMcp });
      if (policy !== last?.policy) announce(policy);
      return policy;
    },
    tellOnce(notice) {
      if (told.size < told.add(notice.text).size) tell(session.ctx, notice);
    },
    show: (path) => shortenPath(path, machine),
  };
  return session;
}
