// Ends the agent's turn after a call that the user denied with "Deny and stop".
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/**
 * A result's `terminate` is not enough: Pi heeds it only if every call of the batch has it, a codemode script just
 * sees an error, and Pi 0.79 ignores it. So the run is aborted too, but only once Pi has recorded the result, since an
 * earlier abort would replace the reason that the model gets.
 */
export function turnStopper(pi: ExtensionAPI): (toolCallId: string) => void {
  const stopping = new Set<string>();
  pi.on("tool_execution_end", ({ toolCallId }, ctx) => {
    if (stopping.delete(toolCallId)) ctx.abort();
  });
  return (toolCallId) => void stopping.add(toolCallId);
}
