// Puts a decision's asks to the user, in the TUI or over RPC.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Settings } from "../../config/settings.js";
import type { ToolCall } from "../../config/types.js";
import type { FullDecision } from "../../policy/policy.js";
import { suggestApprovals } from "../../policy/suggest.js";
import { decidingChecks, describeApproval, describeCause, describeSubject } from "../../report/describe.js";
import { oneLine, visible } from "../../report/printable.js";
import type { Session } from "../session/session.js";
import { type Answer, choicesFor, type Question, remembers } from "./question.js";
import { askInTerminal } from "./terminal.js";

/** The longest delay that a timer takes. */
const LONGEST_TIMER = 2 ** 31 - 1;

export function questionFor(
  session: Session,
  call: ToolCall,
  decision: FullDecision,
  preview: string | undefined,
): Question {
  const { promptFieldMaxWidth } = session.refreshPolicy().composition.settings;
  const asks = decidingChecks(decision);
  const items = asks.map((check) => ({
    subject: describeSubject(check, promptFieldMaxWidth),
    why: visible(describeCause(check, session.show)),
  }));
  const text = decision.command ?? preview ?? JSON.stringify(call.input, null, 2);
  const highlights = decision.checks.flatMap(({ action, span }) => (action === "ask" && span ? [span] : []));
  // An input of one field, such as a path, is already in the items.
  const saysMore =
    (decision.command ?? preview) !== undefined || Object.keys(call.input ?? {}).some((key) => key !== "path");
  return {
    title: `Allow this ${oneLine(call.tool, 80)} call?`,
    source: saysMore ? { text, highlights } : undefined,
    items,
    approvals: suggestApprovals(decision, session.machine),
  };
}

/** One `select`, since a client may have no richer dialog. */
async function askOverRpc(
  { ui }: ExtensionContext,
  question: Question,
  settings: Settings,
  abort: AbortSignal | undefined,
): Promise<Answer> {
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

export function askUser(session: Session, question: Question, signal: AbortSignal | undefined): Promise<Answer> {
  const { ctx, host } = session;
  const { settings } = session.refreshPolicy().composition;
  return ctx.mode === "tui"
    ? askInTerminal(ctx, question, settings, host, signal)
    : askOverRpc(ctx, question, settings, signal);
}
