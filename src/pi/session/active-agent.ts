// Which agent is acting, as other extensions announce it: in the session, else in the system prompt.
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { isRecord } from "../../basics/records.js";

export type AgentTracker = { current(ctx: ExtensionContext): string | undefined; sawPrompt(prompt: string): void };

const TAG = /<active_agent\s+name\s*=\s*(?:"([^"]*)"|'([^']*)')/i;

function inPrompt(prompt: string): string | undefined {
  const [, double, single] = TAG.exec(prompt) ?? [];
  return (double ?? single)?.trim() || undefined;
}

/** Null if the entry clears the agent. */
function inEntry(entry: SessionEntry | undefined): string | null | undefined {
  if (entry?.type !== "custom" || entry.customType !== "active_agent" || !isRecord(entry.data)) return undefined;
  const { name } = entry.data;
  return name === null ? null : (typeof name === "string" && name.trim()) || undefined;
}

export function trackAgent(start: ExtensionContext): AgentTracker {
  let prompted = inPrompt(start.getSystemPrompt());
  let lastSeen: string | undefined;
  let announced: string | null | undefined;
  let scanned = 0;
  return {
    sawPrompt(prompt) {
      prompted = inPrompt(prompt);
    },
    current({ sessionManager }) {
      // A session only grows, so each entry is looked at once.
      const entries = sessionManager.getEntries();
      for (; scanned < entries.length; scanned++) {
        const name = inEntry(entries[scanned]);
        if (name !== undefined) announced = name;
      }
      lastSeen = announced ?? prompted ?? (announced === null ? undefined : lastSeen);
      return lastSeen;
    },
  };
}
