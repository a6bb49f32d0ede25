// A parent's knowledge of the subagents that run in its process.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isRecord } from "../../basics/records.js";
import { sharedGlobal } from "../compat/globals.js";
import { writeToLog } from "../review-log.js";
import { processState } from "../session/process-state.js";
import type { Session } from "../session/session.js";

/**
 * Records each subagent that another extension announces, so that it can find its parent when it starts, and tells them
 * where this session's project is. Returns the functions that undo this.
 */
export function trackChildren(pi: ExtensionAPI, session: Session): (() => void)[] {
  const { projects } = processState();
  projects.set(session.id, session.policy.project());
  const registry = sharedGlobal("subagent-registry");
  const on = (event: string, handle: (id: string, parent: unknown) => void): (() => void) =>
    pi.events.on(`subagents:child:${event}`, (data) => {
      if (isRecord(data) && typeof data.sessionId === "string") handle(data.sessionId, data.parentSessionId);
    });
  return [
    on("session-created", (id, parent) =>
      registry.register(id, { parentSessionId: typeof parent === "string" ? parent : undefined }),
    ),
    on("disposed", (id) => registry.unregister(id)),
    // By this event the subagent has loaded its extensions, so pi-permit would have published its service.
    on("bound", (id) => {
      if (sharedGlobal("session-services").has(id)) return;
      writeToLog(session, "child_node_absent", { childSessionId: id });
      session.notices.once({
        text: "A subagent started without pi-permit, so its calls are not checked.",
        level: "warning",
      });
    }),
    () => void projects.delete(session.id),
  ];
}
