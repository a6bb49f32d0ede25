// Turns the dialog's state into lines that fit the terminal.
import type { Theme } from "@earendil-works/pi-coding-agent";
import type { Approval } from "../../policy/types.js";
import { oneLine, visible } from "../../report/printable.js";
import type { Setup } from "../../setup/offer.js";
import { rowsOf, type ScreenRow } from "../../setup/screen.js";
import type { DiffTools, Toolkit } from "../host.js";
import { viewChange } from "./draw-change.js";
import { type Heights, layOut } from "./layout.js";
import { type Question, savesDeny } from "./question.js";
import { type Option, type PaneName, type Review, type State, scrollable, secondColumn } from "./state.js";
import { createWrap, type Marked, mark, marksIn, paint, type Row } from "./wrap.js";

export type DrawOptions = {
  width: number;
  height: number;
  /** Replaces the key hints while keys are ignored. */
  waiting: string | undefined;
  /** Goes in the bottom border. */
  deadline: string | undefined;
};

type Hint = [keys: string, action: string];

/** The columns that a row loses to its marker and the margins. */
const GUTTER = 4;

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
  diffTools: DiffTools,
): (options: DrawOptions) => string[] {
  const { panes } = state;
  const wrap = createWrap(kit);
  const source = question.source && mark(question.source.text, question.source.highlights);
  const change = question.change && viewChange(question.change, theme, kit, wrap, diffTools);
  const answers = state.options.filter(({ choice }) => choice !== "setup").length;
  const plain = (text: string): string => theme.fg("text", text);
  const muted = (text: string): string => theme.fg("muted", text);
  const accent = (text: string): string => theme.fg("accent", text);
  const warning = (text: string): string => theme.fg("warning", text);
  const highlight = (text: string): string => theme.underline(theme.bold(warning(text)));

  /** The row that each pane must bring into view when it is next drawn. */
  const reveal: Partial<Record<PaneName, number>> = {};

  const sourceRows = cached((width: number): Row[] => {
    const rows = source ? wrap(source, width - GUTTER) : [];
    // A new width moves every row, so it starts from the riskiest part again.
    const first = visible(question.source?.text.slice(0, question.source.highlights[0]?.start ?? 0) ?? "").length;
    reveal.source = rows.findLastIndex(({ start }) => start <= first);
    return rows;
  });

  const changeRows = cached((width: number) => {
    const rows = change?.rows(width) ?? [];
    panes.source.top = Math.max(
      0,
      rows.findIndex((row) => change?.isChanged(row)),
    );
    return rows;
  });

  const headingLines = cached((width: number): string[] => change?.heading(width) ?? []);

  /** Where rows are short, a reason that the next item shares is given once, after the last of them. */
  function wrapItems(width: number, isCramped: boolean): Row[] {
    const { items } = question;
    const column = items.reduce((widest, { subject }) => Math.max(widest, kit.visibleWidth(subject)), 0) + 2;
    const isTable = items.every(({ why }) => column + kit.visibleWidth(why) <= width - GUTTER);
    return items.flatMap(({ subject, why }, index) => {
      const fits =
        isCramped && items[index - 1]?.why !== why && kit.visibleWidth(`${subject}  ${why}`) <= width - GUTTER;
      const gap = isTable ? " ".repeat(column - kit.visibleWidth(subject)) : fits ? "  " : "\n";
      const isShared = isCramped && !isTable && items[index + 1]?.why === why;
      return wrap(
        { text: isShared ? subject : subject + gap + why, marks: [{ start: 0, end: subject.length }] },
        width - GUTTER,
      );
    });
  }
  const itemRows = cached((width: number) => ({ roomy: wrapItems(width, false), cramped: wrapItems(width, true) }));

  const patternRows = cached((width: number, approvals: Approval[]) => {
    const each = approvals.map((approval) => wrap(markApproval(approval), width - GUTTER));
    return { each, rows: each.flat() };
  });

  const follow = cached((rows: Row[], row: Row | undefined) => {
    reveal.patterns = row ? rows.indexOf(row) : 0;
  });

  /** Sizes a pane and draws the rows that it shows. */
  function inView<R>(name: PaneName, rows: R[], height: number, line: (row: R) => string): string[] {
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
    if (index === state.selected) return theme.bold(accent(` → ${key}  ${label}`));
    return `   ${accent(key)}  ${index < answers ? plain(label) : theme.bold(accent(`${label}…`))}`;
  }

  /** Two columns leave more rows for the call. The second starts lower down if a long label is in its way. */
  function columns(lines: string[], width: number): { lines: string[]; selected: number } {
    const { split } = state;
    const [left, right] = [lines.slice(0, split), lines.slice(split)];
    const widest = (some: string[]): number => Math.max(0, ...some.map((line) => kit.visibleWidth(line)));
    for (let down = 0; right.length > 0 && down < left.length; down++) {
      const column = widest(left.slice(down, down + right.length)) + 1;
      if (column + widest(right) > width) continue;
      const joined = Array.from({ length: Math.max(left.length, down + right.length) }, (_, at) => {
        const [first = "", second] = [left[at], right[at - down]];
        return second ? first + " ".repeat(column - kit.visibleWidth(first)) + second : first;
      });
      return { lines: joined, selected: state.selected < split ? state.selected : state.selected - split + down };
    }
    return { lines, selected: state.selected };
  }

  /** The set-up has a row to itself, below the answers to the call. */
  function choiceRows(width: number): { lines: string[]; selected: number } {
    const all = state.options.map(optionLine);
    const { lines, selected } = columns(all.slice(0, answers), width);
    return { lines: [...lines, ...all.slice(answers)], selected: state.selected < answers ? selected : lines.length };
  }

  function choices(width: number, room: number): string[] {
    const { lines, selected } = choiceRows(width);
    const from = Math.max(0, selected + 1 - room);
    return lines.slice(from, from + room);
  }

  function patternList({ option, patterns, index }: Review, width: number, room: number): string[] {
    const { each, rows } = patternRows(width, patterns);
    const current = each[index]?.[0];
    follow(rows, current);
    const line = (row: Row): string =>
      ` ${row === current ? accent("→") : " "} ${paint(row, muted, row.of === current?.of ? accent : plain)}`;
    const lines = inView("patterns", rows, Math.min(rows.length, Math.max(1, room - 1)), line);
    return [` ${theme.bold(plain(`${option.label}:`))}`, ...lines].slice(-room);
  }

  function controlRowsWanted(width: number, height: number): number {
    const { step } = state;
    if (step.name === "choose") return choiceRows(width).lines.length;
    if (step.name !== "review") return 2;
    return Math.min(1 + patternRows(width, step.patterns).rows.length, Math.max(7, height >> 1));
  }

  /** The part that takes the keys, in at most `room` rows. */
  function controls(width: number, room: number): { lines: string[]; hints: Hint[] } {
    const { step } = state;
    const back: Hint = ["Esc", "back"];
    if (step.name === "choose") {
      const choose: Hint = ["Enter", `choose (or press its key${state.needsTwoPresses ? " twice" : ""})`];
      return { lines: choices(width, room), hints: [["↑↓", "move"], choose, ["Esc", "deny"]] };
    }
    if (step.name === "review") {
      const isDeny = savesDeny(step.option.choice);
      const hints: Hint[] = [[`Enter or ${step.option.key}`, isDeny ? "deny" : "allow"]];
      if (step.patterns.length > 1) hints.push(["↑↓", "move"]);
      if (step.patterns.length > 1 && isDeny) hints.push(["Del", "leave out"]);
      return { lines: patternList(step, width, room), hints: [...hints, ["Tab", "edit"], back] };
    }
    if (step.name === "setup")
      return { lines: [], hints: [["Enter", "set this up"], step.isAlone ? ["Esc", "not now"] : back] };
    const field = step.input.render(Math.max(3, width - 2)).map((line) => ` ${line}`);
    const [heading, action] =
      step.name === "edit"
        ? [`Pattern for ${oneLine(step.review.patterns[step.review.index]?.surface ?? "")}:`, "keep"]
        : ["Deny with a reason, which the model will see:", "deny"];
    return { lines: [` ${theme.bold(plain(heading))}`, ...field].slice(-room), hints: [["Enter", action], back] };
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

  function setupScreen({ title, sections }: Setup, { width, height, waiting }: DrawOptions): string[] {
    const rows = rowsOf(sections, width - 2);
    const line = ({ label, text, isWarning }: ScreenRow): string =>
      ` ${theme.bold((isWarning ? warning : accent)(label))}${(isWarning ? warning : plain)(text)}`;
    return [
      border(theme.bold(accent(title)), width),
      ...inView("setup", rows, Math.min(rows.length, Math.max(1, height - 4)), line),
      position("setup"),
      ` ${status(controls(width, 0).hints, waiting)}`,
      border(undefined, width),
    ].slice(0, height);
  }

  /** If the call does not fit, the items and the choices close up. A diff keeps its own layout. */
  function arrange(width: number, height: number, isCramped = false): { rows: Heights; items: Row[] } {
    state.split = Math.min(secondColumn(state.options), isCramped ? Math.ceil(answers / 2) : answers);
    const items = itemRows(width)[isCramped ? "cramped" : "roomy"];
    const source = (change ? changeRows(width) : sourceRows(width)).length;
    const rows = layOut(height, {
      heading: headingLines(width).length,
      source,
      items: items.length,
      controls: controlRowsWanted(width, height),
      isList: state.step.name === "review",
      isDiff: change !== undefined,
    });
    const isCut = rows.source < source || rows.items < items.length;
    return isCut && !isCramped && !change ? arrange(width, height, true) : { rows, items };
  }

  function callScreen({ width, height, waiting, deadline }: DrawOptions): string[] {
    const heading = headingLines(width);
    const isList = state.step.name === "review";
    const { rows, items } = arrange(width, height);
    const { lines, hints } = controls(width, rows.controls);
    const sourceLines = change
      ? inView("source", changeRows(width), rows.source, change.line)
      : inView("source", sourceRows(width), rows.source, sourceLine);
    const itemLines = inView("items", items, rows.items, itemLine);
    const given = (room: number, line: string): string[] => (room > 0 ? [line] : []);
    return [
      ...given(rows.title, border(theme.bold(accent(question.title)), width)),
      ...heading.slice(0, rows.heading),
      ...sourceLines,
      ...given(rows.sourceEnd, position("source")),
      ...itemLines,
      ...given(rows.itemsEnd, position("items")),
      ...lines,
      ...given(rows.controlsEnd, isList ? position("patterns") : ""),
      ...given(rows.hints, ` ${status(hints, waiting)}`),
      ...given(rows.border, border(deadline && warning(deadline), width)),
    ];
  }

  return (options) => {
    const { setup } = question;
    const { width } = options;
    const lines = setup && state.step.name === "setup" ? setupScreen(setup, options) : callScreen(options);
    return lines.map((line) => (kit.visibleWidth(line) > width ? kit.truncateToWidth(line, width, "…") : line));
  };
}
