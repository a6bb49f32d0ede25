// A line is indented from the one above it, so a file keeps whatever style it has.
import { getIndentUnit, indentOnInput, indentService } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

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

export const indenting: Extension = [fromLineAbove, indentOnInput()];
