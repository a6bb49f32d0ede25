// What becomes of a check once the rules have spoken: a broken config caps it, or an approval or yolo answers its ask.
import { DIRECTED_SURFACES, SHELL_TOOLS } from "../config/surfaces.js";
import type { Approvals } from "./approvals.js";
import { type FullCheck, found } from "./check.js";
import type { Composition } from "./compose.js";
import type { CheckResult, RuleSet } from "./rule-set.js";

/** `command` is the text of the shell call that the check is part of. */
export type Settle = (check: FullCheck, command: string | undefined) => FullCheck;

const BROKEN: CheckResult = { action: "ask", cause: { kind: "broken-config" } };

const GUARDING_SURFACES = [...SHELL_TOOLS, ...DIRECTED_SURFACES, "write"];

export const hidesDeny = ({ cause, rule }: FullCheck): boolean =>
  cause.kind === "unknown-word" && rule?.action === "deny";

const deniesSomeCommand = (ruleSet: RuleSet): boolean =>
  ruleSet.fallback.action === "deny" ||
  GUARDING_SURFACES.some((surface) => ruleSet.table(surface).rules.some(({ action }) => action === "deny"));

export function settler(
  { broken, settings }: Composition,
  ruleSets: readonly RuleSet[],
  approvals: Approvals,
  autoApprove = false,
): Settle {
  const answerAll = autoApprove ? "auto-approve" : settings.yoloMode ? "yolo" : undefined;
  let hasDeny: boolean | undefined;

  function needsAPerson(check: FullCheck): boolean {
    if (check.cause.kind === "policy-file" || hidesDeny(check)) return true;
    if (check.cause.kind !== "unreadable" && check.cause.kind !== "limit") return false;
    // A command that we could not read may be the very one that is denied.
    hasDeny ??= ruleSets.some(deniesSomeCommand);
    return hasDeny;
  }

  return (check, command) => {
    if (broken) return check.action === "allow" ? found(check, BROKEN) : check;
    if (check.action !== "ask") return check;
    const pattern = approvals.covering(check, command);
    if (pattern !== undefined) return found(check, { action: "allow", cause: { kind: "approval", pattern } });
    return answerAll && !needsAPerson(check) ? found(check, { action: "allow", cause: { kind: answerAll } }) : check;
  };
}
