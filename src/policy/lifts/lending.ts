// An app needs its `.env`, and the model does not. A program may load a lent file, though a rule denies reading it.

import { once } from "../../basics/once.js";
import { directed } from "../../config/surfaces.js";
import type { Rule } from "../../config/types.js";
import type { Disk, Machine } from "../../paths/disk.js";
import { locate, type Place, relativeToReal, shortenPath } from "../../paths/place.js";
import type { FullCheck } from "../check.js";
import { matchPlace } from "../checks/files.js";
import type { Composition } from "../rules/compose.js";
import { isLiteralPath } from "../rules/patterns.js";
import type { Layer } from "../rules/rule-set.js";
import { allowRule, compileTable, lastOfAny } from "../rules/rule-table.js";
import { mayLift } from "./lifts.js";

export type Lending = {
  /** False while masks are off, since nothing would keep the values from the model, and while a config is broken. */
  isOn: boolean;
  /** The `lend` patterns that are in force, as they are matched. */
  patterns(): readonly string[];
  /** Whether the user may lend past this rule: it is not locked, and comes from a trusted file. */
  yields(rule: Rule): boolean;
  /** Whether a `path` rule denies reading the place. Only such a file is lent, since its values are masked. */
  isDenied(place: Place): boolean;
  /** An ask or a deny on reading the place that does not yield. */
  firmRule(place: Place): Rule | undefined;
  lends(disk: Disk, place: Place): boolean;
  dispose(): void;
};

const READING = directed("path", "read");

export function compileLending(composition: Composition, layers: readonly Layer[], machine: Machine): Lending {
  const { mask, lend } = composition.settings.secrets;
  const isOn = mask && !composition.broken;
  const rules = (isOn ? lend : []).map((pattern) => allowRule("path", pattern));
  const table = compileTable(rules, "path", machine);
  const foreign = once(
    () => new Set(composition.files.flatMap(({ owner, config }) => (owner === "trusted" ? [] : config.rules))),
  );
  const yields = (rule: Rule): boolean => !rule.locked && !foreign().has(rule);

  const isDenied = (place: Place): boolean =>
    layers.some(({ ruleSet }) => {
      const reading = ruleSet.table(READING);
      return reading.rules[matchPlace(reading, place)]?.action === "deny";
    });

  function firmRule(place: Place): Rule | undefined {
    const texts = place.spellings.map(({ text }) => text);
    for (const { ruleSet } of layers) {
      const reading = ruleSet.table(READING);
      // A later rule of the user's own may hide a firm one, so the earlier matches count too, back to an allow.
      for (let index = matchPlace(reading, place); index >= 0; index = lastOfAny(reading, texts, index)) {
        const rule = reading.rules[index] as Rule;
        if (rule.action === "allow") break;
        if (!yields(rule)) return rule;
      }
    }
    return undefined;
  }

  /** Only the file's real name counts, or a repository's link called `.env` would borrow whatever it leads to. */
  const lends = (disk: Disk, place: Place): boolean =>
    rules.length > 0 &&
    place.real !== undefined &&
    !place.isDirectory &&
    matchPlace(table, locate(disk, place.real)) >= 0 &&
    isDenied(place) &&
    !firmRule(place);

  return { isOn, patterns: () => table.patterns, yields, isDenied, firmRule, lends, dispose: table.dispose };
}

/** `path` is absolute and normalised. The file need not exist. */
export const isLent = ({ lending }: { lending: Lending }, disk: Disk, path: string): boolean =>
  lending.lends(disk, locate(disk, path));

/** The `lend` pattern for this one file. Undefined if its name would be read as a wildcard or a placeholder. */
export function lendPattern(disk: Disk, real: string, isInFull = false): string | undefined {
  const name = isInFull
    ? real
    : (relativeToReal(disk, real, disk.cwd)?.replace(/^[~$]/, "./$&") ?? shortenPath(real, disk));
  if (!isLiteralPath(name)) return undefined;
  return disk.platform === "win32" ? name.replaceAll("\\", "/") : name;
}

/** Marks each denied load that lending its file would let through. */
export function withLendable(
  checks: FullCheck[],
  { lending, disk, layers }: { lending: Lending; disk: Disk; layers: readonly Layer[] },
): FullCheck[] {
  return checks.map((check) => {
    const { place } = check;
    if (!place?.real || !lending.isOn || !mayLift("lending", check, layers)) return check;
    const isLendable = disk.kind(place.real) === "file" && !lending.firmRule(place);
    return isLendable ? { ...check, lendAs: lendPattern(disk, place.real) } : check;
  });
}
