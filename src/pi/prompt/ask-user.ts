// The user as an approver: puts a call's asks in one prompt, and remembers what the user chose to.

import type { Settings } from "../../config/settings.js";
import { CONNECTION } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import type { DecidedCall } from "../../gate/call.js";
import type { Approver } from "../../gate/gate.js";
import type { Answer, AnsweredBy } from "../../gate/outcome.js";
import { suggestToRemember } from "../../policy/advice/suggest-outside.js";
import type { FullCheck } from "../../policy/check.js";
import { decidingChecks, describeCause, describeEffects, describeSubject } from "../../report/describe.js";
import { oneLine, visible } from "../../report/printable.js";
import { riskiestFirst } from "../../report/risk.js";
import { remember } from "../session/approvals.js";
import { tell } from "../session/notices.js";
import type { Session } from "../session/session.js";
import { acceptAtPrompt, declineSetup, setupToOffer } from "../session/setup.js";
import { type Change, changeOf, mayShowFile } from "./change.js";
import { editsModeAllows, suggestDenies } from "./offers.js";
import type { Question, UserAnswer } from "./question.js";
import { askOverRpc } from "./rpc.js";
import { saveDeny } from "./save-deny.js";
import { askInTerminal } from "./terminal.js";

/** That a command only reads is no reason to think twice, so it goes unsaid. */
const whatItDoes = ({ command }: FullCheck): string =>
  command?.effects.length && !command.effects.includes("read") ? ` ${describeEffects(command)}` : "";

function titleOf({ call, decision, forwarded }: DecidedCall): string {
  const where = (forwarded ?? decision).placement === "outside" ? ", outside the sandbox" : "";
  const what = call.tool === CONNECTION ? "connection from the sandbox" : `${oneLine(call.tool, 80)} call${where}`;
  if (!forwarded) return `Allow this ${what}?`;
  const { agent, sessionId } = forwarded;
  const who = agent === undefined ? `A subagent (${oneLine(sessionId, 14)})` : `Subagent "${oneLine(agent, 60)}"`;
  return `${who} asks: allow this ${what}?`;
}

function sourceOf({ call, decision, forwarded }: DecidedCall, preview: string | undefined): Question["source"] {
  const highlights = riskiestFirst(decision.checks).flatMap(({ action, span }) =>
    action === "ask" && span ? [span] : [],
  );
  const text = decision.command ?? preview;
  if (text !== undefined) return { text, highlights };
  // An input that holds only a path or a host would repeat what the items say.
  if (call.tool !== CONNECTION && Object.keys(call.input ?? {}).some((key) => key !== "path"))
    return { text: JSON.stringify(call.input, null, 2), highlights };
  return forwarded?.description ? { text: forwarded.description, highlights: [] } : undefined;
}

function questionFor(session: Session, decided: DecidedCall, preview: string | undefined): Question {
  const { policy, decision, forwarded } = decided;
  const { settings, broken } = policy.composition;
  return {
    title: titleOf(decided),
    source: sourceOf(decided, preview),
    items: riskiestFirst(decidingChecks(decision)).map((check) => ({
      subject: describeSubject(check, settings.promptFieldMaxWidth) + whatItDoes(check),
      why: visible(describeCause(check, session.shortPath)),
    })),
    // While a config is broken approvals do not count, so none is offered.
    approvals: broken ? [] : (forwarded?.approvals ?? suggestToRemember(decision, policy)),
  };
}

function changeIn({ host }: Session, { call, policy, forwarded }: DecidedCall): Promise<Change | undefined> {
  const there = forwarded?.policy() ?? policy;
  const mayRead = (forwarded?.mayShowFile ?? true) && mayShowFile(there, call);
  return changeOf(call, there.machine, mayRead, host.diffTools);
}

/** Adds what is worth working out only if somebody will see it. */
async function inFull(
  session: Session,
  decided: DecidedCall,
  question: Question,
  hasPreview: boolean,
): Promise<Question> {
  const change = hasPreview ? undefined : await changeIn(session, decided);
  return {
    ...question,
    source: change ? undefined : question.source,
    change,
    denies: suggestDenies(decided),
    offersEdits: editsModeAllows(decided),
    offersStop: decided.source !== "skill_input",
    setup: await setupToOffer(session, decided),
  };
}

function withoutUi({ items }: Question): Answer {
  const asks = items.slice(0, 3).map(({ subject, why }) => `${subject}: ${why}`);
  const message = `This call needs approval, and there is no UI to ask in. It asks for ${asks.join("; ")}.`;
  return { kind: "unavailable", message };
}

function toAnswer(chosen: UserAnswer, by: AnsweredBy): Answer {
  switch (chosen.kind) {
    case "once":
    case "edits":
      return { kind: "approved", by };
    case "remember":
      return { kind: "approved", by, remembered: { scope: chosen.scope, approvals: chosen.approvals } };
    case "deny":
      return { kind: "refused", by, reason: chosen.reason || undefined };
    case "save-deny":
      return { kind: "refused", by, reason: "Such calls are not wanted, now or later." };
    case "stop":
      return { kind: "refused", by, reason: undefined, stops: true };
    case "timeout":
      return { kind: "timed-out" };
    case "setup":
    case "abort":
      return { kind: "aborted" };
  }
}

/** Does what the choice means beyond this call. */
async function carryOut(session: Session, decided: DecidedCall, chosen: UserAnswer): Promise<void> {
  const { forwarded } = decided;
  // On a subagent's call, "for this session" means the subagent's session, and it remembers that itself.
  if (chosen.kind === "remember" && !(forwarded && chosen.scope === "session"))
    await remember(session, chosen.scope, chosen.approvals);
  if (chosen.kind === "edits") session.policy.setMode("edits");
  if (chosen.kind === "save-deny") await saveDeny(session, decided, chosen.scope, chosen.denies);
  // The subagent ends its own turn. Ours ends too, or the agent here would carry on and send another.
  if (chosen.kind === "stop" && forwarded) session.ctx.abort();
}

export const putToUser = (
  { ctx, host }: Session,
  question: Question,
  settings: Settings,
  signal: AbortSignal | undefined,
): Promise<UserAnswer> =>
  ctx.mode === "tui"
    ? askInTerminal(ctx, question, settings, host, signal)
    : askOverRpc(ctx, question, settings, signal);

/** `previewOf` gives another extension's own wording of a call to its tool. */
export const userApprover = (session: Session, previewOf: (call: ToolCall) => string | undefined): Approver => ({
  wants: ({ decision }) => decision.action === "ask",
  async answer(decided, onWait) {
    const { ctx } = session;
    const { call, signal, policy } = decided;
    const preview = previewOf(call);
    const brief = questionFor(session, decided, preview);
    if (!ctx.hasUI) return withoutUi(brief);
    const question = await inFull(session, decided, brief, preview !== undefined);
    if (signal?.aborted) return { kind: "aborted" };
    onWait("user");
    const chosen = await putToUser(session, question, policy.composition.settings, signal);
    if (question.setup && chosen.kind === "setup") return acceptAtPrompt(session, question.setup, decided);
    if (question.setup && chosen.kind !== "timeout" && chosen.kind !== "abort")
      tell(ctx, { text: declineSetup(session), level: "info" });
    await carryOut(session, decided, chosen);
    return toAnswer(chosen, { kind: "user", via: ctx.mode });
  },
});
