// A call under the incumbent's field names, as the review log and the authorizers get it.
import type { DecidedCall } from "../../gate/call.js";
import type { Session } from "../session/session.js";
import { mainCheck } from "./outcome.js";

export type CallFields = { requestId: string; source: string; agentName: string | null; toolName: string } & Record<
  string,
  string | null | undefined
>;

export const agentNameOf = (session: Session, { forwarded }: DecidedCall): string | null =>
  (forwarded ? forwarded.agent : session.policy.agent()) ?? null;

export function callFields(session: Session, decided: DecidedCall): CallFields {
  const { id, source, call, toolCallId, forwarded, decision } = decided;
  const check = mainCheck(decision);
  const valueOn = (surface: string): string | undefined =>
    decision.checks.find((each) => each.surface === surface)?.value;
  // A command has a field of its own, and the text that a file tool writes does not belong in a log.
  const omitsInput = decision.command !== undefined || ["write", "edit"].includes(call.tool);
  return {
    requestId: id,
    source,
    agentName: agentNameOf(session, decided),
    requesterSessionId: forwarded?.sessionId,
    surface: check?.surface,
    toolCallId,
    toolName: call.tool,
    skillName: valueOn("skill"),
    path: check?.place ? check.value : undefined,
    command: decision.command,
    executedUnit: check?.command?.text,
    target: valueOn("mcp"),
    toolInputPreview: omitsInput ? undefined : JSON.stringify(call.input),
    matchedPattern: check?.rule?.pattern,
  };
}
