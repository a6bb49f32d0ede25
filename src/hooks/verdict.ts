// What an agent with permissions of its own is told of a call. We speak up only where the policy has singled the call out.
import type { Fields, HookedAgent } from "../agents/hook-protocol.js";
import { NETWORK } from "../config/surfaces.js";
import { formatDiagnostic } from "../config/types.js";
import type { DecidedCall } from "../gate/call.js";
import { type Answer, type Outcome, whyBlocked } from "../gate/outcome.js";
import { shortenPath } from "../paths/place.js";
import type { FullCheck, FullDecision } from "../policy/check.js";
import { isDefaultAsk } from "../policy/lifts/lifts.js";
import { isDefault } from "../policy/rules/rule-set.js";
import type { Cause } from "../policy/types.js";
import { decidingChecks, describeCause, describeSubject, type HowToLend, type ShowSource } from "../report/describe.js";
import { oneLine } from "../report/printable.js";

/** Like `*`, these ask only because no rule has allowed the call. */
const UNNAMED: readonly Cause["kind"][] = ["privileged", "unsaved"];

const MOST_REASONS = 3;

const showFor =
  ({ policy }: DecidedCall): ShowSource =>
  (path) =>
    shortenPath(path, policy.machine);

/** Why the user must have a say, or nothing if the agent's own settings may decide. */
function reasonToAsk(decided: DecidedCall): string | undefined {
  const { policy, decision } = decided;
  const show = showFor(decided);
  // A broken file may have lost the very rule that names the call.
  const fault = policy.composition.broken && policy.diagnostics.find(({ severity }) => severity === "error");
  if (fault)
    return `pi-permit allows nothing unasked until a broken config file is mended: ${oneLine(formatDiagnostic({ ...fault, source: show(fault.source) }), 500)}`;
  const reasons = decidingChecks(decision)
    .filter((check) => !isDefaultAsk(check) && !UNNAMED.includes(check.cause.kind))
    .map(
      (check) =>
        `${describeSubject(check)}: ${describeCause(check, show)}.${check.rule?.reason ? ` Reason: ${oneLine(check.rule.reason)}` : ""}`,
    );
  if (reasons.length === 0) return undefined;
  const more = reasons.length > MOST_REASONS ? ` And about ${reasons.length - MOST_REASONS} more.` : "";
  return `pi-permit asks about ${reasons.slice(0, MOST_REASONS).join(" And about ")}${more}`;
}

export const handingOver =
  ({ name, canAsk }: HookedAgent) =>
  (decided: DecidedCall): Answer => {
    const reason = reasonToAsk(decided);
    if (reason === undefined || canAsk) return { kind: "handed-over", asks: reason !== undefined };
    const remedy = decided.policy.composition.broken
      ? "mend that file"
      : "run it, or approve it with a rule in their pi-permit config";
    const message = `${reason}\n${name} cannot put that question, so this call did not run. Do not try another way. The user must ${remedy}.`;
    return { kind: "unavailable", message };
  };

const isNamedAllow = (check: FullCheck): boolean =>
  check.cause.kind === "approval" || check.cause.kind === "edits" || (check.cause.kind === "rule" && !isDefault(check));

/** These only fail to object. What lets the command run is on another check. */
const isBeside = ({ surface, cause }: FullCheck): boolean =>
  cause.kind === "harmless" ||
  (["path", NETWORK].includes(surface) && cause.kind !== "yolo" && cause.kind !== "auto-approve");

/** In a shell call, each part needs an allow of its own. */
const isVouchedFor = ({ checks }: FullDecision): boolean =>
  checks.some(isNamedAllow) && checks.every((check) => !check.span || isNamedAllow(check) || isBeside(check));

const IN_CONFIG: HowToLend = (files) =>
  `add ${files.map((file) => JSON.stringify(file)).join(", ")} to "secrets.lend" in their pi-permit config, and then try again.`;

const saying = (permissionDecision: string, permissionDecisionReason: string | undefined): Fields => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason },
});

/** Undefined leaves the call to the agent. */
export function verdictOn(decided: DecidedCall, outcome: Outcome, mayAllow: boolean): Fields | undefined {
  const blocked = whyBlocked(outcome, showFor(decided), IN_CONFIG);
  // Codex cuts the dots off the end of a reason, and the way round may end in one.
  if (blocked !== undefined)
    return saying("deny", decided.decision.wayRound ? `${blocked}\n(end of the command)` : blocked);
  if (outcome.kind === "handed-over") return outcome.asks ? saying("ask", reasonToAsk(decided)) : undefined;
  // Edits mode counts on undo.
  const isUnsaved = decided.terms.saved?.trouble && decided.decision.checks.some(({ cause }) => cause.kind === "edits");
  return mayAllow && !isUnsaved && isVouchedFor(decided.decision)
    ? saying("allow", "The pi-permit policy allows it.")
    : undefined;
}
