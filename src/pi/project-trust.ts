// Pi calls a project trusted when it had nothing to trust at start, and goes on saying so after the agent has written
// a config there. So its word counts only if there was a decision to make, or the user had saved one.
import { savedTrust } from "../node/trust.js";
import type { Machine } from "../paths/disk.js";
import type { Host } from "./host.js";

/** Kept for the whole process, because `/reload` and a new session load the extension again without asking anew. */
const SLOT = Symbol.for("pi-permit:trust-decisions");

export function hadTrustDecision(machine: Machine, host: Host): boolean {
  const shared = globalThis as { [SLOT]?: Map<string, boolean> };
  shared[SLOT] ??= new Map();
  const known =
    shared[SLOT].get(machine.cwd) ?? (host.hasTrustInputs?.(machine.cwd) || savedTrust(machine) !== undefined);
  shared[SLOT].set(machine.cwd, known);
  return known;
}
