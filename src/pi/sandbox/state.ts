// Whether a session is to confine its bash calls.
import type { SandboxSettings } from "../../config/settings.js";
import type { SessionBase } from "../session/base.js";
import { processState, stricterWanted, type Wanted } from "../session/process-state.js";

export type SandboxState = {
  /** As of the latest reading of the policy. */
  wanted: Wanted;
  /** Set once the user has switched it, which overrides `enabled`. */
  switched: boolean | undefined;
  /** Why it cannot run here. */
  trouble?: string | undefined;
  /** What the strictest session above this one wants. */
  byParent(): Wanted;
  /** Says whether that changes what is wanted. */
  update(settings: SandboxSettings): boolean;
  /** Until Pi exits, or the user switches again. Undefined leaves it to the config. */
  switchTo(isOn: boolean | undefined): void;
  /** It is not tried again until it is switched on. Under `auto` the user is only told why if it had been running. */
  giveUp(trouble: string, hasRun?: boolean): void;
};

export function levelOf(enabled: SandboxSettings["enabled"]): Wanted {
  if (enabled === "auto") return process.platform === "linux" ? "auto" : "off";
  return enabled ? "on" : "off";
}

export function openSandboxState(
  base: SessionBase,
  switched: boolean | undefined,
  byParent: () => Wanted,
  onSwitch: () => void,
): SandboxState {
  const state: SandboxState = {
    wanted: "off",
    switched,
    byParent,
    update({ enabled, required }) {
      const before = state.wanted;
      state.wanted = stricterWanted(required ? "required" : levelOf(state.switched ?? enabled), byParent());
      return state.wanted !== before;
    },
    switchTo(isOn) {
      if (base.ctx.hasUI) processState().sandbox = isOn;
      state.switched = isOn;
      state.trouble = undefined;
      onSwitch();
    },
    giveUp(trouble, hasRun = false) {
      state.trouble = trouble;
      onSwitch();
      if (state.wanted === "auto" && !hasRun) return;
      const outcome = state.wanted === "required" ? "bash is blocked" : "calls are decided as without it";
      base.notices.once({ text: `The sandbox cannot run, so ${outcome}. ${trouble}`, level: "warning" });
    },
  };
  return state;
}
