// A file whose name is only partly known, as in `cat ".env$SUFFIX"`.
import { UNKNOWN } from "../../basics/unknown.js";
import { isStricter } from "../../config/types.js";
import type { Place } from "../../paths/place.js";
import type { CheckResult } from "../check.js";
import { isCatchAll } from "../rules/patterns.js";
import type { RuleTable } from "../rules/rule-table.js";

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
export function withUnknownName(table: RuleTable, place: Place, known: CheckResult): CheckResult {
  if (known.action === "deny" || !place.path.includes(UNKNOWN) || place.path.length > LONGEST_PATH) return known;
  const rules = place.spellings
    .flatMap(({ text }) => likelyPaths(text, table))
    .flatMap((path) => table.rules[table.last(path)] ?? [])
    .filter(({ action, pattern }) => isStricter(action, known.action) && !isCatchAll(pattern));
  const rule = rules.find(({ action }) => action === "deny") ?? rules[0];
  return rule ? { action: "ask", cause: { kind: "unknown-word" }, rule } : known;
}
