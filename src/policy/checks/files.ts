// The checks on one file that a call touches: on `path`, on `external_directory`, and on the tool that opens it.

import { UNKNOWN } from "../../basics/unknown.js";
import { directed, surfaceNamed } from "../../config/surfaces.js";
import { isStricter } from "../../config/types.js";
import type { Disk } from "../../paths/disk.js";
import { isDevice, locate, type Place, showPath } from "../../paths/place.js";
import { baseName, isWithin, parentPath } from "../../paths/syntax.js";
import type { Direction } from "../../shell/types.js";
import type { FileAccess } from "../access/accesses.js";
import { type CheckResult, type FullCheck, makeCheck } from "../check.js";
import { isCatchAll, leadingLiteral } from "../rules/patterns.js";
import { isDefault, type RuleSet, resultAt } from "../rules/rule-set.js";
import { lastCounting, type RuleTable } from "../rules/rule-table.js";

// A file whose name is only partly known, as in `cat ".env$SUFFIX"`.

const LAST_NAME = /(?<![^\\/])[^\\/]*$/;
/** No file system has longer names. */
const LONGEST_PATH = 4096;

/** The names that the asks and denies spell out: `.env` for `*.env`, and `id_rsa` for `~/.ssh/id_rsa*`. */
function guardedNames({ rules, patterns }: RuleTable): string[] {
  return patterns.flatMap((pattern, index) =>
    rules[index]?.action === "allow" ? [] : [LAST_NAME.exec(pattern)?.[0].replaceAll("*", "") ?? ""],
  );
}

/**
 * What the path may be, going by what is known: its unknown parts may be empty, or finish a guarded name that it starts.
 * They could be anything else too, but then `log$N` would ask, since it may be `log.env`.
 */
function likelyPaths(text: string, table: RuleTable): string[] {
  const name = LAST_NAME.exec(text)?.[0] ?? "";
  const directory = text.slice(0, text.length - name.length).replace(/(?<=[^\\/])\0+|\0+(?=[^\\/])/g, "");
  // A glob below an unknown directory could not be expanded, so its wildcards are unknown too.
  const pieces = name.split(/[\0*?[]/);
  const [start = ""] = pieces;
  const finished = start && pieces.length > 1 ? guardedNames(table).filter((each) => each.startsWith(start)) : [];
  return [pieces.join("") || name, ...finished].map((each) => directory + each);
}

/** An ask in place of `known`, if the unknown parts are likely to bring about a stricter rule. A deny comes first. */
function withUnknownName(table: RuleTable, place: Place, known: CheckResult): CheckResult {
  if (known.action === "deny" || !place.path.includes(UNKNOWN) || place.path.length > LONGEST_PATH) return known;
  const rules = place.spellings
    .flatMap(({ text }) => likelyPaths(text, table))
    .flatMap((path) => table.rules[table.last(path)] ?? [])
    .filter(({ action, pattern }) => isStricter(action, known.action) && !isCatchAll(pattern));
  const rule = rules.find(({ action }) => action === "deny") ?? rules[0];
  return rule ? { action: "ask", cause: { kind: "unknown-word" }, rule } : known;
}

const INFRASTRUCTURE: CheckResult = { action: "allow", cause: { kind: "infrastructure" } };

/**
 * The last rule that matches any spelling. An allow does not reach through a link that its author did not name:
 * `src/*` does not allow `src/link/x` if the link leads elsewhere, and `src/link/*` does.
 */
export function matchPlace(table: RuleTable, place: Place, counts?: (index: number) => boolean): number {
  let last = -1;
  if (table.rules.length === 0) return last;
  for (const { text, linked } of place.spellings) {
    const allowCounts = (index: number): boolean =>
      (linked <= 0 || leadingLiteral(table.patterns[index] ?? "").length >= linked) && (counts?.(index) ?? true);
    last = Math.max(last, lastCounting(table, text, allowCounts));
  }
  return last;
}

export function resultForPlace(ruleSet: RuleSet, surface: string, place: Place): CheckResult {
  const table = ruleSet.table(surface);
  return withUnknownName(table, place, resultAt(ruleSet, table, matchPlace(table, place)));
}

/** Reading and writing share one result, unless different rules decide them. */
function resultsByDirection(ruleSet: RuleSet, surface: string, file: FileAccess): [Direction, CheckResult][] {
  const { place, direction } = file;
  const read = direction === "write" ? undefined : resultForPlace(ruleSet, directed(surface, "read"), place);
  const write = direction === "read" ? undefined : resultForPlace(ruleSet, directed(surface, "write"), place);
  if (read && write && read.rule !== write.rule) {
    return [
      ["read", read],
      ["write", write],
    ];
  }
  return [[direction, (read ?? write) as CheckResult]];
}

const TEMPLATE = /(^|[._-])(example|sample|template|tmpl|tpl|dist|defaults?)([._-]|$)/i;

/** A rule that guards what a file holds gives way where the command neither shows nor loses any of that. */
function unlessNeedless(ruleSet: RuleSet, disk: Disk, file: FileAccess, result: CheckResult): CheckResult {
  const { place, look, isPlainCopy, onlyIfMissing, sources = [] } = file;
  const { action, cause, rule } = result;
  if (!(look || isPlainCopy) || action === "allow" || cause.kind !== "rule" || isDefault(result) || rule?.locked)
    return result;
  const reading = (each: Place): CheckResult => resultForPlace(ruleSet, directed("path", "read"), each);
  // The names in a guarded folder are what it holds.
  const isInOpenFolder = (): boolean => {
    const onFolder = reading(locate(disk, parentPath(place.path, disk.platform)));
    return !onFolder.rule || onFolder.action === "allow";
  };
  if (look) return !look.isMatched || isInOpenFolder() ? { action: "allow", cause: { kind: "looked" }, rule } : result;
  const isFromTemplate = sources.length === 1 && TEMPLATE.test(baseName(sources[0] as string, disk.platform));
  // With no disk to look at, the file may well be there.
  const isNew = disk.fs !== undefined && place.real !== undefined && !disk.kind(place.path) && !disk.kind(place.real);
  const losesNothing = isNew || (onlyIfMissing && disk.kind(place.path) === "file");
  const isInRepository = (): boolean =>
    !place.path.includes(UNKNOWN) &&
    (!place.outside || (disk.worktrees ?? []).some((root) => isWithin(place.real ?? "", root, disk.platform)));
  const isSecret = action === "deny" && reading(place).action === "deny";
  return isFromTemplate && losesNothing && isSecret && isInRepository() && isInOpenFolder()
    ? { action: "ask", cause: { kind: "template" }, rule }
    : result;
}

export function checkFile(
  ruleSet: RuleSet,
  disk: Disk,
  file: FileAccess,
  isInfrastructure: () => boolean,
  checks: FullCheck[],
): void {
  const { place, span, tool, effect } = file;
  const value = showPath(place.path);
  let isNamedForWriting = false;
  const add = (surface: string, direction: Direction | undefined, result: CheckResult): void => {
    if (result.cause.kind === "fallback" && !surfaceNamed(surface).fallbackApplies) return;
    checks.push(makeCheck({ surface, value, direction, span, place, tool, isLoad: effect === "loaded" }, result));
    isNamedForWriting ||= direction !== "read" && result.action === "allow" && !isDefault(result);
  };

  for (const [direction, result] of resultsByDirection(ruleSet, "path", file))
    add("path", direction, unlessNeedless(ruleSet, disk, file, result));
  for (const [direction, result] of place.outside ? resultsByDirection(ruleSet, "external_directory", file) : []) {
    // The agent's own files may be read unless a specific rule denies them. For a command, any deny stands.
    const stands = result.action === "allow" || (result.action === "deny" && !(tool && isDefault(result)));
    add("external_directory", direction, !stands && isInfrastructure() ? INFRASTRUCTURE : result);
  }
  if (tool) add(tool, undefined, resultForPlace(ruleSet, tool, place));
  else if (effect === "redirect" && !isDevice(place)) {
    // `> x` does what the `write` tool does. Its ask is spared where a rule such as `path_write: /tmp/*` allows the file.
    const result = resultForPlace(ruleSet, "write", place);
    if (result.action !== "ask" || !isNamedForWriting) add("write", undefined, result);
  }
}
