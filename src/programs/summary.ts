// What has to be known of the whole table. The bundles hold it as data, so it must be plain JSON.
import type { Inherited } from "./spec.js";
import { FAMILIES } from "./table/index.js";

type Summary = {
  /** Spaces part a family's `names`. */
  families: { heading: string; names: string }[];
  /** The names that have a `*`. */
  wildcards: { heading: string; name: string }[];
  /** The variables that belong to one program. */
  inherited: Inherited[];
  /** The programs that run a command as another user. */
  privileged: string[];
};

const families = Object.entries(FAMILIES).map(([heading, family]) => ({
  heading,
  names: Object.keys(family()).join(" ").split(" "),
}));
const rows = Object.values(FAMILIES).flatMap((family) => Object.entries(family()));

export const SUMMARY: Summary = {
  families: families.map(({ heading, names }) => ({ heading, names: names.join(" ") })),
  wildcards: families.flatMap(({ heading, names }) =>
    names.filter((name) => name.includes("*")).map((name) => ({ heading, name })),
  ),
  inherited: rows.flatMap(([, { inherited }]) => inherited ?? []),
  privileged: rows.flatMap(([names, { role }]) => (role === "privileged" ? names.split(" ") : [])),
};
