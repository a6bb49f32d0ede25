// The prompt for a client that drives Pi over RPC.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Settings } from "../../config/settings.js";
import { describeApproval } from "../../report/describe.js";
import { oneLine } from "../../report/printable.js";
import { choicesFor, type Question, remembers, type UserAnswer } from "./question.js";

/** The longest delay that a timer takes. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** One `select`, since a client may have no richer dialog. */
export async function askOverRpc(
  { ui }: ExtensionContext,
  question: Question,
  settings: Settings,
  abort: AbortSignal | undefined,
): Promise<UserAnswer> {
  const { title, source, items, approvals } = question;
  const { promptTimeoutMs, promptFieldMaxWidth } = settings;
  const patterns = approvals.map((approval) => describeApproval(approval, promptFieldMaxWidth)).join(", ");
  const choices = choicesFor(question).map(({ choice, label }) => ({
    choice,
    label: remembers(choice) ? `${label} (${patterns})` : label,
  }));
  const lines = [
    title,
    ...(source ? [oneLine(source.text, promptFieldMaxWidth)] : []),
    ...items.map(({ subject, why }) => `• ${subject}: ${why}`),
  ];
  const timeout = promptTimeoutMs && Math.min(promptTimeoutMs, LONGEST_TIMER);
  const timer = timeout ? AbortSignal.timeout(timeout) : undefined;
  const signal = AbortSignal.any([abort, timer].filter((each) => each !== undefined));
  const picked = await ui.select(
    lines.join("\n"),
    choices.map(({ label }) => label),
    { signal, timeout, blockedKind: "permission" },
  );
  if (signal.aborted) return { kind: abort?.aborted ? "abort" : "timeout" };
  const choice = choices.find(({ label }) => label === picked)?.choice ?? "deny";
  if (remembers(choice)) return { kind: "remember", scope: choice, approvals };
  if (choice !== "reason") return { kind: choice };
  return {
    kind: "deny",
    reason: (await ui.input("Why not? The model will see this.", undefined, { signal: abort }))?.trim(),
  };
}
