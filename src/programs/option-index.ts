// Finds the option that a written name stands for.
import type { Command, Option } from "./spec.js";

/** `rank` is its place in the row. */
export type KnownOption = Option & { names: readonly string[]; rank: number };

export type Style = NonNullable<Command["style"]>;

type Index = ReadonlyMap<string, KnownOption>;

const FLAG: Option = {};
const TEXT_VALUE: Option = { value: "text" };

const indexes = new WeakMap<Command, Index>();

/** A row's options under each of their names. */
export function optionsOf(command: Command): Index {
  const known = indexes.get(command);
  if (known) return known;
  const index = new Map<string, KnownOption>();
  function add(key: string, option: Option): void {
    const entry = { ...option, names: key.split(" "), rank: index.size };
    for (const name of entry.names) index.set(name, entry);
  }
  for (const key of command.flags ?? []) add(key, FLAG);
  for (const key of command.values ?? []) add(key, TEXT_VALUE);
  for (const [key, option] of Object.entries(command.options ?? {})) add(key, option);
  indexes.set(command, index);
  return index;
}

export function exactOption(scope: readonly Command[], name: string): KnownOption | undefined {
  for (const command of scope) {
    const option = optionsOf(command).get(name);
    if (option) return option;
  }
  return undefined;
}

function optionsWhere(scope: readonly Command[], fits: (name: string) => boolean): KnownOption[] {
  const found = new Set<KnownOption>();
  for (const command of scope) for (const [name, option] of optionsOf(command)) if (fits(name)) found.add(option);
  return [...found];
}

function powerShellOption(scope: readonly Command[], written: string): KnownOption | undefined {
  const lower = written.toLowerCase();
  const [exact] = optionsWhere(scope, (name) => name.toLowerCase() === lower);
  const candidates = exact ? [exact] : optionsWhere(scope, (name) => name.toLowerCase().startsWith(lower));
  // One or two letters, as in `-r` and `-fo`, are far more often a switch. Taking a value would hide the file after it.
  return exact ?? (lower.length > 3 ? candidates[0] : candidates.find(({ value }) => !value));
}

/** `scope` holds the rows whose options count here, nearest first. */
export function findOption(scope: readonly Command[], name: string, style: Style): KnownOption | undefined {
  if (style === "powershell") return powerShellOption(scope, name);
  const exact = exactOption(scope, name);
  if (exact) return exact;
  if (style === "go") return exactOption(scope, name[1] === "-" ? name.slice(1) : `-${name}`);
  if (style !== "gnu" || name.length < 3 || name[1] !== "-") return undefined;
  const [only, other] = optionsWhere(scope, (full) => full.startsWith(name));
  return other ? undefined : only;
}
