// `/reload` and a new session load the extension afresh. What must outlast them is kept on the process.

import type { Mode } from "../../config/modes.js";
import type { livePolicy } from "../../node/live-policy.js";
import type { KnownSecrets } from "../../node/secrets.js";
import type { PolicyOptions } from "../../policy/types.js";
import type { Blocked } from "../summary/text.js";

/** Whether bash is to be confined. Loosest first. Nobody has asked for `auto` by name, so it fails in silence. */
const LEVELS = ["off", "auto", "on", "required"] as const;

export type Wanted = (typeof LEVELS)[number];

export const isWanted = (value: unknown): value is Wanted => LEVELS.includes(value as Wanted);

export const stricterWanted = (a: Wanted, b: Wanted): Wanted => (LEVELS.indexOf(a) > LEVELS.indexOf(b) ? a : b);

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
> & { secrets: KnownSecrets; sandbox?: boolean; recent?: RecentCall[] };

type ProcessState = {
  /** For each project, whether Pi had a trust decision to make when it first came up. */
  trustDecisions: Map<string, boolean>;
  /** By the paths of the global and the project's config. */
  handovers: Map<string, Handover>;
  /** By session id, for the subagents in this process. */
  projects: Map<string, Project>;
  /** What each session binds its subagents to, likewise. */
  sessions: Map<string, { mode: Mode; sandbox: Wanted }>;
  /** Set once the user has switched it, which overrides the flag. */
  mode?: Mode;
  /** Set once the user has switched the sandbox on or off. */
  sandbox?: boolean;
  hasSuggestedSandbox?: boolean;
  /** Holds even if it could not be saved. */
  hasDeclinedSetup?: boolean;
  /** Some session has had a UI, so somebody saw what was blocked. */
  isAttended?: boolean;
  /** What the run has blocked, once it has blocked something. */
  blocked?: Blocked;
};

const KEY = Symbol.for("pi-permit:state");

export function processState(): ProcessState {
  const shared = globalThis as { [KEY]?: ProcessState };
  shared[KEY] ??= { trustDecisions: new Map(), handovers: new Map(), projects: new Map(), sessions: new Map() };
  return shared[KEY];
}
