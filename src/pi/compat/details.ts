// A decision in the incumbent's shapes. It has one gate for each ask and we have one ask for each call, so the check
// that needs the most care stands for the call, and the rest are its evidence.
import { CROSS_TOOL_SURFACES } from "../../config/surfaces.js";
import type { Rule } from "../../config/types.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { type FullCheck, spellingsOf } from "../../policy/check.js";
import type { FullDecision } from "../../policy/policy.js";
import { suggestApprovals } from "../../policy/suggest.js";
import { describeCause, describeSubject } from "../../report/describe.js";
import type { AuthorizerDetails, PermissionUiPromptEvent } from "../../service.js";
import type { IncomingCall } from "../gate/call.js";
import { factsOf } from "../review-log.js";
import type { Session } from "../session/session.js";

const ORIGINS: Record<string, string> = {
  approval: "session",
  yolo: "yolo",
  "mcp-baseline": "baseline",
  "broken-config": "fail-closed",
};

const KINDS: Record<string, string> = {
  powershell: "bash",
  bash: "bash",
  mcp: "mcp",
  skill: "skill",
  path: "path",
  external_directory: "external_directory",
};

/** The asks, with those that auto-approve would answer. */
export const asksOf = ({ checks }: FullDecision): FullCheck[] =>
  checks.filter(({ action, cause }) => action === "ask" || cause.kind === "auto-approve");

/** No link may approve it. */
export const isCapped = ({ surface, cause }: FullCheck): boolean =>
  CROSS_TOOL_SURFACES.some((gate) => surface.startsWith(gate)) || cause.kind === "broken-config";

export function originOf({ sources }: LoadedPolicy, rule: Rule | undefined, cause = "rule"): string {
  return ORIGINS[cause] ?? sources.find(({ name }) => name === rule?.source)?.scope ?? "builtin";
}

export const forwardingOf = ({ forwarded }: IncomingCall): PermissionUiPromptEvent["forwarding"] =>
  forwarded ? { requesterAgentName: forwarded.agent ?? null, requesterSessionId: forwarded.sessionId } : null;

/** Why a plain allow rule elsewhere must not answer: the ask has another cause, or comes from this project's own rule. */
function floorOf(session: Session, asks: readonly FullCheck[]): string | undefined {
  const kinds: string[] = asks.map(({ cause, rule }) =>
    originOf(session.refreshPolicy(), rule).startsWith("project") ? "project-rule" : cause.kind,
  );
  return (
    ["policy-file", "broken-config"].find((kind) => kinds.includes(kind)) ??
    kinds.find((kind) => kind !== "rule" && kind !== "fallback")
  );
}

function kindOf({ surface }: FullCheck, { call, forwarded }: IncomingCall, { command }: FullDecision): string {
  if (forwarded) return "forwarded";
  if (surface === "external_directory" && command !== undefined) return "bash_external_directory";
  if (surface === "skill" && call.tool !== "skill") return "skill_read";
  return KINDS[surface] ?? "tool";
}

function intentOf(session: Session, chief: FullCheck, asks: readonly FullCheck[]): AuthorizerDetails["accessIntent"] {
  const { surface, direction, place, command } = chief;
  // The other side sees one gate, so with several its allow would cover too little. Commands count as one.
  const hasOtherGates = asks.some((ask) => ask !== chief && !(ask.command && command));
  const units = asks.flatMap((ask) =>
    ask.command ? [{ command: ask.command.text, matchedPattern: ask.rule?.pattern }] : [],
  );
  return {
    surface: direction && direction !== "both" ? `${surface}_${direction}` : surface,
    // An inexact spelling must not meet an allow on the other side.
    matchValues: command ? [command.text] : [...spellingsOf(chief)],
    boundaryValue: place?.real ?? null,
    floor: floorOf(session, asks) ?? (hasOtherGates ? "several-gates" : undefined),
    askingUnits: command && units,
  };
}

/** For a decision with at least one ask. */
export function detailsOf(
  session: Session,
  request: IncomingCall,
  decision: FullDecision,
): AuthorizerDetails & { message: string } {
  const asks = asksOf(decision);
  const chief = (asks.find(isCapped) ?? asks[0]) as FullCheck;
  const { forwarded, call } = request;
  const facts = factsOf(session, request, { ...decision, action: chief.action, checks: [chief] });
  const kind = kindOf(chief, request, decision);
  const evidence = asks.map((ask) => ({
    label: ask.surface,
    text: describeSubject(ask),
    detail: describeCause(ask, session.show),
  }));
  const about = {
    requester: {
      agentName: facts.agentName,
      forwarded: Boolean(forwarded),
      sessionId: forwarded?.sessionId ?? session.id,
    },
    surface: chief.surface,
    toolName: call.tool,
    value: chief.value,
    matchedPattern: chief.rule?.pattern ?? null,
    executedUnit: chief.command?.text ?? null,
    invokedToolName: null,
    matchedSpelling: null,
    commandContext: null,
    decidingPath: null,
  };
  // The incumbent has no exact approvals, and would read one as a wildcard.
  const grants = suggestApprovals(decision, session.machine);
  const canGrant = grants.length > 0 && !grants.some(({ exact }) => exact);
  return {
    ...facts,
    source: kind === "skill_read" ? kind : facts.source,
    forwarding: forwardingOf(request) ?? undefined,
    surface: call.tool,
    value: decision.command ?? chief.value,
    message: evidence.map(({ text, detail }) => `${text}: ${detail}`).join("\n"),
    payload: { kind, request: about, evidence, annotations: [] },
    sessionApproval: canGrant ? { grants } : undefined,
    accessIntent: intentOf(session, chief, asks),
  };
}
