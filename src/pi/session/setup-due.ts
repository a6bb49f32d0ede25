// Who is offered the set-up.
import type { LoadedPolicy } from "../../node/live-policy.js";
import { hasDeclined } from "../../setup/declined.js";
import { isSubagent } from "../subagents/ancestors.js";
import type { SessionBase } from "./base.js";
import { processState } from "./process-state.js";

export const hasGlobalConfig = ({ sources }: LoadedPolicy): boolean => sources.some(({ scope }) => scope === "global");

/** Whether the next prompt is to offer it. */
export const isSetupDue = (session: SessionBase, policy: LoadedPolicy): boolean =>
  policy.composition.beneath === "starter" &&
  !policy.composition.broken &&
  !hasGlobalConfig(policy) &&
  session.ctx.hasUI &&
  !processState().hasDeclinedSetup &&
  !isSubagent(session) &&
  !hasDeclined(session.files.setup);
