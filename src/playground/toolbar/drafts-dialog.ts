// The list of drafts, to go back to one or delete it.
import { oneLine } from "../../report/printable.js";
import type { Desk } from "../desk.js";
import { button, byId, dialog, element, fill, hint, rows } from "../dom.js";
import { type Draft, forget, isEdited, isHeld, keep, keptDrafts, storeHeld } from "../saved/drafts.js";
import { tellingLines } from "../saved/summary.js";

function stateOf(draft: Draft): string {
  if (isHeld(draft)) return "Not stored: it goes when this page is closed";
  return `${isEdited(draft) ? "Edited" : "Opened"} ${new Date(draft.savedAt).toLocaleString()}`;
}

/** A deleted draft keeps its row until the dialog closes, so that no other moves under the pointer. */
function draftRow(draft: Draft, lines: readonly string[], { resume }: Desk): HTMLElement[] {
  const state = element("span", "why", stateOf(draft));
  const shown = lines.map((line) => element("code", "", oneLine(line, 90)));
  const choice = button(
    "row",
    () => {
      dialog("drafts").close();
      resume(draft);
    },
    element("span", "what", oneLine(draft.setup.title), ...shown, state),
  );
  const toggle = button(
    "delete",
    ({ detail: clicks }) => {
      // The second click of a double click would undo the first.
      if (clicks > 1) return;
      choice.disabled = !choice.disabled;
      if (choice.disabled) forget(draft);
      else keep(draft);
      storeHeld();
      fill(state, choice.disabled ? "Deleted" : stateOf(draft));
      fill(toggle, choice.disabled ? "Undo" : "Delete");
    },
    "Delete",
  );
  return [choice, toggle];
}

export function bindDrafts(desk: Desk): void {
  byId("drafts").onclick = () => {
    desk.flush();
    const others = keptDrafts().filter(({ id }) => id !== desk.draft().id);
    const lines = tellingLines(others);
    const list = rows(others, (draft) => draftRow(draft, lines.get(draft) ?? [], desk));
    fill(byId("draft-list"), others.length > 0 ? list : hint("There are no other drafts."));
    dialog("drafts").showModal();
  };
}
