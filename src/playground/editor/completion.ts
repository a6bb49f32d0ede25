// Completion in CodeMirror.
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  pickedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { isMarkdown } from "../../config/parse.js";
import type { Source } from "../setup.js";
import { type Choice, choicesAt } from "./choices.js";

const optionOf = ({ label, help, changes, selection, leadsOn }: Choice): Completion => ({
  label,
  detail: help,
  apply(view, option) {
    view.dispatch({
      changes,
      selection,
      scrollIntoView: true,
      userEvent: "input.complete",
      annotations: pickedCompletion.of(option),
    });
    if (leadsOn) startCompletion(view);
  },
});

function complete({ state, pos, explicit }: CompletionContext, source: Source): CompletionResult | null {
  const found = isMarkdown(source) ? undefined : choicesAt(state.doc.toString(), pos, source.scope === "managed");
  if (!found || !(explicit || found.isQuoted || found.typed)) return null;
  const { typed, choices } = found;
  function getMatch({ label }: Completion): number[] {
    const start = label.toLowerCase().indexOf(typed.toLowerCase());
    return [start, start + typed.length];
  }
  // Each edit is for this very text. With no `validFor`, the next keystroke asks again.
  return { from: pos - typed.length, options: choices.map(optionOf), filter: false, getMatch };
}

/** `edited` gives the file that is in the editor. */
export const completion = (edited: () => Source): Extension => [
  autocompletion({ override: [(context) => complete(context, edited())], icons: false, interactionDelay: 0 }),
  // With no completion on offer Tab does nothing here, so that the keyboard can leave the editor.
  keymap.of([{ key: "Tab", run: acceptCompletion }]),
  placeholder("Click for ways to start."),
  // A phone has no Ctrl+Space.
  EditorView.domEventHandlers({ click: (_, view) => view.state.doc.length === 0 && startCompletion(view) }),
];
