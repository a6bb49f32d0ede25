// The tool with which the model asks to run a command outside. Its description is also how the model learns of the
// sandbox, since that lasts through compaction and goes when the sandbox does.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { SessionBase } from "../session/base.js";

const DESCRIPTION = [
  "The bash tool runs in a sandbox. It can write only to the project and $TMPDIR, so use $TMPDIR and not /tmp.",
  "Secrets and most of the home directory are hidden from it, and it reaches the network through a proxy.",
  "Commands that need credentials or a daemon (git push, gh, docker, ssh) leave it by themselves: give each a bash call of its own.",
  "This tool is bash without the sandbox. The user must approve each call, or have done so for good, so use it only for what the sandbox has blocked.",
].join(" ");

/** Gives a function that offers the tool or withdraws it. It is not registered until it is first offered. */
export function unconfinedTool(pi: ExtensionAPI, session: SessionBase): (isRunning: boolean) => void {
  const { createBashTool, shellSettings } = session.host;
  let isRegistered = false;
  let isOffered = false;

  function register(): void {
    pi.registerTool({
      ...createBashTool(session.machine.cwd),
      name: UNCONFINED_TOOL,
      label: UNCONFINED_TOOL,
      description: DESCRIPTION,
      promptSnippet: "Ask the user to run a command that the sandbox of bash has blocked",
      promptGuidelines: undefined,
      execute: (id, input, signal, onUpdate, ctx) =>
        createBashTool(ctx.cwd, shellSettings(ctx)).execute(id, input, signal, onUpdate, ctx),
    });
    isRegistered = true;
  }

  return (isRunning) => {
    // An agent that was given no shell does not get one this way.
    const isWanted = isRunning && pi.getActiveTools().includes("bash");
    if (isWanted === isOffered) return;
    isOffered = isWanted;
    if (!isRegistered) register();
    const others = pi.getActiveTools().filter((tool) => tool !== UNCONFINED_TOOL);
    pi.setActiveTools(isWanted ? [...others, UNCONFINED_TOOL] : others);
  };
}
