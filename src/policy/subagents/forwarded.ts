// A parent's decision about an ask that its subagent forwarded.
import { callFor, surfaceNamed, undirected } from "../../config/surfaces.js";
import { strictest, type ToolCall } from "../../config/types.js";
import { decisionOf, type FullCheck, type FullDecision } from "../check.js";
import { needsAPerson } from "../lifts/lifts.js";
import type { CompiledPolicy } from "../policy.js";
import type { Cause, Terms } from "../types.js";

/** The `reason` of an ask that comes from a `*` rule of the subagent's project. */
export const PROJECT_DEFAULT = "project-default";

export type ForwardedAsk = {
  call: ToolCall;
  /** False if the subagent sent no call, so that `call` was pieced together from what it would have shown. */
  isWhole: boolean;
  /** The surface that asked in the subagent. */
  surface: string | undefined;
  /** What asked there, as it is shown. */
  shown: string;
  /** The spellings of what asked there. A path among them is not resolved again. */
  values: readonly string[];
  /** For a shell call, its simple commands that asked. */
  commands: readonly string[];
  /** Why it asked, if that is a reason which the parent's allow rules may not lift. */
  reason: string | undefined;
};

/** Our own checks on what asked in the subagent. */
function checkWhatAsked(policy: CompiledPolicy, ask: ForwardedAsk, terms?: Terms): FullCheck[] {
  const { surface, values, commands } = ask;
  if (surface === undefined || values[0] === undefined) return [];
  if (surfaceNamed(surface).matches !== "command") return [policy.lookUp({ surface, values, eitherDirection: false })];
  // Each text is decided by itself, so its spans do not point into the call's.
  const checks = [values[0], ...commands].flatMap((text) => policy.decide(callFor(surface, text), terms).checks);
  return checks.map((check) => ({ ...check, span: undefined }));
}

/** A call that was pieced together may be denied for what it seems to do, but not allowed for it. */
const objects = ({ action, cause }: FullCheck): boolean => action === "deny" || cause.kind === "policy-file";

const isLiftedByUser = ({ cause }: FullCheck): boolean =>
  cause.kind === "approval" || cause.kind === "yolo" || cause.kind === "auto-approve";

/** Whether our checks, which all allow, are an answer to what the subagent asked. */
function answersAsk(checks: readonly FullCheck[], { isWhole, surface, reason, commands }: ForwardedAsk): boolean {
  // The subagent's snapshot lacks a file. Our mode and sandbox go by another snapshot, or by none.
  const isLiftedUnasked = ({ cause, command }: FullCheck): boolean =>
    (cause.kind === "edits" || cause.kind === "confined") && (!command || commands.includes(command.text));
  if (reason === "unsaved" && checks.some(isLiftedUnasked)) return false;
  // The subagent may know of a path or a skill that we do not, and then we have not checked it.
  const isChecked = checks.some(
    (check) => !isWhole || (surface !== undefined && [surface, undirected(surface)].includes(check.surface)),
  );
  // Say the subagent's project has an ask rule. Our allow rule does not lift that, but our user's approval does.
  const isEdit = reason === PROJECT_DEFAULT && checks.some(({ cause }) => cause.kind === "edits");
  return isChecked && (reason === undefined || isEdit || checks.some(isLiftedByUser));
}

export function decideForwarded(policy: CompiledPolicy, ask: ForwardedAsk, terms?: Terms): FullDecision {
  const { checks: onCall, command, accesses } = policy.decide(ask.call, terms);
  const applyYolo = (check: FullCheck): FullCheck => policy.applyYolo(check, terms);
  const checks = ask.isWhole ? onCall : [...checkWhatAsked(policy, ask, terms), ...onCall.filter(objects)];
  // If it names no surface it may be about a path, which no authorizer may approve.
  const standing = (cause: Cause): FullCheck => ({
    surface: ask.surface ?? "path",
    value: ask.shown,
    action: "ask",
    cause,
  });
  if (ask.reason !== undefined && needsAPerson(ask.reason)) {
    // One check has to say so, or an authorizer or a session further up could answer in the person's place.
    const saysSo = checks.some(({ action, cause }) => action === "ask" && needsAPerson(cause.kind));
    const cause: Cause = ask.reason === "plan" ? { kind: "plan" } : { kind: "locked", because: { kind: "forwarded" } };
    return decisionOf(saysSo ? checks : [...checks, standing(cause)], { command, accesses });
  }
  const isForAPerson = policy.composition.broken;
  if (strictest(checks) !== "allow" || (!isForAPerson && answersAsk(checks, ask)))
    return decisionOf(isForAPerson ? checks : checks.map(applyYolo), { command, accesses });

  const open = standing({ kind: "forwarded" });
  return decisionOf([...checks, ask.reason === undefined ? applyYolo(open) : open], { command, accesses });
}
