// A change as coloured rows. Pi colours whole lines, and each row is cut from its line when it comes into view.
import { stripVTControlCharacters } from "node:util";
import type { Theme } from "@earendil-works/pi-coding-agent";
import type { DiffTools, Toolkit } from "../host.js";
import { type Change, countsOf } from "./change.js";
import { type DiffLine, gutterOf, isChanged } from "./diff.js";
import type { Row, Wrap } from "./wrap.js";

export type ChangeRow = Row & { index: number };

export type ChangeView = {
  heading(width: number): string[];
  rows(width: number): ChangeRow[];
  isChanged(row: ChangeRow): boolean;
  line(row: ChangeRow): string;
};

const COLOURS = { "+": "toolDiffAdded", "-": "toolDiffRemoved", " ": "toolDiffContext", gap: "dim" } as const;

/** Pi's colouring slows down beyond these lengths. */
const LONGEST = { pair: 1000, file: 30_000 };

/** Keeps every colour code, and of the text only what lies between the offsets. */
function cut(styled: string, start: number, end: number): string {
  let at = 0;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with Escape.
  return styled.replace(/(\x1b\[[\d;]*m)|[^\x1b]+/g, (text, code?: string) => {
    if (code) return code;
    const from = at;
    at += text.length;
    return text.slice(Math.max(0, start - from), Math.max(0, end - from));
  });
}

function highlighted({ kind, path, lines }: Change, tools: DiffTools): string[] {
  const language = kind === "new file" ? tools.getLanguageFromPath(path) : undefined;
  const code = language ? lines.map(({ text }) => text).join("\n") : "";
  return code && code.length <= LONGEST.file ? tools.highlightCode(code, language) : [];
}

/** Where one line replaces one other, Pi marks the words that differ. */
function withWordsMarked(lines: readonly DiffLine[], index: number, { renderDiff }: DiffTools): string | undefined {
  const first = lines[index]?.sign === "-" ? index : index - 1;
  const [before, removed, added, after] = [-1, 0, 1, 2].map((by) => lines[first + by]);
  if (removed?.sign !== "-" || added?.sign !== "+" || before?.sign === "-" || after?.sign === "+") return undefined;
  if (removed.text.length + added.text.length > LONGEST.pair) return undefined;
  const line = renderDiff(`-1 ${removed.text}\n+1 ${added.text}`).split("\n")[index - first];
  return line && cut(line, "-1 ".length, line.length);
}

export function viewChange(change: Change, theme: Theme, kit: Toolkit, wrap: Wrap, tools: DiffTools): ChangeView {
  const { lines, kind, path, notes } = change;
  const gutter = gutterOf(lines);
  const indent = gutter({ sign: " ", number: "", text: "" }).length;
  const code = highlighted(change, tools);
  const counts = countsOf(change).map((count) => theme.fg(COLOURS[count[0] === "+" ? "+" : "-"], count));
  const about = `  ${[theme.fg(kind === "replaces the file" ? "warning" : "muted", kind), ...counts].join(" ")}`;

  return {
    heading(width) {
      // A long path loses its start, which says the least.
      const room = Math.max(2, width - 2 - kit.visibleWidth(about));
      const name = [...path].slice(-room);
      while (kit.visibleWidth(name.join("")) > room - 1) name.shift();
      const title = `${name.join("") === path ? "" : "…"}${name.join("")}`;
      const rows = notes.length > 0 ? wrap({ text: notes.join(" "), marks: [] }, width - 2) : [];
      return [
        ` ${theme.bold(theme.fg("text", title))}${about}`,
        ...rows.map(({ of, start, end }) => ` ${theme.fg("warning", of.text.slice(start, end))}`),
      ];
    },
    rows: (width) =>
      lines.flatMap(({ text }, index) =>
        wrap({ text, marks: [] }, width - indent - 2).map((row) => ({ ...row, index })),
      ),
    isChanged: ({ index }) => isChanged(lines[index] as DiffLine),
    line({ index, start, end, isContinued }) {
      const line = lines[index] as DiffLine;
      const colour = (text: string): string => theme.fg(COLOURS[line.sign], text);
      const styled = code[index] ?? withWordsMarked(lines, index, tools);
      // Pi's marking of words may even out the spaces of the two lines, and then it is not what the file holds.
      const isFaithful = styled !== undefined && stripVTControlCharacters(styled) === line.text;
      const text = isFaithful ? cut(styled, start, end) : colour(line.text.slice(start, end));
      return ` ${colour(isContinued ? gutter({ ...line, number: "" }).replace(/ $/, "┆") : gutter(line))}${text}`;
    },
  };
}
