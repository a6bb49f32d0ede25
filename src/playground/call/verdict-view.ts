// The answer to a call, the notes on it, and the command's parts.
import type { Action } from "../../config/types.js";
import { needsAPerson } from "../../policy/lifts/lifts.js";
import { visible } from "../../report/printable.js";
import { ACTION_NAMES, byId, element, fill } from "../dom.js";
import { partsOf } from "./parts.js";
import type { Trial } from "./session.js";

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
