// `/permissions setup`.
import { putToUser } from "../prompt/ask-user.js";
import type { Confinement } from "../sandbox/step.js";
import type { Session } from "../session/session.js";
import { declineSetup, setupOf } from "../session/setup.js";
import { hasGlobalConfig } from "../session/setup-due.js";

export async function runSetup(session: Session, argument: string, confinement: Confinement): Promise<string[]> {
  if (argument !== "") throw new Error("setup takes no argument.");
  const policy = session.policy.current();
  if (hasGlobalConfig(policy))
    return [
      `You have a config in ${session.shortPath(session.files.global.folder)}, which is left as it is.`,
      `For fewer prompts, put "everyday" in its "extends", in place of "starter". With no sandbox, "builds" after it allows tests and builds: that trusts the project's code, and the model's edits to it.`,
    ];
  if (!session.ctx.hasUI) throw new Error("There is no UI to ask in. Run pi-permit init in a terminal.");
  const setup = await setupOf(session, policy);
  const question = { title: setup.title, source: undefined, items: [], approvals: [], setup, isOnlySetup: true };
  const settings = { ...policy.composition.settings, promptTimeoutMs: undefined };
  const { kind } = await putToUser(session, question, settings, session.ended);
  if (kind === "abort") return ["Nothing was changed."];
  if (kind !== "setup") return [declineSetup(session)];
  const done = setup.accept();
  session.policy.current();
  await confinement.follow();
  return [done];
}
