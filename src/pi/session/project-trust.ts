// Pi calls a project trusted when it found nothing there to trust at the start, and goes on saying so after the agent has
// written a config into it. So we believe Pi only if the project had such files at the start, or the user saved a choice.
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
