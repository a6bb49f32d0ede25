// The choices that change the policy are offered only where they would do what they say, so each is tried first.

import { compilePolicy } from "../../agents/compile.js";
import { CONFIG_LIMITS } from "../../config/limits.js";
import type { DecidedCall } from "../../gate/call.js";
import { suggestApprovals } from "../../policy/advice/suggest.js";
import { patternFor } from "../../policy/rules/patterns.js";
import type { Approval } from "../../policy/types.js";

export function editsModeAllows({ call, policy, terms, forwarded }: DecidedCall): boolean {
  const inEdits = { ...terms, mode: "edits" } as const;
  return policy.mode === "ask" && (forwarded?.decide(inEdits) ?? policy.decide(call, inEdits)).action === "allow";
}

/** A deny for one of these tools alone would leave the file open to the other tools and to the shell. */
const PATH_SURFACES = new Map([
  ["read", "path_read"],
  ["write", "path_write"],
  ["edit", "path_write"],
]);

const asRulePattern = ({ surface, pattern, exact }: Approval): Approval => ({
  surface: PATH_SURFACES.get(surface) ?? surface,
  pattern: exact ? patternFor(pattern, surface) : pattern,
});

/** The patterns of deny rules for what asks. Empty if no rule as narrow as an approval would deny the call. */
export function suggestDenies({ call, decision, policy, forwarded }: DecidedCall): Approval[] {
  if (policy.composition.broken) return [];
  const { machine, options } = forwarded?.policy() ?? policy;
  // What no approval may lift, such as a locked ask, can still be denied. So each part is taken for a plain ask.
  // A deny of the whole repository or temporary directory could take the project with it.
  const suggested = decision.checks
    .map((check) => ({ ...check, cause: { kind: "rule" } as const }))
    .flatMap((check) =>
      suggestApprovals({ action: "ask", checks: [check], command: undefined, accesses: [] }, machine, "folder"),
    )
    .map(asRulePattern)
    .filter(({ pattern }) => pattern.length <= CONFIG_LIMITS.patternLength);
  const denies = [...new Map(suggested.map((each) => [JSON.stringify(each), each])).values()];
  if (denies.length === 0) return [];

  const permission = new Map<string, Record<string, string>>();
  for (const { surface, pattern } of denies) permission.set(surface, { ...permission.get(surface), [pattern]: "deny" });
  const { shellTools } = policy.composition.settings;
  const text = JSON.stringify({ shellTools, permission: Object.fromEntries(permission) });
  const alone = compilePolicy([{ scope: "global", text }], machine, options);
  const { checks } = alone.decide(call, { mode: "ask", confined: (forwarded ?? decision).placement === "inside" });
  alone.dispose();
  return checks.some(({ action, cause }) => action === "deny" && cause.kind === "rule") ? denies : [];
}
