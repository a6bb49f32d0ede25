// What the gate writes to the review log, under the incumbent's field names.
import { describeCause } from "../report/describe.js";
import { textOf } from "../undo/names.js";
import type { Entry } from "../undo/types.js";
import type { DecidedCall } from "./call.js";
import type { Observer } from "./gate.js";
import { logEventOf, logFields, mainCheck } from "./outcome-fields.js";

export type CallFields = { requestId: string; source: string; agentName: string | null; toolName: string } & Record<
  string,
  string | null | undefined
>;

export function callFields(decided: DecidedCall, agentName: string | null): CallFields {
  const { id, source, call, toolCallId, forwarded, decision } = decided;
  const check = mainCheck(decision);
  const valueOn = (surface: string): string | undefined =>
    decision.checks.find((each) => each.surface === surface)?.value;
  // A command has a field of its own, and the text that a file tool writes does not belong in a log.
  const omitsInput = decision.command !== undefined || ["write", "edit"].includes(call.tool);
  return {
    requestId: id,
    source,
    agentName,
    requesterSessionId: forwarded?.sessionId,
    surface: check?.surface,
    toolCallId,
    toolName: call.tool,
    skillName: valueOn("skill"),
    path: check?.place ? check.value : undefined,
    command: decision.command,
    executedUnit: check?.command?.text,
    target: valueOn("mcp"),
    toolInputPreview: omitsInput ? undefined : JSON.stringify(call.input),
    matchedPattern: check?.rule?.pattern,
  };
}

/** Writes a line about a call, with the call's own fields and these. It must not throw. */
type WriteAbout = (decided: DecidedCall, event: string, fields: object) => void;

function causeFields({ decision }: DecidedCall): object {
  const unsaved = decision.checks.filter(({ cause }) => cause.kind === "unsaved");
  return {
    cause: mainCheck(decision)?.cause.kind,
    unsaved: [...new Set(unsaved.map((check) => describeCause(check)))].join("\n") || undefined,
  };
}

export const reviewObserver = (write: WriteAbout): Observer => ({
  waiting: (decided) => write(decided, "permission_request.waiting", causeFields(decided)),
  ended(decided, outcome) {
    const ending = logFields(outcome);
    const event = logEventOf(outcome, ending);
    const { reviewLogAllows, promptTimeoutMs } = decided.policy.composition.settings;
    if (event === "allowed" && !reviewLogAllows) return;
    if (outcome.kind === "timed-out") ending.decidedBy.timeoutMs = promptTimeoutMs;
    write(decided, `permission_request.${event}`, { ...causeFields(decided), ...ending });
  },
});

/** A call that nobody was asked about has changed files. */
export const UNASKED_EVENT = "undo.changed_unasked";

const MOST_LOGGED = 20;

export const changeFields = ({ number, changes }: Entry, worktree: string | undefined): object => ({
  undoNumber: number,
  worktree,
  changed: changes.length,
  files: changes.slice(0, MOST_LOGGED).map(({ name }) => textOf(name)),
});
