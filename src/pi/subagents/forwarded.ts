// A subagent's request file as a request to our own gate. It may be ours, the newer incumbent's, or the older one's.

import { isRecord } from "../../basics/records.js";
import { callFor, SHELL_TOOLS, tablesOf } from "../../config/surfaces.js";
import { strictest, type ToolCall } from "../../config/types.js";
import { isApproval } from "../../node/approvals-file.js";
import { isAbsolute } from "../../paths/syntax.js";
import type { FullCheck } from "../../policy/check.js";
import { ruleValues } from "../../policy/judge.js";
import { type CompiledPolicy, compilePolicy, type FullDecision } from "../../policy/policy.js";
import type { Approval } from "../../policy/types.js";
import { extrasOf, type Message } from "../compat/forwarding-files.js";
import type { IncomingCall } from "../gate/call.js";
import type { Session } from "../session/session.js";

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
  const name = /^(path|external_directory)/.test(shown) ? (shown.endsWith("_read") ? "read" : "edit") : shown;
  return { call: value === undefined ? { tool: name, input: {} } : callFor(name, value), isWhole: false };
}

/** Our rules on the gate that asked in the child. Its paths are not resolved again. */
function intentChecks(policy: CompiledPolicy, intent: Message): FullCheck[] {
  const surface = text(intent.surface);
  const values = listOf(intent.matchValues).flatMap((value) => text(value) ?? []);
  if (surface === undefined || values[0] === undefined) return [];
  if (SHELL_TOOLS.includes(surface)) {
    const units = listOf(intent.askingUnits).flatMap((unit) => text(recordOf(unit).command) ?? []);
    const checks = [values[0], ...units].flatMap((unit) => policy.decide(callFor(surface, unit)).checks);
    return checks.map((check) => ({ ...check, span: undefined }));
  }
  const value = values[0];
  return policy.ruleSets.flatMap((ruleSet) =>
    tablesOf(surface).map((each) => ({ surface, value, values, ...ruleValues(ruleSet, each, values) })),
  );
}

/** Our files, with relative paths taken from where the child works. */
function policyAt(session: Session, agent: string | undefined, cwd: string | undefined): CompiledPolicy {
  const own = session.loadPolicyFor(agent);
  const isElsewhere = cwd !== undefined && cwd !== own.machine.cwd && isAbsolute(cwd, own.machine.platform);
  return isElsewhere ? compilePolicy(own.sources, { ...own.machine, cwd }, own.options) : own;
}

/** The policy has answered its own asks under yolo or auto-approve. This does the same for those made in this file. */
function answerAll(policy: CompiledPolicy, checks: FullCheck[], floor: string | undefined): FullCheck[] {
  const { options, composition } = policy;
  if (!options.autoApprove && !composition.settings.yoloMode) return checks;
  const kind = options.autoApprove ? "auto-approve" : "yolo";
  const plainCauses = floor === undefined ? ["rule", "fallback", "forwarded"] : ["rule", "fallback"];
  return checks.map((check) =>
    check.action === "ask" && !check.command && plainCauses.includes(check.cause.kind)
      ? { ...check, action: "allow", cause: { kind } }
      : check,
  );
}

function judge(session: Session, message: Message, agent: string | undefined): FullDecision {
  const intent = recordOf(message.accessIntent);
  const [gate, floor] = [text(intent.surface), text(intent.floor)];
  const policy = policyAt(session, agent, text(intent.requesterCwd));
  const { call, isWhole } = callOf(message);
  const decision = policy.decide(call);
  const gates = isWhole ? decision.checks : intentChecks(policy, intent);
  // A call that was pieced together may forbid, but not allow.
  const forbids = ({ action, cause }: FullCheck): boolean => action === "deny" || cause.kind === "policy-file";
  const checks = [...gates, ...(isWhole ? [] : decision.checks.filter(forbids))];

  // The child may know of a path or a skill that we do not, and our allow rules answer only for what they saw.
  const sawGate = gates.some(({ surface }) => !isWhole || gate === surface || gate?.startsWith(`${surface}_`));
  // The user's own approvals and auto-approve reach below a floor, where a rule does not.
  const isLifted = checks.some(({ cause }) => ["approval", "yolo", "auto-approve"].includes(cause.kind));
  const needsAPerson = policy.composition.broken || floor === "policy-file" || floor === "broken-config";
  if (strictest(checks) === "allow" && (needsAPerson || !sawGate || (floor !== undefined && !isLifted))) {
    // With no gate named, it might be a path, which no link may approve.
    const value = text(message.value) ?? "*";
    checks.push({ surface: gate ?? "path", value, action: "ask", cause: { kind: "forwarded" } });
  }
  const settled = needsAPerson ? checks : answerAll(policy, checks, floor);
  return { action: strictest(settled), checks: settled, command: decision.command };
}

export function toIncomingCall(session: Session, message: Message, signal: AbortSignal): IncomingCall {
  const named = text(message.requesterAgentName);
  const agent = named === "unknown" ? undefined : named;
  const { call, isWhole } = callOf(message);
  const sessionId = String(message.requesterSessionId);
  const evidence = listOf(recordOf(message.payload).evidence).map(recordOf);
  const said = text(message.message) ?? evidence.map((each) => `${each.label}: ${each.text}`).join("\n");
  const description = isWhole ? undefined : said;
  const approvals = grantsOf(message);
  const forwarded = { agent, sessionId, description, approvals, decide: () => judge(session, message, agent) };
  return { id: String(message.id), source: text(message.source) ?? "tool_call", call, signal, forwarded };
}
