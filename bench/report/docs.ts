// Writes one section's outcome into the manual. Each row there begins with its section's name, so the page is the only
// record, and the rows of other sections stay as they are.
import { readFileSync, writeFileSync } from "node:fs";
import type { Outcome, Section } from "../harness/section.js";
import { FIGURE_HEADINGS, figureRow, type Row, rowsOf, TARGET_HEADINGS, table, targetRow } from "./markdown.js";

const PAGE = "docs/performance.md";

const labelOf = ({ name }: Section): string => `\`${name}\``;

/** Replaces the table between a pair of markers, and returns its new rows. */
function rewriteTable(file: string, marker: string, headings: Row, change: (rows: Row[]) => Row[]): Row[] {
  const between = new RegExp(`(?<=<!-- ${marker} -->\n).*(?=<!-- end of ${marker} -->)`, "s");
  const page = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  const old = between.exec(page)?.[0];
  if (old === undefined) throw new Error(`${file} lacks the markers for its ${marker}`);
  const rows = change(rowsOf(old));
  writeFileSync(
    file,
    page.replace(between, () => `\n${table(headings, rows)}\n\n`),
  );
  return rows;
}

export function updateDocs(sections: Section[], measured: Section, outcome: Outcome, machine: string): void {
  const replace = (marker: string, headings: Row, fresh: Row[]): Row[] =>
    rewriteTable(PAGE, marker, ["Section", ...headings], (old) =>
      sections.flatMap((section) =>
        section === measured
          ? fresh.map((row) => [labelOf(section), ...row])
          : old.filter(([label]) => label === labelOf(section)),
      ),
    );
  const figures = replace("figures", FIGURE_HEADINGS, outcome.figures.map(figureRow));
  replace("targets", TARGET_HEADINGS, outcome.targets.map(targetRow));
  replace("method", ["What is timed", "Measured on"], [[measured.method, machine]]);
  const shown = sections.filter(({ inReadme }) => inReadme).map(labelOf);
  rewriteTable("README.md", "figures", FIGURE_HEADINGS, () =>
    figures.flatMap(([label = "", ...row]) => (shown.includes(label) ? [row] : [])),
  );
  for (const [path, picture] of Object.entries(outcome.charts ?? {})) writeFileSync(path, picture);
}
