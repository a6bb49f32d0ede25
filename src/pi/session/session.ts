// What one Pi session knows: where it is, who is acting, and the policy as it stands now.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type PiFiles, piFiles } from "../../agents/pi/files.js";
import type { Mode } from "../../config/modes.js";
import type { ToolCall } from "../../config/types.js";
import { thisMachine } from "../../node/environment.js";
import { type LoadedPolicy, livePolicy } from "../../node/live-policy.js";
import type { Machine } from "../../paths/disk.js";
import { shortenPath } from "../../paths/place.js";
import type { FullDecision } from "../../policy/check.js";
import type { FullOptions } from "../../policy/types.js";
import type { Host } from "../host.js";
import {
  asConfined,
  type Confinement,
  NO_CONFINEMENT,
  type SandboxState,
  stricterWanted,
  type Wanted,
  wantedBy,
} from "../sandbox/wanted.js";
import { type AgentTracker, trackAgent } from "./active-agent.js";
import { type Notice, noticesOf, showStatus, tell } from "./notices.js";
import { type Project, processState, type RecentCall, sandboxesWanted } from "./process-state.js";
import { hadTrustDecision } from "./project-trust.js";

export const EVERY_SUBAGENT = "*";

export type Session = {
  id: string;
  host: Host;
  machine: Machine;
  files: PiFiles;
  /** Pi makes a new context for each event. This is the latest. */
  ctx: ExtensionContext;
  /** Replace the object to change them, because the policy is compiled again only when its identity changes. */
  options: FullOptions;
  hiddenTools: string[];
  /** The latest decision, for `/permissions explain`. */
  last?: { policy: LoadedPolicy; call: ToolCall; decision: FullDecision };
  /** The latest asks and denies, oldest first. */
  recent: RecentCall[];
  /** The subagents whose forwarded asks are allowed whatever the mode, by name or as `EVERY_SUBAGENT`. */
  autoApproved: Set<string>;
  /** Aborted when the session ends. */
  ended: AbortSignal;
  /** Adds what a subagent's parent forbids. extension.ts sets it. */
  inherit(policy: LoadedPolicy, agent?: string): LoadedPolicy;
  project(): Project;
  agent(): string | undefined;
  sawPrompt: AgentTracker["sawPrompt"];
  /**
   * Reads the config files that have changed, tells the user what is new in them, and updates the status line. The MCP
   * servers' files are looked at only with `forMcp`. `confined` is for a call that the sandbox will hold.
   */
  refreshPolicy(options?: { forMcp?: boolean; confined?: boolean | undefined }): LoadedPolicy;
  /** Reads the files for another agent, by default the active one, and tells the user nothing. */
  loadPolicyFor(agent: string | undefined): LoadedPolicy;
  /** Until Pi exits, or the user switches again. */
  setMode(mode: Mode): void;
  /** The mode of the strictest session above this one. extension.ts sets it. */
  parentMode(): Mode | undefined;
  sandbox: SandboxState;
  /** extension.ts sets it. */
  confinement: Confinement;
  /** Until Pi exits, or the user switches again. Undefined leaves it to the config. */
  switchSandbox(isOn: boolean | undefined): void;
  /** Tells the user why it cannot run. It is not tried again until it is switched on. */
  giveUpSandbox(trouble: string): void;
  /** What the strictest session above this one wants. extension.ts sets it. */
  parentSandbox(): Wanted;
  /** Called whenever the mode, or whether the sandbox is wanted, may have changed. */
  onMode?: (mode: Mode) => void;
  tellOnce(notice: Notice): void;
  /** A path as it is shown to people, such as `~/.pi/agent`. */
  shortPath(path: string): string;
  /** `isReplaced` if Pi goes on, with this session reloaded or with another. */
  end(isReplaced: boolean): void;
};

export function openSession(ctx: ExtensionContext, host: Host, modeFlag: Mode | undefined): Session {
  const machine = thisMachine({ cwd: ctx.cwd, agentDir: host.agentDir, piPackageDir: host.packageDir });
  const mayTrust = hadTrustDecision(machine, host);
  const id = ctx.sessionManager.getSessionId();
  const files = piFiles(machine);
  const { handovers } = processState();
  const handoverKey = `${files.global.config}\0${files.project.config}`;
  const previous = handovers.get(handoverKey);
  handovers.delete(handoverKey);
  const loadPolicy = previous?.loadPolicy ?? livePolicy(machine);
  const ending = new AbortController();
  const agents = trackAgent(ctx);
  const told = new Set<string>();
  let reported: { policy: LoadedPolicy; notices: Notice[] } | undefined;
  const isTrusted = (): boolean => mayTrust && session.ctx.isProjectTrusted();

  function optionsNow(): FullOptions {
    const parentMode = session.parentMode();
    if (parentMode !== session.options.parentMode) session.options = { ...session.options, parentMode };
    return session.options;
  }

  function reportChange(policy: LoadedPolicy): void {
    // Forget the errors that were mended, so that the user is told again if one comes back.
    for (const { text, level } of reported?.notices ?? [])
      if (level === "error" && !policy.composition.broken) told.delete(text);
    reported = { policy, notices: noticesOf(policy) };
    for (const notice of reported.notices) session.tellOnce(notice);
    showStatus(session.ctx, policy, session.sandbox);
    sandboxesWanted().set(id, session.sandbox.wanted);
    processState().modes.set(id, policy.mode);
    session.onMode?.(policy.mode);
  }

  const session: Session = {
    id,
    host,
    machine,
    files,
    ctx,
    options: {
      // A subagent in this process has no UI, and does not inherit what the user switched.
      mode: (ctx.hasUI ? processState().mode : previous?.mode) ?? modeFlag,
      approvals: previous?.id === id ? previous.approvals : undefined,
    },
    hiddenTools: [],
    recent: (previous?.id === id ? previous.recent : undefined) ?? [],
    autoApproved: new Set(),
    ended: ending.signal,
    inherit: (policy) => policy,
    project: () => ({ cwd: machine.cwd, trusted: isTrusted() }),
    agent: () => agents.current(session.ctx),
    sawPrompt: agents.sawPrompt,
    refreshPolicy({ forMcp = false, confined } = {}) {
      const policy = loadPolicy({ trusted: isTrusted(), agent: session.agent(), options: optionsNow(), forMcp });
      const { wanted, switched } = session.sandbox;
      const own = wantedBy(policy.composition.settings.sandbox, switched);
      session.sandbox.wanted = stricterWanted(own, session.parentSandbox());
      if (policy !== reported?.policy || session.sandbox.wanted !== wanted) reportChange(policy);
      return session.inherit(confined ? asConfined(policy) : policy);
    },
    loadPolicyFor: (agent) =>
      loadPolicy({ trusted: isTrusted(), agent: agent ?? session.agent(), options: optionsNow() }),
    parentMode: () => undefined,
    setMode(mode) {
      if (session.ctx.hasUI) processState().mode = mode;
      session.options = { ...session.options, mode };
      session.refreshPolicy();
    },
    sandbox: { wanted: "off", switched: ctx.hasUI ? processState().sandbox : previous?.sandbox },
    confinement: NO_CONFINEMENT,
    parentSandbox: () => "off",
    switchSandbox(isOn) {
      if (session.ctx.hasUI) processState().sandbox = isOn;
      session.sandbox = { ...session.sandbox, switched: isOn, trouble: undefined };
      showStatus(session.ctx, session.refreshPolicy(), session.sandbox);
    },
    giveUpSandbox(trouble) {
      session.sandbox.trouble = trouble;
      showStatus(session.ctx, session.refreshPolicy(), session.sandbox);
      const outcome = session.sandbox.wanted === "required" ? "bash is blocked" : "calls are decided as without it";
      session.tellOnce({ text: `The sandbox cannot run, so ${outcome}. ${trouble}`, level: "warning" });
    },
    tellOnce(notice) {
      if (told.has(notice.text)) return;
      told.add(notice.text);
      tell(session.ctx, notice);
    },
    shortPath: (path) => shortenPath(path, machine),
    end(isReplaced) {
      if (isReplaced)
        handovers.set(handoverKey, {
          id,
          loadPolicy,
          approvals: session.options.approvals,
          mode: session.options.mode,
          sandbox: session.sandbox.switched,
          recent: session.recent,
        });
      processState().modes.delete(id);
      sandboxesWanted().delete(id);
      ending.abort();
    },
  };
  return session;
}
