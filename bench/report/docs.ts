// Writes one section's outcome into the manual. Each row there names its section, so the page is the only record, and
// the rows of other sections stay as they are.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Outcome, Section } from "../harness/section.js";
import { FIGURE_HEADINGS, figureRow, type Row, rowsOf, TARGET_HEADINGS, table, targetRow } from "./markdown.js";

export type Measurement = { section: Section; outcome: Outcome; machine: string };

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

export function updateDocs(root: string, sections: Section[], { section, outcome, machine }: Measurement): void {
  const page = join(root, "docs/performance.md");
  const replaceRows = (marker: string, headings: Row, fresh: Row[]): Row[] =>
    rewriteTable(page, marker, ["Section", ...headings], (old) =>
      sections.flatMap((each) =>
        each === section
          ? fresh.map((row) => [labelOf(each), ...row])
          : old.filter(([label]) => label === labelOf(each)),
      ),
    );
  const figures = replaceRows("figures", FIGURE_HEADINGS, outcome.figures.map(figureRow));
  replaceRows("targets", TARGET_HEADINGS, outcome.targets.map(targetRow));
  replaceRows("method", ["What is timed"], [[section.method]]);

  rewriteTable(page, "machines", ["Measured on", "Sections"], (old) => {
    const machineOf = (each: Section): string | undefined =>
      each === section ? machine : old.find(([, labels]) => labels?.includes(labelOf(each)))?.[0];
    const machines = new Set(sections.flatMap((each) => machineOf(each) ?? []));
    const sectionsOn = (name: string): Section[] => sections.filter((each) => machineOf(each) === name);
    return [...machines].map((name) => [name, sectionsOn(name).map(labelOf).join(", ")]);
  });

  const shown = sections.filter(({ inReadme }) => inReadme).map(labelOf);
  rewriteTable(join(root, "README.md"), "figures", FIGURE_HEADINGS, () =>
    figures.flatMap(([label = "", ...row]) => (shown.includes(label) ? [row] : [])),
  );
  for (const [path, picture] of Object.entries(outcome.charts ?? {})) writeFileSync(join(root, path), picture);
}
