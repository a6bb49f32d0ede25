import type { Family } from "../../spec.js";

/** With a `g` in front, these are the names of other programs. */
const TAKEN: ReadonlySet<string> = new Set(["du", "od", "id", "pr", "fmt", "sync", "dir"]);

/** Adds the name that each GNU program has on macOS and the BSDs, as `gdate` for `date`. */
export const withPrefixedNames = (rows: Family): Family =>
  Object.fromEntries(Object.entries(rows).map(([name, row]) => [TAKEN.has(name) ? name : `${name} g${name}`, row]));
