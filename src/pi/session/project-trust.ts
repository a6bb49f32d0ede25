// Pi calls a project trusted when it had nothing to trust at start, and goes on saying so after the agent has written
// a config there. So its word counts only if there was a decision to make, or the user had saved one.
import { savedTrust } from "../../node/trust.js";
import type { Machine } from "../../paths/disk.js";
import type { Host } from "../host.js";
import { processState } from "./process-state.js";

export function hadTrustDecision(machine: Machine, host: Host): boolean {
  const { trustDecisions } = processState();
  const known =
    trustDecisions.get(machine.cwd) ?? (host.hasTrustInputs?.(machine.cwd) || savedTrust(machine) !== undefined);
  trustDecisions.set(machine.cwd, known);
  return known;
}
