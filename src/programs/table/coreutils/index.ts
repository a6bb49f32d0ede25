// GNU's coreutils, the BSD programs of the same names, and their small neighbours.
import type { Family } from "../../spec.js";
import { EVERYDAY } from "./everyday.js";
import { PRINTING } from "./printing.js";
import { READING } from "./reading.js";
import { WRITING } from "./writing.js";

/** With a `g` in front, these are the names of other programs. */
const TAKEN: ReadonlySet<string> = new Set(["du", "od", "id", "pr", "fmt", "sync", "dir"]);

/** Adds the name that each GNU program has on macOS and the BSDs, as `gdate` for `date`. */
const withPrefixedNames = (rows: Family): Family =>
  Object.fromEntries(Object.entries(rows).map(([name, row]) => [TAKEN.has(name) ? name : `${name} g${name}`, row]));

export const COREUTILS: Family = { ...withPrefixedNames({ ...READING, ...PRINTING, ...WRITING }), ...EVERYDAY };
