// The offer as rows of text, for a terminal or for a client that shows plain text.
import type { Section } from "./offer.js";

export type ScreenRow = { label: string; text: string; isWarning: boolean };

/** The labels stand in a column, and are padded to it. A word that is longer than a row is broken. */
export function rowsOf(sections: readonly Section[], width: number): ScreenRow[] {
  const column = Math.max(...sections.map(({ label }) => label.length)) + 2;
  const room = Math.max(1, width - column);
  const row = new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S{1,${room}}`, "gu");
  return sections.flatMap(({ label, text, isWarning = false }) =>
    (text.match(row) ?? []).map((part, index) => ({
      label: (index ? "" : label).padEnd(column),
      text: part,
      isWarning,
    })),
  );
}

export const plainLines = (sections: readonly Section[], width = 78): string[] =>
  rowsOf(sections, width).map(({ label, text }) => label + text);
