// Long lines wrap, and go on below their own indent, so that the nesting still shows on a phone.
import { countColumn, type Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** In characters. A deeper indent would leave no room for the text. */
const DEEPEST = 12;

const hanging = new MatchDecorator({
  regexp: /^[ \t]+/g,
  decorate(add, from, _, [indent], { state }) {
    const width = Math.min(countColumn(indent, state.tabSize) + 2, DEEPEST);
    add(
      from,
      from,
      Decoration.line({ attributes: { style: `padding-left: calc(${width}ch + 6px); text-indent: -${width}ch` } }),
    );
  },
});

const hangingIndent = ViewPlugin.define(
  (view) => ({
    marks: hanging.createDeco(view),
    update({ docChanged, viewportChanged }: ViewUpdate): void {
      if (docChanged || viewportChanged) this.marks = hanging.createDeco(view);
    },
  }),
  { decorations: ({ marks }) => marks },
);

export const wrapping: Extension = [EditorView.lineWrapping, hangingIndent];
