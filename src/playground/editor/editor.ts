// The CodeMirror editor, with our diagnostics in it.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, getIndentUnit, indentOnInput, indentService } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type ChangeSpec, EditorState, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { LintDiagnostic } from "../../analysis/lint.js";
import type { Place } from "../navigation.js";
import { formAfter, formOf, textIn } from "./file-form.js";
import { highlighting } from "./highlight.js";
import { wrapping } from "./wrap.js";

// A line is indented from the one above it, so a file keeps whatever style it has.

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\/\/.*|\/\*.*?\*\//g;

const fromLineAbove = indentService.of((context, position) => {
  const line = context.lineAt(position);
  // Where Enter is about to break a line, the text before the break counts as the line above.
  let above = context.lineAt(line.from, -1);
  if (above.from === line.from) above = { text: "", from: line.from };
  while (above.text.trim() === "" && above.from > 0) above = context.lineAt(above.from - 1, -1);
  const opens = /[{[]\s*$/.test(above.text.replace(STRING_OR_COMMENT, (part) => (part[0] === '"' ? '""' : "")));
  const closes = /^\s*[}\]]/.test(context.textAfterPos(line.from));
  const steps = Number(opens) - Number(closes);
  return Math.max(0, context.countColumn(above.text, above.text.search(/\S|$/)) + steps * getIndentUnit(context.state));
});

const indenting: Extension = [fromLineAbove, indentOnInput()];

export type Editor = {
  /** Shows another file, with a fresh history. */
  load(text: string): void;
  /** As `edit` counts it: with LF, and no byte order mark. */
  text(): string;
  edit(changes: ChangeSpec): void;
  mark(diagnostics: readonly LintDiagnostic[]): void;
  jumpTo(place: Place): void;
};

const SHADOWED = Decoration.mark({ class: "shadowed" });
const setShadowed = StateEffect.define<DecorationSet>();

const shadowed = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((each) => each.is(setShadowed))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** A string, with its value if it is a key; else the rest of the line. */
const ENTRY = /^\s*("(?:[^"\\]|\\.)*"(?:\s*:\s*(?:"(?:[^"\\]|\\.)*"|\{[^{}]*\}))?|.*)/;

function rangeAt(doc: Text, { line, column = 1 }: Place): { from: number; to: number } {
  const { from, to, text } = doc.line(Math.min(line, doc.lines));
  const [whole = "", entry = ""] = ENTRY.exec(text.slice(column - 1)) ?? [];
  const end = Math.min(from + column - 1 + whole.length, to);
  return { from: end - entry.length, to: end };
}

/** Without `onChange` it is read-only. */
export function createEditor(
  parent: HTMLElement,
  name: string,
  onChange?: (text: string) => void,
  more: Extension = [],
): Editor {
  let form = formOf("");
  const extensions = [
    lineNumbers(),
    lintGutter(),
    history(),
    highlightSpecialChars(),
    highlightActiveLine(),
    bracketMatching(),
    closeBrackets(),
    more,
    highlighting,
    indenting,
    shadowed,
    wrapping,
    EditorState.readOnly.of(!onChange),
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorView.contentAttributes.of({ "aria-label": name }),
    EditorView.updateListener.of(({ docChanged, startState, changes, state }) => {
      if (!docChanged) return;
      form = formAfter(form, startState.doc, changes);
      onChange?.(textIn(form, state.doc));
    }),
  ];
  const view = new EditorView({ parent });

  return {
    load(text) {
      form = formOf(text);
      view.setState(EditorState.create({ doc: text.slice(form.mark.length), extensions }));
      view.scrollDOM.scrollTop = 0;
    },
    text: () => view.state.doc.toString(),
    edit: (changes) => view.dispatch({ changes }),
    mark(diagnostics) {
      const placed = diagnostics.map(({ severity, message, code, ...place }) => ({
        ...rangeAt(view.state.doc, place),
        severity,
        message,
        source: code,
      }));
      const dimmed = diagnostics
        .filter(({ code }) => code === "shadowed-rule" || code === "catch-all-last")
        .flatMap(({ source, rules = [] }) => rules.filter((rule) => rule.source === source))
        .map((place) => rangeAt(view.state.doc, place))
        .filter(({ from, to }) => from < to)
        .map(({ from, to }) => SHADOWED.range(from, to));
      view.dispatch(setDiagnostics(view.state, placed), { effects: setShadowed.of(Decoration.set(dimmed, true)) });
    },
    jumpTo(place) {
      const { from, to } = rangeAt(view.state.doc, place);
      view.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
      view.focus();
    },
  };
}
