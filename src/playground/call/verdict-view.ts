// The answer to a call, the notes on it, and the command's parts.
import { type Action, isStricter } from "../../config/types.js";
import type { FullCheck } from "../../policy/check.js";
import { needsAPerson } from "../../policy/lifts/lifts.js";
import { visible } from "../../report/printable.js";
import { ACTION_NAMES, byId, element, fill } from "../dom.js";
import type { Trial } from "./session.js";

// Cuts a command into runs of text that share a result.

type Part = { text: string; action: Action | undefined };

const lengthOf = ({ span }: FullCheck): number => (span ? span.end - span.start : 0);

/** A nested command has its own result. A file shows its own only where that is stricter than its command's. */
function partsOf(command: string, checks: readonly FullCheck[]): Part[] {
  const owners = new Array<FullCheck | undefined>(command.length);
  for (const check of checks.toSorted((a, b) => lengthOf(b) - lengthOf(a))) {
    const { start = 0, end = 0 } = check.span ?? {};
    for (let at = start; at < end; at++) {
      const owner = owners[at];
      const isNested = owner && check.command && lengthOf(check) < lengthOf(owner);
      if (!owner || isNested || isStricter(check.action, owner.action)) owners[at] = check;
    }
  }
  const parts: Part[] = [];
  for (let start = 0, end = 1; end <= command.length; end++) {
    if (end < command.length && owners[end] === owners[start]) continue;
    parts.push({ text: command.slice(start, end), action: owners[start]?.action });
    start = end;
  }
  return parts;
}

const MEANINGS: Record<Action, string> = {
  allow: "Pi runs this call.",
  ask: "Pi waits for your answer.",
  deny: "Pi blocks this call.",
};

const EACH_TIME = "Pi waits for your answer, each time. No approval or mode can give it.";

const MOST_PARTS = 500;

function showAction(action: Action | undefined, meaning: string): void {
  const name = action ? ACTION_NAMES[action] : "No answer";
  byId("verdict").className = action ?? "";
  // Rewriting a live region makes a screen reader repeat it.
  if (byId("decision").textContent !== name) fill(byId("decision"), name);
  fill(byId("meaning"), meaning);
}

export function showVerdict({ action, decision }: Trial, notes: readonly string[]): void {
  const { checks, command = "" } = decision;
  const isPersonal = action === "ask" && checks.some((each) => each.action === "ask" && needsAPerson(each.cause.kind));
  showAction(action, isPersonal ? EACH_TIME : MEANINGS[action]);
  fill(byId("notes"), ...notes.map((note) => element("li", "", visible(note))));
  const parts = partsOf(command, checks);
  const shown = parts
    .slice(0, MOST_PARTS)
    .map(({ text, action }) =>
      action
        ? Object.assign(element("mark", `signed ${action}`, visible(text)), { title: ACTION_NAMES[action] })
        : visible(text),
    );
  fill(byId("parts"), ...shown, parts.length > MOST_PARTS && "…");
}

export function showNoVerdict(reason: string): void {
  showAction(undefined, visible(reason));
  for (const id of ["notes", "parts"]) fill(byId(id));
}
