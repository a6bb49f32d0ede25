// Choosing the mode in Pi, and telling the user and the model of it.
import type { BeforeAgentStartEventResult, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isMode, MODES, type Mode } from "../../config/modes.js";
import { PLAN_ADVICE } from "../../report/describe.js";
import { oneLine } from "../../report/printable.js";
import { tell } from "./notices.js";
import { processState } from "./process-state.js";
import type { Session } from "./session.js";

export const MODE_SHORTCUT = "alt+m";

export const ABOUT_MODES: Record<Mode, string> = {
  ask: "the rules alone decide",
  edits: "changes to files in the project need no prompt",
  plan: "nothing is changed, and the model is told to plan",
  auto: "asks are allowed, and denies hold",
};

/** `auto` is left out, so that no stray key switches it on. */
const NEXT: Record<Mode, Mode> = { ask: "edits", edits: "plan", plan: "ask", auto: "ask" };

const notAMode = (name: string): string => `There is no mode "${oneLine(name)}". Use ${MODES.join(", ")}.`;

export function registerModeControls(pi: ExtensionAPI, sessionOf: (ctx: ExtensionContext) => Session): void {
  pi.registerFlag("auto-approve", { type: "boolean", description: "The same as --permission-mode auto" });
  pi.registerFlag("permission-mode", { type: "string", description: `One of ${MODES.join(", ")}` });
  pi.registerShortcut(MODE_SHORTCUT, {
    description: "Switch the permission mode: ask, edits, plan",
    handler(ctx) {
      const session = sessionOf(ctx);
      session.policy.setMode(NEXT[session.policy.current().mode]);
    },
  });
}

/** A misspelt name may have been meant for `plan`, so it gives the strictest mode. */
export function modeFromFlags(pi: ExtensionAPI, ctx: ExtensionContext): Mode | undefined {
  const name = pi.getFlag("permission-mode");
  if (typeof name !== "string") return pi.getFlag("auto-approve") === true ? "auto" : undefined;
  if (isMode(name)) return name;
  // Once the user has switched, the flag no longer counts.
  if (processState().mode === undefined)
    tell(ctx, { text: `${notAMode(name)} Plan mode is on instead.`, level: "error" });
  return "plan";
}

export function assertAutoIsAllowed(session: Session): void {
  if (!session.policy.current().composition.settings.allowAutoMode)
    throw new Error('Auto mode is forbidden, by "allowAutoMode": false.');
}

/** Without a name it only reports. Throws if the mode cannot be had. */
export function switchMode(session: Session, name: string): string[] {
  if (name !== "" && !isMode(name)) throw new Error(notAMode(name));
  if (name === "auto") assertAutoIsAllowed(session);
  if (name !== "") session.policy.setMode(name);
  const { mode } = session.policy.current();
  const capped = name !== "" && mode !== name ? " A subagent cannot be in a looser mode than its parent." : "";
  return [`The mode is ${mode}: ${ABOUT_MODES[mode]}.${capped}`];
}

const MESSAGE_TYPE = "pi-permit-mode";
const PLAN_IS_ON = `Plan mode is on, so calls that change anything are denied. ${PLAN_ADVICE}`;
const PLAN_IS_OFF = "Plan mode is off. You may make changes again.";

/** A message leaves the system prompt as it is, and so keeps the provider's cache. It is repeated, to outlast compaction. */
export function modeMessage(session: Session): BeforeAgentStartEventResult["message"] {
  const message = (content: string): BeforeAgentStartEventResult["message"] => ({
    customType: MESSAGE_TYPE,
    content,
    display: false,
  });
  if (session.policy.current().mode === "plan") return message(PLAN_IS_ON);
  // The conversation says what the model was last told, also after a reload or a resume.
  const last = session.ctx.sessionManager
    .getBranch()
    .findLast((entry) => entry.type === "custom_message" && entry.customType === MESSAGE_TYPE);
  return last?.type === "custom_message" && last.content !== PLAN_IS_OFF ? message(PLAN_IS_OFF) : undefined;
}
