// Turns the dialog's state into lines that fit the terminal.
import type { Theme } from "@earendil-works/pi-coding-agent";
import type { Approval } from "../../policy/types.js";
import { oneLine, visible } from "../../report/printable.js";
import type { Toolkit } from "../host.js";
import type { Question } from "./question.js";
import { type Option, type PaneName, type Review, type State, scrollable } from "./state.js";
import { createWrap, type Marked, mark, marksIn, paint, type Row } from "./wrap.js";

export type DrawOptions = {
  width: number;
  height: number;
  /** The most rows for the source and the items together. */
  maxRows: number;
  /** Replaces the key hints while keys are ignored. */
  waiting: string | undefined;
  /** Goes in the bottom border. */
  deadline: string | undefined;
};

type Hint = [keys: string, action: string];

/** The columns that a row loses to its marker and the margins. */
const GUTTER = 4;
/** The two borders, the hints and the line above them. */
const FIXED_ROWS = 4;

/** Divides rows between two panes: a third to the first, and what one does not need goes to the other. */
function share(rows: number, first: number, second: number): [number, number] {
  const forFirst = Math.min(first, Math.max(1, Math.ceil(rows / 3), rows - second));
  return [forFirst, Math.min(second, Math.max(1, rows - forFirst))];
}

/** Keeps the last result, because Pi draws again for every tick of its spinner. */
function cached<Args extends unknown[], Value>(compute: (...args: Args) => Value): (...args: Args) => Value {
  let last: { args: Args; value: Value } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, value: compute(...args) };
    return last.value;
  };
}

function markApproval({ surface, pattern, exact }: Approval): Marked {
  const before = `${oneLine(surface)}: `;
  const shown = visible(pattern).replaceAll("\n", "\\n");
  const marks = [{ start: before.length, end: before.length + shown.length }];
  return { text: `${before}${shown}${exact ? " (exact)" : ""}`, marks };
}

export function createDraw(
  question: Question,
  state: State,
  theme: Theme,
  kit: Toolkit,
): (options: DrawOptions) => string[] {
  const { panes } = state;
  const wrap = createWrap(kit);
  const source = question.source && mark(question.source.text, question.source.highlights);
  const plain = (text: string): string => theme.fg("text", text);
  const muted = (text: string): string => theme.fg("muted", text);
  const accent = (text: string): string => theme.fg("accent", text);
  const warning = (text: string): string => theme.fg("warning", text);
  const highlight = (text: string): string => theme.underline(theme.bold(warning(text)));

  /** The row that each pane must bring into view when it is next drawn. */
  const reveal: Partial<Record<PaneName, number>> = {};

  const sourceRows = cached((width: number): Row[] => {
    const rows = source ? wrap(source, width - GUTTER) : [];
    // A new width moves every row, so it starts from the first highlight again.
    const first = source?.marks[0]?.start ?? 0;
    reveal.source = rows.findLastIndex(({ start }) => start <= first);
    return rows;
  });

  const itemRows = cached((width: number): Row[] => {
    const { items } = question;
    const column = items.reduce((widest, { subject }) => Math.max(widest, kit.visibleWidth(subject)), 0) + 2;
    const isTable = items.every(({ why }) => column + kit.visibleWidth(why) <= width - GUTTER);
    return items.flatMap(({ subject, why }) => {
      const gap = isTable ? " ".repeat(column - kit.visibleWidth(subject)) : "\n";
      return wrap({ text: subject + gap + why, marks: [{ start: 0, end: subject.length }] }, width - GUTTER);
    });
  });

  const patternRows = cached((width: number, approvals: Approval[]) => {
    const each = approvals.map((approval) => wrap(markApproval(approval), width - GUTTER));
    return { each, rows: each.flat() };
  });

  const follow = cached((rows: Row[], row: Row | undefined) => {
    reveal.patterns = row ? rows.indexOf(row) : 0;
  });

  /** Sizes a pane and draws the rows that it shows. */
  function inView(name: PaneName, rows: Row[], height: number, line: (row: Row) => string): string[] {
    const pane = Object.assign(panes[name], { height, length: rows.length });
    const wanted = reveal[name];
    delete reveal[name];
    if (wanted !== undefined && (wanted < pane.top || wanted >= pane.top + height))
      pane.top = wanted - Math.floor((height - 1) / 3);
    pane.top = Math.max(0, Math.min(pane.top, rows.length - height));
    return rows.slice(pane.top, pane.top + height).map(line);
  }

  function position(name: PaneName): string {
    const { top, height, length } = panes[name];
    if (length <= height) return "";
    const below = length - top - height;
    const hidden = [top > 0 && `↑ ${top} more`, below > 0 && `↓ ${below} more`].filter(Boolean).join("  ");
    const rank = scrollable(state).indexOf(name);
    const keys = rank === 0 ? "PgUp/PgDn" : state.step.name === "choose" && "Tab, then PgUp/PgDn";
    return `   ${accent(hidden)}${keys ? muted(` · ${keys}`) : ""}`;
  }

  function sourceLine(row: Row): string {
    const marker = marksIn(row).length > 0 ? warning("▶") : theme.fg("dim", row.isContinued ? "┆" : "│");
    return ` ${marker} ${paint(row, plain, highlight)}`;
  }

  const itemLine = (row: Row): string => ` ${row.start === 0 ? warning("•") : " "} ${paint(row, muted, plain)}`;

  function optionLine({ key, label }: Option, index: number): string {
    return index === state.selected ? theme.bold(accent(` → ${key}  ${label}`)) : `   ${accent(key)}  ${plain(label)}`;
  }

  function choices(room: number): string[] {
    const from = Math.max(0, state.selected + 1 - room);
    return state.options.map(optionLine).slice(from, from + room);
  }

  function patterns({ option, approvals, index }: Review, width: number, room: number): string[] {
    const { each, rows } = patternRows(width, approvals);
    const current = each[index]?.[0];
    follow(rows, current);
    const line = (row: Row): string =>
      ` ${row === current ? accent("→") : " "} ${paint(row, muted, row.of === current?.of ? accent : plain)}`;
    const lines = inView("patterns", rows, Math.min(rows.length, Math.max(1, room - 1)), line);
    return [` ${theme.bold(plain(`${option.label}:`))}`, ...lines];
  }

  /** The part that takes the keys, in at most `room` rows where it can be. */
  function controls(width: number, room: number): { lines: string[]; hints: Hint[] } {
    const { step } = state;
    const back: Hint = ["Esc", "back"];
    if (step.name === "choose") {
      const choose: Hint = ["Enter", `choose (or press its key${state.needsTwoPresses ? " twice" : ""})`];
      return { lines: choices(room), hints: [["↑↓", "move"], choose, ["Esc", "deny"]] };
    }
    if (step.name === "review") {
      const move: Hint[] = step.approvals.length > 1 ? [["↑↓", "move"]] : [];
      const hints: Hint[] = [[`Enter or ${step.option.key}`, "allow"], ...move, ["Tab", "edit"], back];
      return { lines: patterns(step, width, Math.min(room, Math.max(state.options.length + 1, room >> 1))), hints };
    }
    const field = step.input.render(Math.max(3, width - 2)).map((line) => ` ${line}`);
    const [heading, action] =
      step.name === "edit"
        ? [`Pattern for ${oneLine(step.review.approvals[step.review.index]?.surface ?? "")}:`, "keep"]
        : ["Deny with a reason, which the model will see:", "deny"];
    return { lines: [` ${theme.bold(plain(heading))}`, ...field], hints: [["Enter", action], back] };
  }

  function border(label: string | undefined, width: number): string {
    const text = label ? ` ${kit.truncateToWidth(label, Math.max(1, width - 6), "…")} ` : "";
    const rest = "─".repeat(Math.max(0, width - 2 - kit.visibleWidth(text)));
    return theme.fg("border", "──") + text + theme.fg("border", rest);
  }

  function status(hints: Hint[], waiting: string | undefined): string {
    const { armed, problem } = state;
    if (waiting !== undefined) return muted(waiting);
    if (problem) return theme.fg("error", problem);
    if (armed) return warning(`Press ${armed.key} again to ${armed.label.toLowerCase()}.`);
    return hints.map(([keys, action]) => `${plain(keys)} ${muted(action)}`).join(muted(" · "));
  }

  return ({ width, height, maxRows, waiting, deadline }) => {
    const [code, items] = [sourceRows(width), itemRows(width)];
    const paneCount = [code, items].filter(({ length }) => length > 0).length;
    // Each pane has at least one row, and a line below it.
    const room = height - FIXED_ROWS - paneCount;
    const { lines, hints } = controls(width, Math.max(1, room - paneCount));
    const [codeHeight, itemsHeight] = share(Math.min(maxRows, room - lines.length), code.length, items.length);
    const codeLines = inView("source", code, codeHeight, sourceLine);
    const itemLines = inView("items", items, itemsHeight, itemLine);
    return [
      border(theme.bold(accent(question.title)), width),
      ...(code.length > 0 ? [...codeLines, position("source")] : []),
      ...(items.length > 0 ? [...itemLines, position("items")] : []),
      ...lines,
      state.step.name === "review" ? position("patterns") : "",
      ` ${status(hints, waiting)}`,
      border(deadline && warning(deadline), width),
    ].map((line) => (kit.visibleWidth(line) > width ? kit.truncateToWidth(line, width, "…") : line));
  };
}
