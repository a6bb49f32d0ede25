// A subagent's request file as a call to our own gate. It may be ours, the newer incumbent's, or the older one's.

import { compilePolicy } from "../../agents/compile.js";
import { isRecord } from "../../basics/records.js";
import { callFor, isAnyFileSurface, toolCheckedOn } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import type { IncomingCall } from "../../gate/call.js";
import { isApproval } from "../../node/approvals-file.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { isAbsolute } from "../../paths/syntax.js";
import type { FullDecision } from "../../policy/check.js";
import { decideForwarded, type ForwardedAsk } from "../../policy/subagents/forwarded.js";
import type { Approval, Terms } from "../../policy/types.js";
import { EVERY_SUBAGENT, type Session } from "../session/session.js";
import { extrasOf, type Message } from "./mailbox.js";

const text = (value: unknown): string | undefined => (typeof value === "string" && value !== "" ? value : undefined);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const recordOf = (value: unknown): Message => (isRecord(value) ? value : {});

export function grantsOf(message: Message): Approval[] {
  const { grants, surface, patterns } = recordOf(message.sessionApproval);
  return listOf(extrasOf(message).grants ?? grants ?? listOf(patterns).map((pattern) => ({ surface, pattern }))).filter(
    isApproval,
  );
}

/** The incumbent sends no call, only what it would show of one. */
function callOf(message: Message): { call: ToolCall; isWhole: boolean } {
  const { tool, input } = recordOf(extrasOf(message).call);
  if (typeof tool === "string") return { call: { tool, input }, isWhole: true };
  const intent = recordOf(message.accessIntent);
  const value = text(message.value) ?? text(listOf(intent.matchValues)[0]);
  const shown = text(message.surface) ?? text(intent.surface) ?? "unknown";
  // What asked on `path_write` may read the file too, so it is taken for an edit.
  const name = isAnyFileSurface(shown) && toolCheckedOn(shown) !== "read" ? "edit" : toolCheckedOn(shown);
  return { call: value === undefined ? { tool: name, input: {} } : callFor(name, value), isWhole: false };
}

function askOf(message: Message): ForwardedAsk {
  const intent = recordOf(message.accessIntent);
  return {
    ...callOf(message),
    surface: text(intent.surface),
    shown: text(message.value) ?? "*",
    values: listOf(intent.matchValues).flatMap((value) => text(value) ?? []),
    commands: listOf(intent.askingUnits).flatMap((unit) => text(recordOf(unit).command) ?? []),
    reason: text(intent.floor),
  };
}

/** Our files, with relative paths taken from where the child works. */
function policyAt(session: Session, agent: string | undefined, cwd: string | undefined): LoadedPolicy {
  const own = session.policy.forAgent(agent);
  const isElsewhere = cwd !== undefined && cwd !== own.machine.cwd && isAbsolute(cwd, own.machine.platform);
  return isElsewhere ? { ...own, ...compilePolicy(own.sources, { ...own.machine, cwd }, own.options) } : own;
}

export function toIncomingCall(session: Session, message: Message, signal: AbortSignal): IncomingCall {
  const named = text(message.requesterAgentName);
  const agent = named === "unknown" ? undefined : named;
  const ask = askOf(message);
  const { call, isWhole } = ask;
  const cwd = text(recordOf(message.accessIntent).requesterCwd);
  const placement = (["inside", "outside"] as const).find((each) => each === extrasOf(message).placement);
  const policy = (): LoadedPolicy => policyAt(session, agent, cwd);
  function decide(terms?: Terms): FullDecision {
    const ours = policy();
    const isAuto = ours.mode !== "plan" && [EVERY_SUBAGENT, agent ?? ""].some((name) => session.autoApproved.has(name));
    // Only the child's own sandbox counts.
    return decideForwarded(ours, ask, {
      confined: placement === "inside",
      sharesLoopback: ours.machine.platform === "darwin",
      ...(isAuto ? { mode: "auto" } : terms),
    });
  }
  const sessionId = String(message.requesterSessionId);
  const evidence = listOf(recordOf(message.payload).evidence).map(recordOf);
  const said = text(message.message) ?? evidence.map((each) => `${each.label}: ${each.text}`).join("\n");
  const description = isWhole ? undefined : said;
  const approvals = grantsOf(message);
  const mayShowFile = extrasOf(message).mayShowFile === true;
  const forwarded = { agent, sessionId, description, approvals, policy, decide, mayShowFile, placement };
  return { id: String(message.id), source: text(message.source) ?? "tool_call", call, signal, forwarded };
}
