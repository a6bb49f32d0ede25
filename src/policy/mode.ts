import { isMode, MODES, type Mode, stricterMode } from "../config/modes.js";
import type { Settings } from "../config/settings.js";
import type { FullOptions } from "./types.js";

/** The mode that was asked for, which a parent or `allowAutoMode` may still tighten. */
export function wantedMode({ mode, autoApprove }: FullOptions, { defaultMode }: Settings): Mode {
  if (mode !== undefined && !isMode(mode)) throw new TypeError(`The mode must be one of ${MODES.join(", ")}`);
  return autoApprove && mode !== "plan" ? "auto" : (mode ?? defaultMode);
}

export function modeInForce(options: FullOptions, settings: Settings, wanted = wantedMode(options, settings)): Mode {
  const allowed = wanted === "auto" && !settings.allowAutoMode ? "ask" : wanted;
  return stricterMode(allowed, options.parentMode ?? allowed);
}
