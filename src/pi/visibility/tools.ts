// Keeps tools that are always denied out of the model's sight. This only saves wasted calls: the gate is what enforces.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isAlwaysDenied } from "../../policy/advice/always-denied.js";
import type { Session } from "../session/session.js";

/** A tool comes back when its deny is gone, but only if we hid it, and not if the user or another extension did. */
export function hideTools(pi: ExtensionAPI, session: Session): void {
  const policy = session.policy.current({ forMcp: true });
  const active = pi.getActiveTools();
  const wanted = [...new Set([...active, ...session.hiddenTools])];
  session.hiddenTools = wanted.filter((tool) => isAlwaysDenied(policy, tool));
  const offered = wanted.filter((tool) => !session.hiddenTools.includes(tool));
  if (offered.join() !== active.join()) pi.setActiveTools(offered);
}

/** For the end of a session, since the one that replaces it would not know which tools we hid. */
export function restoreTools(pi: ExtensionAPI, session: Session): void {
  if (session.hiddenTools.length > 0) pi.setActiveTools([...new Set([...pi.getActiveTools(), ...session.hiddenTools])]);
}
