// What becomes of a check once the rules have spoken: a broken config caps it, or an approval or yolo answers its ask.
import { DIRECTED_GATES, SHELL_TOOLS } from "../config/surfaces.js";
import type { Approvals } from "./approvals.js";
import type { Composition } from "./compose.js";
import { type Finding, found } from "./finding.js";
import type { Rulebook, Ruling } from "./rulebook.js";

/** `command` is the text of the shell call that the finding is part of. */
export type Settle = (finding: Finding, command: string | undefined) => Finding;

const BROKEN: Ruling = { action: "ask", cause: { kind: "broken-config" } };

const GUARDING_SURFACES = [...SHELL_TOOLS, ...DIRECTED_GATES, "write"];

export const hidesDeny = ({ cause, rule }: Finding): boolean =>
  cause.kind === "unknown-word" && rule?.action === "deny";

const deniesSomeCommand = (book: Rulebook): boolean =>
  book.fallback.action === "deny" ||
  GUARDING_SURFACES.some((surface) => book.table(surface).rules.some(({ action }) => action === "deny"));

export function settler(
  { broken, settings }: Composition,
  books: readonly Rulebook[],
  approvals: Approvals,
  autoApprove = false,
): Settle {
  const answerAll = autoApprove ? "auto-approve" : settings.yoloMode ? "yolo" : undefined;
  let hasDeny: boolean | undefined;

  function needsAPerson(finding: Finding): boolean {
    if (finding.cause.kind === "policy-file" || hidesDeny(finding)) return true;
    if (finding.cause.kind !== "unreadable" && finding.cause.kind !== "limit") return false;
    // A command that we could not read may be the very one that is denied.
    hasDeny ??= books.some(deniesSomeCommand);
    return hasDeny;
  }

  return (finding, command) => {
    if (broken) return finding.action === "allow" ? found(finding, BROKEN) : finding;
    if (finding.action !== "ask") return finding;
    const pattern = approvals.covering(finding, command);
    if (pattern !== undefined) return found(finding, { action: "allow", cause: { kind: "approval", pattern } });
    return answerAll && !needsAPerson(finding)
      ? found(finding, { action: "allow", cause: { kind: answerAll } })
      : finding;
  };
}
