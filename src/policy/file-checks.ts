// The checks on one file that a call touches.
import { type Place, SAFE_DEVICES, showPath } from "../paths/place.js";
import type { Direction } from "../shell/types.js";
import { type Finding, found } from "./finding.js";
import { leadingLiteral } from "./patterns.js";
import type { FileUse } from "./request.js";
import { lastCounting, type RuleTable } from "./rule-table.js";
import { isDefault, type Rulebook, type Ruling, rulingAt } from "./rulebook.js";

const GATE_SURFACES = {
  path: { read: "path_read", write: "path_write" },
  external_directory: { read: "external_directory_read", write: "external_directory_write" },
} as const;

/** The last rule that matches any spelling. An allow does not reach through a link that its author did not name. */
export function matchPlace(table: RuleTable, place: Place): number {
  let last = -1;
  if (table.rules.length === 0) return last;
  for (const { text, linked } of place.spellings) {
    const namesTheLinks = (index: number): boolean =>
      linked <= 0 || leadingLiteral(table.patterns[index] ?? "").length >= linked;
    last = Math.max(last, lastCounting(table, text, namesTheLinks));
  }
  return last;
}

export function rulePlace(book: Rulebook, surface: string, place: Place): Ruling {
  const table = book.table(surface);
  return rulingAt(book, table, matchPlace(table, place));
}

function gate(book: Rulebook, name: keyof typeof GATE_SURFACES, { place, direction }: FileUse): [Direction, Ruling][] {
  const read = direction === "write" ? undefined : rulePlace(book, GATE_SURFACES[name].read, place);
  const write = direction === "read" ? undefined : rulePlace(book, GATE_SURFACES[name].write, place);
  if (read && write && read.rule !== write.rule) {
    return [
      ["read", read],
      ["write", write],
    ];
  }
  return [[direction, (read ?? write) as Ruling]];
}

export function checkFile(
  book: Rulebook,
  use: FileUse,
  isInfrastructure: (use: FileUse) => boolean,
  findings: Finding[],
): void {
  const { place, span, tool, effect } = use;
  const value = showPath(place.path);
  let isNamedForWriting = false;
  const add = (surface: string, direction: Direction | undefined, ruling: Ruling): void => {
    findings.push(found({ surface, value, direction, span, place }, ruling));
    isNamedForWriting ||= direction !== "read" && ruling.action === "allow" && !isDefault(ruling);
  };

  // The fallback has no say on `path`, or it would ask twice about every file.
  for (const [direction, ruling] of gate(book, "path", use)) if (ruling.rule) add("path", direction, ruling);
  for (const [direction, ruling] of place.outside ? gate(book, "external_directory", use) : []) {
    const holds = ruling.action === "allow" || (ruling.action === "deny" && !isDefault(ruling));
    add(
      "external_directory",
      direction,
      !holds && isInfrastructure(use) ? { action: "allow", cause: { kind: "infrastructure" } } : ruling,
    );
  }
  if (tool) add(tool, undefined, rulePlace(book, tool, place));
  else if (effect === "redirect" && !SAFE_DEVICES.includes(place.path)) {
    const ruling = rulePlace(book, "write", place);
    if (ruling.action !== "ask" || !isNamedForWriting) add("write", undefined, ruling);
  }
}
