// The config's `commandEffects`, as rows.

import type { Command } from "./spec.js";
import type { Word } from "./word.js";

type Directions = "read" | "write" | ("read" | "write")[];

export type Declaration = {
  effects?: Directions;
  unlessOption?: string[];
  subcommands?: Record<string, Declaration | Directions>;
};

export type Declarations = Record<string, Declaration>;

const own = <T>(record: Record<string, T> | undefined, key: string | undefined): T | undefined =>
  record && key !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;

/** A declaration does not say which options take values, so any word that could be the option counts. */
function couldGive(word: string, option: string): boolean {
  const [name = ""] = word.split("=", 1);
  if (option.startsWith("--")) return name.length > 2 && option.startsWith(name);
  return option.length === 2 ? /^-[^-]/.test(word) && word.includes(option.charAt(1)) : name === option;
}

function rowFor(effects: Directions): Command {
  const directions = [effects].flat();
  const [reads, writes] = [directions.includes("read"), directions.includes("write")];
  if (writes) return { operands: [reads ? "guess" : "poke"] };
  return { operands: [reads ? "peek" : "text"] };
}

/** The row that the user's declarations give to these words. A subcommand must come straight after its program. */
export function declaredRow(declarations: Declarations, words: readonly Word[]): Command | undefined {
  let effects: Directions | undefined;
  let entry = own(declarations, words[0]?.text);
  for (let next = 1; entry; next++) {
    if (entry.unlessOption?.some((option) => words.some(({ text }) => couldGive(text, option)))) return undefined;
    effects = entry.effects;
    const below: Declaration | Directions | undefined = own(entry.subcommands, words[next]?.text);
    entry = typeof below === "string" || Array.isArray(below) ? { effects: below } : below;
  }
  return effects && rowFor(effects);
}

/** A declaration adds to the table, and takes nothing away from it. */
export const isDeclarable = ({ effect, first, operands = [], role, starts }: Command): boolean =>
  !(effect ?? first ?? role ?? starts) && operands.every((use) => use === "guess");
