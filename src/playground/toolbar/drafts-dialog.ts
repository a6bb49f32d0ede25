// The list of drafts, to go back to one or delete it.
import { oneLine } from "../../report/printable.js";
import type { Desk } from "../desk.js";
import { button, byId, type Child, dialog, element, fill, hint, rows } from "../dom.js";
import { type Draft, forget, isEdited, isHeld, keep, keptDrafts, storeHeld } from "../saved/drafts.js";
import { tellingLines } from "../saved/summary.js";

function stateOf(draft: Draft): string {
  if (isHeld(draft)) return "Not stored: it goes when this page is closed";
  return `${isEdited(draft) ? "Edited" : "Opened"} ${new Date(draft.savedAt).toLocaleString()}`;
}

/** A deleted draft keeps its row until the dialog closes, so that the second click of a double click meets no other. */
function draftRow(draft: Draft, lines: readonly string[], { resume }: Desk): HTMLElement[] {
  const described = (...state: Child[]): HTMLElement => {
    const shown = lines.map((line) => element("code", "", oneLine(line, 90)));
    return element("span", "what", oneLine(draft.setup.title), ...shown, element("span", "why", ...state));
  };
  function choose(): void {
    dialog("drafts").close();
    resume(draft);
  }
  function remove(): void {
    forget(draft);
    storeHeld();
    choice.replaceWith(deleted);
    undo.focus();
    remover.disabled = true;
  }
  function restore(): void {
    keep(draft);
    fill(choice, described(stateOf(draft)));
    deleted.replaceWith(choice);
    choice.focus();
    remover.disabled = false;
  }
  const choice = button("row", choose, described(stateOf(draft)));
  const undo = button("link", restore, "Undo");
  const deleted = element("div", "row deleted", described("Deleted. ", undo));
  const remover = button("delete", remove, "Delete");
  return [choice, remover];
}

export function bindDrafts(desk: Desk): void {
  byId("drafts").onclick = () => {
    desk.flush();
    const kept = keptDrafts();
    const others = kept.filter(({ id }) => id !== desk.draft().id);
    const open =
      others.length < kept.length
        ? [hint(`Open now: ${oneLine(desk.draft().setup.title)}. ${stateOf(desk.draft())}`)]
        : [];
    const lines = tellingLines(others);
    const list = rows(others, (draft) => draftRow(draft, lines.get(draft) ?? [], desk));
    fill(byId("draft-list"), ...open, others.length > 0 ? list : hint("There are no other drafts."));
    dialog("drafts").showModal();
  };
}
