// One Pi session, put together from its parts. It hands on to the session that replaces it what must outlast a reload.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { piFiles } from "../../agents/pi/files.js";
import type { Mode } from "../../config/modes.js";
import type { DecidedCall } from "../../gate/call.js";
import { createMasks, MASK_NOTE, type Masks } from "../../gate/masks.js";
import { thisMachine } from "../../node/environment.js";
import { type LoadedPolicy, livePolicy } from "../../node/live-policy.js";
import { type KnownSecrets, openKnownSecrets } from "../../node/secrets.js";
import { shortenPath } from "../../paths/place.js";
import type { Host } from "../host.js";
import { openSandboxState, type SandboxState } from "../sandbox/state.js";
import { followParentSandbox } from "../subagents/inherit.js";
import type { SessionBase } from "./base.js";
import { openNotices, showStatus } from "./notices.js";
import { openPolicy, type SessionPolicy } from "./policy.js";
import { processState, type RecentCall } from "./process-state.js";
import { isSetupDue } from "./setup-due.js";

export const EVERY_SUBAGENT = "*";

export type Session = SessionBase & {
  policy: SessionPolicy;
  sandbox: SandboxState;
  /** The values that have been found. They outlast a reload, since one that was replaced stays masked. */
  secrets: KnownSecrets;
  masks: Masks;
  /** Why there are no snapshots, if that is so. */
  undo: { trouble: string | undefined };
  showStatus(): void;
  hiddenTools: string[];
  /** The latest decision, for `/permissions explain`. */
  last?: DecidedCall;
  /** The latest asks and denies, oldest first. */
  recent: RecentCall[];
  /** The subagents whose forwarded asks are allowed whatever the mode, by name or as `EVERY_SUBAGENT`. */
  autoApproved: Set<string>;
  /** Called whenever the mode, or whether the sandbox is wanted, may have changed. */
  onMode?: (mode: Mode) => void;
  /** `isReplaced` if Pi goes on, with this session reloaded or with another. */
  end(isReplaced: boolean): void;
};

const maskedResultsIn = ({ sessionManager }: ExtensionContext): string[] =>
  sessionManager
    .getBranch()
    .map((entry) => JSON.stringify(entry))
    .filter((text) => text.includes(MASK_NOTE));

export function openSession(ctx: ExtensionContext, host: Host, modeFlag: Mode | undefined): Session {
  const machine = thisMachine({ cwd: ctx.cwd, agentDir: host.agentDir, piPackageDir: host.packageDir });
  const id = ctx.sessionManager.getSessionId();
  const files = piFiles(machine);
  const ending = new AbortController();
  const notices = openNotices(() => base.ctx);
  const shortPath = (path: string): string => shortenPath(path, machine);
  const base: SessionBase = { id, host, machine, files, ctx, ended: ending.signal, notices, shortPath };

  const state = processState();
  const handoverKey = `${files.global.config}\0${files.project.config}`;
  const previous = state.handovers.get(handoverKey);
  state.handovers.delete(handoverKey);
  const reloaded = previous?.id === id ? previous : undefined;
  const loadPolicy = previous?.loadPolicy ?? livePolicy(machine);
  // A subagent in this process has no UI, and does not inherit what the user switched.
  const switches = ctx.hasUI ? state : previous;
  let reported: LoadedPolicy | undefined;

  function report(policy: LoadedPolicy): void {
    const hasSandboxChanged = sandbox.update(policy.composition.settings.sandbox);
    if (policy === reported && !hasSandboxChanged) return;
    reported = policy;
    notices.about(policy, state.hasDeclinedSetup || isSetupDue(base, policy));
    showStatus(base.ctx, policy, sandbox, undo);
    state.sessions.set(id, { mode: policy.mode, sandbox: sandbox.wanted });
    session.onMode?.(policy.mode);
  }

  function end(isReplaced: boolean): void {
    const { approvals, mode } = policy.options();
    const handover = { id, loadPolicy, secrets, approvals, mode, sandbox: sandbox.switched, recent: session.recent };
    if (isReplaced) state.handovers.set(handoverKey, handover);
    state.sessions.delete(id);
    ending.abort();
  }

  const options = { mode: switches?.mode ?? modeFlag, approvals: reloaded?.approvals };
  const policy = openPolicy(base, loadPolicy, options, report);
  const onSwitch = (): void => showStatus(base.ctx, policy.current(), sandbox, undo);
  const sandbox = openSandboxState(base, switches?.sandbox, followParentSandbox(base), onSwitch);
  const secrets = previous?.secrets ?? openKnownSecrets(process.env);
  const masks = createMasks(secrets, () => maskedResultsIn(base.ctx));
  const undo = { trouble: undefined };
  const recent = reloaded?.recent ?? [];
  const own = {
    policy,
    sandbox,
    secrets,
    masks,
    undo,
    showStatus: onSwitch,
    hiddenTools: [],
    recent,
    autoApproved: new Set<string>(),
    end,
  };
  // The parts hold `base`, and must see each new context.
  const session: Session = Object.assign(base, own);
  return session;
}
