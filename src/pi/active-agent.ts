import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isRecord } from "../config/tree.js";

const TAG = /<active_agent\s+name\s*=\s*(?:"([^"]*)"|'([^']*)')/i;

export const agentInPrompt = (prompt: string): string | undefined => {
  const [, double, single] = TAG.exec(prompt) ?? [];
  return (double ?? single)?.trim() || undefined;
};

/** The name in the session's newest `active_agent` entry; null if that entry clears it. */
export function agentInSession({ sessionManager }: ExtensionContext): string | null | undefined {
  const entries = sessionManager.getEntries();
  for (let index = entries.length - 1; index >= 0; index--) {
    const entry = entries[index];
    if (entry?.type !== "custom" || entry.customType !== "active_agent" || !isRecord(entry.data)) continue;
    const { name } = entry.data;
    if (name === null) return null;
    if (typeof name === "string" && name.trim() !== "") return name.trim();
  }
  return undefined;
}
