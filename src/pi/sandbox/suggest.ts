// Tells the user of the sandbox once, at the first prompt that it would have saved.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isPathWithinDirectory } from "../../engine/path.js";
import type { Observer } from "../../gate/gate.js";
import type { Machine } from "../../paths/disk.js";
import { processState } from "../session/process-state.js";
import type { Session } from "../session/session.js";

const TEXT = "With the sandbox on, this command would need no prompt. To try it, run /permissions sandbox on.";

/** Only the self-test could tell for sure, and nothing of the sandbox may start while it is off. */
const looksAble = ({ platform, home, cwd }: Machine): boolean =>
  platform === "linux" &&
  !isPathWithinDirectory(home, cwd, platform) &&
  (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, "bwrap")));

export const sandboxSuggester = (session: Session): Observer => ({
  waiting({ call, terms, policy, forwarded }, who) {
    const { wanted, switched } = session.sandbox;
    if (who !== "user" || forwarded || call.tool !== "bash" || processState().hasSuggestedSandbox) return;
    const hasChosen =
      wanted !== "off" ||
      switched !== undefined ||
      policy.composition.files.some(({ owner, config }) => owner === "trusted" && config.settings.sandbox);
    if (hasChosen || !looksAble(session.machine)) return;
    if (policy.decide(call, { ...terms, confined: true }).action !== "allow") return;
    processState().hasSuggestedSandbox = true;
    session.notices.once({ text: TEXT, level: "info" });
  },
});
