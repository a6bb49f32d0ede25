// `/spawn` starts a subagent in Pi's own process, puts calls to its gate, and notifies what became of each.
import {
  createAgentSession,
  DefaultResourceLoader,
  type ExtensionAPI,
  getAgentDir,
  SessionManager,
} from "@earendil-works/pi-coding-agent";
import type { Spawning } from "./subagent.js";

export default function spawner(pi: ExtensionAPI): void {
  pi.registerCommand("spawn", {
    async handler(json, { cwd, ui, sessionManager: parent }) {
      const { entry, calls, announced, execute }: Spawning & { entry: string } = JSON.parse(json);
      const resourceLoader = new DefaultResourceLoader({
        cwd,
        agentDir: getAgentDir(),
        noExtensions: true,
        additionalExtensionPaths: [entry],
      });
      await resourceLoader.reload();
      const sessionManager = SessionManager.inMemory(cwd);
      const ids = { sessionId: sessionManager.getSessionId(), parentSessionId: parent.getSessionId() };
      if (announced) pi.events.emit("subagents:child:session-created", ids);
      const { session } = await createAgentSession({ cwd, resourceLoader, sessionManager });
      await session.bindExtensions({});
      for (const { tool: toolName, input } of calls) {
        const result = await session.extensionRunner.emitToolCall({
          type: "tool_call",
          toolName,
          toolCallId: "c",
          input,
        });
        if (result?.block) ui.notify("blocked");
        else if (execute) ui.notify(`child ${(await pi.exec("bash", ["-c", String(input.command)])).stdout.trim()}`);
        else ui.notify("ran");
      }
    },
  });
}
