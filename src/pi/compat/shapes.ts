// A verdict in the incumbent's shapes. It has one gate for each ask and we have one ask for each call, so the finding
// that needs the most care stands for the call, and the rest are its evidence.
import { GATES } from "../../config/surfaces.js";
import type { Rule } from "../../config/types.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { describeCause, describeSubject } from "../../policy/describe.js";
import { type Finding, spellingsOf } from "../../policy/finding.js";
import type { Verdict } from "../../policy/policy.js";
import type { AuthorizerDetails, PermissionUiPromptEvent } from "../../service.js";
import type { Request } from "../request.js";
import { factsOf } from "../review.js";
import type { Session } from "../session.js";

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
export const asksOf = ({ findings }: Verdict): Finding[] =>
  findings.filter(({ action, cause }) => action === "ask" || cause.kind === "auto-approve");

/** No link may approve it. */
export const isCapped = ({ surface, cause }: Finding): boolean =>
  GATES.some((gate) => surface.startsWith(gate)) || cause.kind === "broken-config";

export function originOf({ sources }: LoadedPolicy, rule: Rule | undefined, cause = "rule"): string {
  return ORIGINS[cause] ?? sources.find(({ name }) => name === rule?.source)?.scope ?? "builtin";
}

export const forwardingOf = ({ forwarded }: Request): PermissionUiPromptEvent["forwarding"] =>
  forwarded ? { requesterAgentName: forwarded.agent ?? null, requesterSessionId: forwarded.sessionId } : null;

/** Why a plain allow rule elsewhere must not answer: the ask has another cause, or comes from this project's own rule. */
function floorOf(session: Session, asks: readonly Finding[]): string | undefined {
  const kinds: string[] = asks.map(({ cause, rule }) =>
    originOf(session.policy(), rule).startsWith("project") ? "project-rule" : cause.kind,
  );
  return (
    ["policy-file", "broken-config"].find((kind) => kinds.includes(kind)) ??
    kinds.find((kind) => kind !== "rule" && kind !== "fallback")
  );
}

/** For a verdict with at least one ask. */
export function detailsOf(
  session: Session,
  request: Request,
  verdict: Verdict,
): AuthorizerDetails & { message: string } {
  const asks = asksOf(verdict);
  const chief = (asks.find(isCapped) ?? asks[0]) as Finding;
  const { surface, direction, place, command, rule } = chief;
  const { forwarded, call } = request;
  const facts = factsOf(session, request, { ...verdict, action: chief.action, findings: [chief] });
  const value = verdict.command ?? chief.value;
  const evidence = asks.map((ask) => ({
    label: ask.surface,
    text: describeSubject(ask),
    detail: describeCause(ask, session.show),
  }));
  const kind =
    verdict.command !== undefined && surface === "external_directory"
      ? "bash_external_directory"
      : (KINDS[surface] ?? "tool");
  const about = {
    requester: {
      agentName: facts.agentName,
      forwarded: Boolean(forwarded),
      sessionId: forwarded?.sessionId ?? session.id,
    },
    ...{
      surface,
      toolName: call.tool,
      value: chief.value,
      matchedPattern: rule?.pattern ?? null,
      executedUnit: command?.text ?? null,
    },
    ...{ invokedToolName: null, matchedSpelling: null, commandContext: null, decidingPath: null },
  };
  const accessIntent = {
    surface: direction && direction !== "both" ? `${surface}_${direction}` : surface,
    // An inexact spelling must not meet an allow on the other side.
    matchValues: command ? [command.text] : [...spellingsOf(chief)],
    boundaryValue: place?.real ?? null,
    // The other side sees one gate, so with several its allow would cover too little.
    floor:
      floorOf(session, asks) ??
      (asks.some((ask) => ask !== chief && !(ask.command && command)) ? "several-gates" : undefined),
    askingUnits:
      command &&
      asks.flatMap((ask) => (ask.command ? [{ command: ask.command.text, matchedPattern: ask.rule?.pattern }] : [])),
  };
  const payload = { kind: forwarded ? "forwarded" : kind, request: about, evidence, annotations: [] };
  const message = evidence.map(({ text, detail }) => `${text}: ${detail}`).join("\n");
  return {
    ...facts,
    ...{ forwarding: forwardingOf(request) ?? undefined },
    surface: call.tool,
    value,
    message,
    payload,
    accessIntent,
  };
}
