// The incumbent's `reset`, which puts the switches of its settings screen back to their defaults.
import { existsSync } from "node:fs";
import { withoutSettings } from "../../config/with-settings.js";
import { editConfig } from "../../node/edit-config.js";
import type { Session } from "../session/session.js";

const SWITCHES = ["yoloMode", "permissionReviewLog", "doublePressToConfirm", "debugLog"];

export async function resetSettings(session: Session, argument: string): Promise<string[]> {
  if (argument !== "") throw new Error("reset takes no argument. To take approvals back, use /permissions revoke.");
  const path = session.files.global.config;
  const shown = session.shortPath(path);
  let removed: string[] = [];
  if (existsSync(path))
    await editConfig(path, shown, (text) => {
      removed = SWITCHES.filter((key) => withoutSettings(text, [key]) !== text);
      return withoutSettings(text, removed);
    });
  const done = removed.length > 0 ? `Reset ${removed.join(", ")} in ${shown}.` : "There was no setting to reset.";
  const isYolo = session.policy.current().composition.settings.yoloMode;
  return [`${done} Rules and approvals stay.`, ...(isYolo ? ["Another file still sets yoloMode."] : [])];
}
