// One change in meaning, and what becomes of its witness as a real call.
import { CONNECTION, callFor, isAnyFileSurface, NETWORK, surfaceNamed } from "../config/surfaces.js";
import { type Action, isStricter, type ToolCall } from "../config/types.js";
import { isDirectMcpTool } from "../policy/access/mcp.js";
import { type FullDecision, strictestOf } from "../policy/check.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { describeCause } from "../report/describe.js";
import { OTHER_TOOLS } from "./answers.js";

export type RuleChange = {
  surface: string;
  /** The witness. `before` and `after` are what this surface's rules say of it, locked ones included. */
  value: string;
  before: Action;
  after: Action;
  /** Set if only one of the two answers comes from a locked rule. They may then be the same action. */
  lock?: "added" | "removed";
  /** Set if the change concerns only the commands that have this effect. */
  effect?: string;
  /** The witness as a call. There is none where no real command with the effect is known. */
  call?: ToolCall;
  /** Unless `call` gets `before` and `after`: what it gets instead, and what else decides. */
  note?: string;
};

export const isLoosened = ({ before, after, lock }: RuleChange): boolean =>
  before === after ? lock === "removed" : isStricter(before, after);

/** A call that is checked on the surface. */
export function callOn(surface: string, value: string, isConfined: boolean): ToolCall {
  if (surface === OTHER_TOOLS || (surface === "mcp" && isDirectMcpTool(value))) return { tool: value, input: {} };
  if (surface === NETWORK) return callFor(isConfined ? CONNECTION : NETWORK, value);
  return callFor(isAnyFileSurface(surface) ? (surfaceNamed(surface).partOf?.direction ?? "read") : surface, value);
}

function whatDecides({ checks }: FullDecision): string {
  if (checks.length === 0) return "no rule applies";
  // Among equals, a check that a mode lifted explains more than one that was allowed anyway.
  const isLifted = (kind: string): number => Number(kind !== "rule" && kind !== "fallback");
  return describeCause(strictestOf(checks.toSorted((a, b) => isLifted(b.cause.kind) - isLifted(a.cause.kind))));
}

/** Undefined if the call gets the answers that the change states. */
export function noteOn(
  change: RuleChange,
  call: ToolCall,
  old: CompiledPolicy,
  fresh: CompiledPolicy,
): string | undefined {
  const [before, after] = [old.decide(call), fresh.decide(call)];
  const reasons = [
    ...(before.action === change.before ? [] : [whatDecides(before)]),
    ...(after.action === change.after ? [] : [whatDecides(after)]),
  ];
  if (reasons.length === 0) return undefined;
  const got =
    before.action === after.action ? `stays ${after.action}` : `goes from ${before.action} to ${after.action}`;
  return `As a call to ${call.tool}, it ${got}: ${[...new Set(reasons)].join("; ")}.`;
}
