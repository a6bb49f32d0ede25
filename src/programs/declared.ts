// The config's `commandEffects`. A declaration adds to the table, and takes nothing away from it.
import { type Line, readLine } from "./line.js";
import type { Command, Effects, FileUse, Use } from "./spec.js";
import type { Word } from "./word.js";

type Directions = "read" | "write" | ("read" | "write")[];

export type Declaration = {
  effects?: Directions;
  /** It only starts the command that follows. */
  wraps?: boolean;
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

type Found = Declaration & { depth: number; hasExceptions: boolean; isExcepted: boolean };

/** The declaration for these words. A subcommand must come straight after its program. */
function declarationFor(declarations: Declarations, words: readonly Word[]): Found | undefined {
  let found: Found | undefined;
  let entry = own(declarations, words[0]?.text);
  for (let depth = 0; entry; depth++) {
    const exceptions = entry.unlessOption ?? [];
    found = {
      ...entry,
      depth,
      hasExceptions: found?.hasExceptions || exceptions.length > 0,
      isExcepted: found?.isExcepted || exceptions.some((option) => words.some(({ text }) => couldGive(text, option))),
    };
    const below: Declaration | Directions | undefined = own(entry.subcommands, words[depth + 1]?.text);
    entry = typeof below === "string" || Array.isArray(below) ? { effects: below } : below;
  }
  return found;
}

/** Whether the table leaves open what a command does. */
const isOpen = ({ effect, first, operands = [], role, starts }: Command): boolean =>
  !(effect ?? first ?? role ?? starts) && operands.every((use) => use === "guess");

/** Whether a declaration for this row would change nothing, because the table knows better. */
export function isOverruled({ effects = [], wraps, unlessOption, subcommands }: Declaration, row: Command): boolean {
  if (unlessOption?.length && !wraps) return false;
  if (subcommands || row.subcommands || isOpen(row) || effects.includes("write")) return false;
  const agrees = wraps ? mayWrap(row) : effects.length > 0 && row.effect === "read" && !row.first;
  return !agrees;
}

const mayWrap = ({ operands, role, elsewhere }: Command): boolean =>
  Boolean(operands?.includes("command")) && role !== "privileged" && !elsewhere;

function asWrapper(line: Line, depth: number): Line {
  const { command, levels, words } = line;
  if (mayWrap(command)) return { ...line, command: { ...command, role: "wrapper" } };
  if (!isOpen(command)) return line;
  const operands: Use[] = [...Array<Use>(depth).fill("text"), "command"];
  const wrapper: Command = { role: "wrapper", operands, needsHost: levels[0]?.command.needsHost };
  return readLine({ name: levels[0]?.name ?? "", command: wrapper }, words);
}

/** The line with one more effect, and one more use of each operand. */
function adding(line: Line, effect: Effects, use: FileUse): Line {
  const refine: Command["refine"] = (given) => {
    const known = line.command.refine?.(given);
    const files = given.operands.map((name) => ({ name, use }));
    return { ...known, effect: [known?.effect ?? [], effect].flat(), files: [...(known?.files ?? []), ...files] };
  };
  return { ...line, command: { ...line.command, refine } };
}

export function withDeclaration(line: Line, declarations: Declarations): Line {
  const found = declarationFor(declarations, line.words);
  if (!found) return line;
  if (found.wraps) return found.isExcepted ? line : asWrapper(line, found.depth);
  if (!found.effects && found.subcommands) return line;
  // The user knows of an option that does more than the table says.
  if (found.isExcepted) return isOpen(line.command) ? line : adding(line, "unknown", "guess");
  const { command } = line;
  const [reads, writes] = [found.effects?.includes("read"), found.effects?.includes("write")];
  // With exceptions, a word that is only known at run time may be one of them. A `refine` says that options matter.
  const refine = command.refine ?? (found.hasExceptions ? () => undefined : undefined);
  if (!isOpen(command))
    return writes ? adding(line, "write", "maybe-write") : { ...line, command: { ...command, refine } };
  if (!found.effects) return line;
  const declared: Command = writes
    ? { effect: "write", operands: [reads ? "guess" : "maybe-write"] }
    : { effect: reads ? "read" : undefined, operands: [reads ? "maybe-read" : "text"] };
  return { ...line, command: { ...command, ...declared, otherOptions: "declared", refine } };
}
