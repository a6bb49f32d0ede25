// The checks on one file that a call touches.
import { type Place, SAFE_DEVICES, showPath } from "../paths/place.js";
import type { Direction } from "../shell/types.js";
import { type FullCheck, found } from "./check.js";
import { leadingLiteral } from "./patterns.js";
import type { FileUse } from "./request.js";
import { type CheckResult, isDefault, type RuleSet, resultAt } from "./rule-set.js";
import { lastCounting, type RuleTable } from "./rule-table.js";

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

export function rulePlace(ruleSet: RuleSet, surface: string, place: Place): CheckResult {
  const table = ruleSet.table(surface);
  return resultAt(ruleSet, table, matchPlace(table, place));
}

function gate(
  ruleSet: RuleSet,
  name: keyof typeof GATE_SURFACES,
  { place, direction }: FileUse,
): [Direction, CheckResult][] {
  const read = direction === "write" ? undefined : rulePlace(ruleSet, GATE_SURFACES[name].read, place);
  const write = direction === "read" ? undefined : rulePlace(ruleSet, GATE_SURFACES[name].write, place);
  if (read && write && read.rule !== write.rule) {
    return [
      ["read", read],
      ["write", write],
    ];
  }
  return [[direction, (read ?? write) as CheckResult]];
}

export function checkFile(
  ruleSet: RuleSet,
  use: FileUse,
  isInfrastructure: (use: FileUse) => boolean,
  checks: FullCheck[],
): void {
  const { place, span, tool, effect } = use;
  const value = showPath(place.path);
  let isNamedForWriting = false;
  const add = (surface: string, direction: Direction | undefined, result: CheckResult): void => {
    checks.push(found({ surface, value, direction, span, place }, result));
    isNamedForWriting ||= direction !== "read" && result.action === "allow" && !isDefault(result);
  };

  // The fallback has no say on `path`, or it would ask twice about every file.
  for (const [direction, result] of gate(ruleSet, "path", use)) if (result.rule) add("path", direction, result);
  for (const [direction, result] of place.outside ? gate(ruleSet, "external_directory", use) : []) {
    const holds = result.action === "allow" || (result.action === "deny" && !isDefault(result));
    add(
      "external_directory",
      direction,
      !holds && isInfrastructure(use) ? { action: "allow", cause: { kind: "infrastructure" } } : result,
    );
  }
  if (tool) add(tool, undefined, rulePlace(ruleSet, tool, place));
  else if (effect === "redirect" && !SAFE_DEVICES.includes(place.path)) {
    const result = rulePlace(ruleSet, "write", place);
    if (result.action !== "ask" || !isNamedForWriting) add("write", undefined, result);
  }
}
