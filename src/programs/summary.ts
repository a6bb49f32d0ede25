// What has to be known of the whole table. The bundles hold it as data, so it must be plain JSON.
import type { Inherited } from "./spec.js";
import { FAMILIES } from "./table/index.js";

type Summary = {
  /** The names of each family's programs, with spaces between them, by its heading. */
  names: Record<string, string>;
  /** The variables that belong to one program. */
  inherited: Inherited[];
  /** The programs that run a command as another user. */
  privileged: string[];
};

const families = Object.entries(FAMILIES).map(([heading, family]) => ({ heading, rows: family() }));
const rows = families.flatMap(({ rows }) => Object.entries(rows));

export const SUMMARY: Summary = {
  names: Object.fromEntries(families.map(({ heading, rows }) => [heading, Object.keys(rows).join(" ")])),
  inherited: rows.flatMap(([, { inherited }]) => inherited ?? []),
  privileged: rows.flatMap(([names, { role }]) => (role === "privileged" ? names.split(" ") : [])),
};
