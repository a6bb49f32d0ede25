// An ask in the incumbent's shapes, as authorizers, the prompt event and a parent get it. The incumbent asks about one
// surface at a time, and we ask once for a call. So one of our asks stands for the call, and all are listed as evidence.

import type { Rule } from "../../config/types.js";
import type { DecidedCall } from "../../gate/call.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { suggestApprovals } from "../../policy/advice/suggest.js";
import type { FullDecision } from "../../policy/check.js";
import { type FullCheck, spellingsOf } from "../../policy/check.js";
import { authorizerMayLift, isDefaultAsk, needsAPerson, parentRuleMayLift } from "../../policy/lifts/lifts.js";
import { PROJECT_DEFAULT } from "../../policy/subagents/forwarded.js";
import { describeCause, describeSubject } from "../../report/describe.js";
import type { AuthorizerDetails, PermissionUiPromptEvent } from "../../service.js";
import type { Session } from "../session/session.js";
import { callFields } from "./call-fields.js";

const ORIGINS: Record<string, string> = {
  approval: "session",
  yolo: "yolo",
  edits: "mode",
  plan: "mode",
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

export function originOf({ composition }: LoadedPolicy, rule: Rule | undefined, cause = "rule"): string {
  return ORIGINS[cause] ?? composition.files.findLast(({ config }) => config.name === rule?.source)?.scope ?? "builtin";
}

export const forwardingOf = ({ forwarded }: DecidedCall): PermissionUiPromptEvent["forwarding"] =>
  forwarded ? { requesterAgentName: forwarded.agent ?? null, requesterSessionId: forwarded.sessionId } : null;

/** Why a plain allow rule elsewhere must not answer: the ask has another cause, or comes from this project's own rule. */
function floorOf({ policy, call, terms }: DecidedCall, asks: readonly FullCheck[]): string | undefined {
  const kinds = asks.map((ask): string => {
    if (
      needsAPerson(ask.cause.kind) ||
      ask.cause.kind === "unsaved" ||
      !originOf(policy, ask.rule).startsWith("project")
    )
      return ask.cause.kind;
    return isDefaultAsk(ask) ? PROJECT_DEFAULT : "project-rule";
  });
  // The parent may be in edits mode where we are not, and does not know what our snapshot lacks.
  const isUnsavedInEdits = (): boolean =>
    policy.decide(call, { ...terms, mode: "edits" }).checks.some(({ cause }) => cause.kind === "unsaved");
  const floors = kinds.filter((kind) => !parentRuleMayLift(kind));
  return (
    floors.find(needsAPerson) ??
    (terms.saved && isUnsavedInEdits() ? "unsaved" : floors.find((kind) => kind === "unsaved")) ??
    floors.find((kind) => kind !== PROJECT_DEFAULT) ??
    floors[0]
  );
}

function kindOf({ surface }: FullCheck, { call, forwarded, decision: { command } }: DecidedCall): string {
  if (forwarded) return "forwarded";
  if (surface === "external_directory" && command !== undefined) return "bash_external_directory";
  if (surface === "skill" && call.tool !== "skill") return "skill_read";
  return KINDS[surface] ?? "tool";
}

function intentOf(
  decided: DecidedCall,
  main: FullCheck,
  asks: readonly FullCheck[],
): AuthorizerDetails["accessIntent"] {
  const { surface, direction, place, command } = main;
  // A parent that runs the incumbent checks only this ask, so its allow rule must not answer for the others too.
  // Several commands count as one ask, since `askingUnits` lists them all.
  const hasOtherAsks = asks.some((ask) => ask !== main && !(ask.command && command));
  const units = asks.flatMap((ask) =>
    ask.command ? [{ command: ask.command.text, matchedPattern: ask.rule?.pattern }] : [],
  );
  return {
    surface: direction && direction !== "both" ? `${surface}_${direction}` : surface,
    // A command's other spellings, such as `rm` for `./rm`, serve deny rules only. The parent would match allows with them.
    matchValues: command ? [command.text] : [...spellingsOf(main)],
    boundaryValue: place?.real ?? null,
    floor: floorOf(decided, asks) ?? (hasOtherAsks ? "several-gates" : undefined),
    askingUnits: command && units,
  };
}

/** For a decision with at least one ask. */
export function detailsOf(session: Session, decided: DecidedCall): AuthorizerDetails & { message: string } {
  const { call, forwarded, decision } = decided;
  const asks = asksOf(decision);
  const main = (asks.find((ask) => !authorizerMayLift(ask)) ?? asks[0]) as FullCheck;
  const fields = callFields(session, { ...decided, decision: { ...decision, action: main.action, checks: [main] } });
  const kind = kindOf(main, decided);
  const evidence = asks.map((ask) => ({
    label: ask.surface,
    text: describeSubject(ask),
    detail: describeCause(ask, session.shortPath),
  }));
  const about = {
    requester: {
      agentName: fields.agentName,
      forwarded: Boolean(forwarded),
      sessionId: forwarded?.sessionId ?? session.id,
    },
    surface: main.surface,
    toolName: call.tool,
    value: main.value,
    matchedPattern: main.rule?.pattern ?? null,
    executedUnit: main.command?.text ?? null,
    invokedToolName: null,
    matchedSpelling: null,
    commandContext: null,
    decidingPath: null,
  };
  // The incumbent has no exact approvals, and would read one as a wildcard.
  const grants = suggestApprovals(decision, session.machine);
  const canGrant = grants.length > 0 && !grants.some(({ exact }) => exact);
  return {
    ...fields,
    source: kind === "skill_read" ? kind : fields.source,
    forwarding: forwardingOf(decided) ?? undefined,
    surface: call.tool,
    value: decision.command ?? main.value,
    message: evidence.map(({ text, detail }) => `${text}: ${detail}`).join("\n"),
    payload: { kind, request: about, evidence, annotations: [] },
    sessionApproval: canGrant ? { grants } : undefined,
    accessIntent: intentOf(decided, main, asks),
  };
}
