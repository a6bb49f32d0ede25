// The ways to the model that are no tool's result: the user's own `!` commands, and the files in the system prompt.
import type { BeforeAgentStartEvent, SessionManager } from "@earendil-works/pi-coding-agent";
import { MASK_NOTE } from "../../gate/masks.js";
import { textOf, withheld } from "../../gate/steps.js";
import { openDisk } from "../../paths/disk.js";
import { isSecretFile } from "../../secrets/files.js";
import type { Session } from "../session/session.js";

function maskedOutput({ masks, policy }: Session, output: string): string {
  try {
    const masked = masks.now(policy.current())(output);
    return masked === output ? output : `${masked}\n${MASK_NOTE}`;
  } catch (error) {
    return textOf(withheld(error));
  }
}

/**
 * Pi has no event for the output of a `!` command. To run it ourselves, in `user_bash`, would displace an extension that
 * runs it on another machine. So it is masked as Pi stores it, in the very object that the model is then sent. The user
 * still sees it whole while it runs. Returns a function that undoes this.
 */
export function maskUserCommands(session: Session): () => void {
  const manager = session.ctx.sessionManager as SessionManager;
  const { appendMessage } = manager;
  manager.appendMessage = (message) => {
    if (message.role === "bashExecution" && !session.ended.aborted) {
      message.output = maskedOutput(session, message.output);
      message.command = session.masks.known(session.policy.current())(message.command);
    }
    return appendMessage.call(manager, message);
  };
  return () => {
    manager.appendMessage = appendMessage;
  };
}

const LEFT_OUT = "[pi-permit left this file out, because the policy denies reading it.]";

/** A cloned `AGENTS.md` may be a link to the user's credentials. Returns the prompt, where it has to be replaced whole. */
export function hideContextFiles(session: Session, event: BeforeAgentStartEvent, prompt: string): string {
  const options = event.systemPromptOptions;
  const policy = session.policy.current();
  if (!policy.composition.settings.secrets.mask || !options?.contextFiles) return prompt;
  const disk = openDisk(policy.machine);
  const denied = options.contextFiles.filter(({ path, content }) => content !== "" && isSecretFile(policy, disk, path));
  // Older Pi takes no notice of a change to the options.
  if (!("sections" in options)) return denied.reduce((text, { content }) => text.replaceAll(content, LEFT_OUT), prompt);
  if (denied.length > 0)
    options.contextFiles = options.contextFiles.map((file) =>
      denied.includes(file) ? { ...file, content: LEFT_OUT } : file,
    );
  return prompt;
}
