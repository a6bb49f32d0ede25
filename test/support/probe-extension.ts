// Loaded into Pi to register the scripted model and record which calls executed.
// It has no tool_call handler, so it never affects a decision.
import { appendFileSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function probe(pi: ExtensionAPI): void {
  const { DRIVE_PI_URL: baseUrl, DRIVE_PI_LOG: log } = process.env;
  if (!baseUrl || !log) throw new Error("The probe needs DRIVE_PI_URL and DRIVE_PI_LOG");
  // It is meant for Pi alone, which has read it by now, and not for the commands that Pi runs.
  delete process.env.NODE_COMPILE_CACHE;
  pi.registerProvider("scripted", {
    baseUrl,
    apiKey: "unused",
    api: "openai-completions",
    models: [
      {
        id: "scripted",
        name: "Scripted",
        reasoning: false,
        input: ["text"],
        cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
        contextWindow: 10_000_000,
        maxTokens: 4096,
      },
    ],
  });
  // Pi fires tool_result only after execute(); blocked, unknown and invalid calls skip it.
  pi.on("tool_result", (event) => {
    appendFileSync(log, `${JSON.stringify({ id: event.toolCallId, input: event.input })}\n`);
  });
}
