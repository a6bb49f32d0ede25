// Breaks text into rows. A row is only a pair of offsets, so a huge command is styled one screen at a time.
import { visible } from "../../report/printable.js";
import type { Span } from "../../shell/types.js";
import type { Toolkit } from "../host.js";

/** Printable text, and its parts that stand out, in order and apart. */
export type Marked = { text: string; marks: Span[] };

export type Row = Span & { of: Marked; isContinued: boolean };

/** Makes raw text printable, and moves the highlights along with it. */
export function mark(raw: string, highlights: readonly Span[]): Marked {
  const marks: Span[] = [];
  let text = "";
  let done = 0;
  for (const { start, end } of highlights.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, done);
    if (end <= from) continue;
    text += visible(raw.slice(done, from));
    const part = visible(raw.slice(from, end));
    marks.push({ start: text.length, end: text.length + part.length });
    text += part;
    done = end;
  }
  return { text: text + visible(raw.slice(done)), marks };
}

const EMOJI_SELECTOR = 0xfe0f;
/** Code units to a column, beyond which a pile of combining marks is split. */
const DENSEST = 8;

export type Wrap = (marked: Marked, width: number) => Row[];

export function createWrap({ visibleWidth }: Toolkit): Wrap {
  // The selector has no width of its own, but widens the character before it.
  const widths = new Map([[EMOJI_SELECTOR, 1]]);
  function widthOf(code: number): number {
    if (code < 0x7f) return 1;
    const width = widths.get(code) ?? visibleWidth(String.fromCodePoint(code));
    widths.set(code, width);
    return width;
  }

  function rowEnd(text: string, start: number, width: number): number {
    let afterSpace = start;
    let used = 0;
    let at = start;
    while (at < text.length && text[at] !== "\n") {
      const code = text.codePointAt(at) ?? 0;
      used += widthOf(code);
      if (at > start && (used > width || at - start > width * DENSEST)) return afterSpace > start ? afterSpace : at;
      at += code > 0xffff ? 2 : 1;
      if (code === 0x20 && used > width / 2) afterSpace = at;
    }
    return at;
  }

  return (marked, width) => {
    const { text } = marked;
    const rows: Row[] = [];
    let start = 0;
    do {
      const end = rowEnd(text, start, width);
      rows.push({ of: marked, start, end, isContinued: start > 0 && text[start - 1] !== "\n" });
      start = text[end] === "\n" ? end + 1 : end;
    } while (start < text.length);
    return rows;
  };
}

export const marksIn = ({ of, start, end }: Row): Span[] =>
  of.marks.filter((each) => each.start < end && each.end > start);

type Style = (text: string) => string;

export function paint(row: Row, plain: Style, marked: Style): string {
  let line = "";
  let done = row.start;
  const take = (end: number, style: Style): void => {
    if (end <= done) return;
    line += style(row.of.text.slice(done, end));
    done = end;
  };
  for (const { start, end } of marksIn(row)) {
    take(start, plain);
    take(Math.min(end, row.end), marked);
  }
  take(row.end, plain);
  return line;
}
