// Finds the row for a name, among programs or among the subcommands of one.
import type { Command, Family } from "./spec.js";

/** `name` is the first of the row's names. If a `*` matched, it is the one that was asked for, and `isGuessed`. */
export type NamedRow = { name: string; names: readonly string[]; command: Command; isGuessed?: true };

type Index = { exact: Map<string, NamedRow>; wildcards: { pattern: RegExp; row: NamedRow }[] };

const indexes = new WeakMap<Family, Index>();

export const toPattern = (name: string): RegExp =>
  new RegExp(`^${name.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`);

function buildIndex(rows: Family): Index {
  const index: Index = { exact: new Map(), wildcards: [] };
  for (const [key, command] of Object.entries(rows)) {
    const names = key.split(" ");
    const row = { name: names[0] ?? key, names, command };
    for (const name of names) {
      if (name.includes("*")) index.wildcards.push({ pattern: toPattern(name), row });
      else index.exact.set(name, row);
    }
  }
  indexes.set(rows, index);
  return index;
}

export function findRow(rows: Family, name: string): NamedRow | undefined {
  const { exact, wildcards } = indexes.get(rows) ?? buildIndex(rows);
  const row = exact.get(name) ?? wildcards.find(({ pattern }) => pattern.test(name))?.row;
  return row?.name.includes("*") ? { ...row, name, isGuessed: true } : row;
}
