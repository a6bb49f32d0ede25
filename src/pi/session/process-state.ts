// `/reload` and a new session load the extension afresh. What must outlast them is kept on the process.

import type { Mode } from "../../config/modes.js";
import type { livePolicy } from "../../node/live-policy.js";
import type { PolicyOptions } from "../../policy/types.js";
import type { Wanted } from "../sandbox/wanted.js";
import type { Blocked } from "../summary/text.js";

/** Where a session's project files are, and whether they may loosen the policy. */
export type Project = { cwd: string; trusted: boolean };

export type RecentCall = {
  /** It stays the same while later calls come in. */
  number: number;
  result: string;
  isBlocked: boolean;
  summary: string;
  /** By the policy as it stood then. */
  explanation: string[];
};

/** What a session leaves for the one that replaces it. `loadPolicy` remembers each file's last good version. */
type Handover = { id: string; loadPolicy: ReturnType<typeof livePolicy> } & Pick<
  PolicyOptions,
  "approvals" | "mode"
> & { sandbox?: boolean; recent?: RecentCall[] };

type ProcessState = {
  /** For each project, whether Pi had a trust decision to make when it first came up. */
  trustDecisions: Map<string, boolean>;
  /** By the paths of the global and the project's config. */
  handovers: Map<string, Handover>;
  /** By session id, for the subagents in this process. */
  projects: Map<string, Project>;
  /** The mode that each session is in, likewise. */
  modes: Map<string, Mode>;
  /** Set once the user has switched it, which overrides the flag. */
  mode?: Mode;
  /** Whether each session wants the sandbox, by its id. */
  sandboxes?: Map<string, Wanted>;
  /** Set once the user has switched the sandbox on or off. */
  sandbox?: boolean;
  hasSuggestedSandbox?: boolean;
  /** Some session has had a UI, so somebody saw what was blocked. */
  isAttended?: boolean;
  /** What the run has blocked, once it has blocked something. */
  blocked?: Blocked;
};

const KEY = Symbol.for("pi-permit:state");

/** The state may have been made by an older version of this extension, before a reload. */
export function sandboxesWanted(): Map<string, Wanted> {
  const state = processState();
  state.sandboxes ??= new Map();
  return state.sandboxes;
}

export function processState(): ProcessState {
  const shared = globalThis as { [KEY]?: ProcessState };
  shared[KEY] ??= { trustDecisions: new Map(), handovers: new Map(), projects: new Map(), modes: new Map() };
  return shared[KEY];
}
