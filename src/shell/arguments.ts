// Applies a row of the table of programs to a command's words.
import { type Argument, type Arity, isListed, isListedOrAbbreviated, namesIn, parseArguments } from "./options.js";
import { type Program, subcommandRow, USES, type Use } from "./programs.js";
import type { Word } from "./types.js";

export type UsedWord = { word: Word; use: Use | "target"; isOperand: boolean; index: number };

export type Usage = {
  uses: UsedWord[];
  /** The options before a subcommand. */
  globals: (Argument & { harmless: boolean })[];
  hoisted: string[];
  readOnly: boolean;
};

type Option = { use: Use; arity: Arity };

const indexes = new WeakMap<Program, ReadonlyMap<string, Option>>();

/** A row's options by name. Where two lists hold one, the first of `USES` wins. */
function optionsOf(row: Program): ReadonlyMap<string, Option> {
  const known = indexes.get(row);
  if (known) return known;
  const options = new Map<string, Option>();
  const add = (list: string | undefined, arity: Arity, use?: Use): void => {
    for (const name of list ? namesIn(list) : [])
      options.set(name, { arity, use: use ?? options.get(name)?.use ?? "text" });
  };
  for (const use of USES.toReversed()) add(row[use], "value", use);
  add(row.readPair, "pair", "read");
  add(row.textPair, "pair", "text");
  add(row.attached, "attached");
  indexes.set(row, options);
  return options;
}

/** An abbreviation is never taken for a text option, which would hide the file after it. */
const useOfOption = (row: Program, option: string): Use | undefined =>
  optionsOf(row).get(option)?.use ?? USES.find((use) => use !== "text" && isListedOrAbbreviated(option, row[use]));

const arityIn = (row: Program, option: string): Arity | undefined => optionsOf(row).get(option)?.arity;

/** `tar cfz a b` as `tar -c -f a -z b`. */
function unbundle(row: Program, words: readonly Word[]): readonly Word[] {
  const [program, bundle, ...rest] = words;
  if (!program || !bundle || !/^[a-z]{1,32}$/i.test(bundle.text)) return words;
  const options = [...bundle.text].flatMap((letter) => [
    { ...bundle, text: `-${letter}` },
    ...(arityIn(row, `-${letter}`) === "value" ? rest.splice(0, 1) : []),
  ]);
  return [program, ...options, ...rest];
}

function optionUses(row: Program, parsed: readonly Argument[]): UsedWord[] {
  const uses: UsedWord[] = [];
  for (const { option, value: word, next } of parsed) {
    if (option === undefined || !word) continue;
    const use = useOfOption(row, option) ?? (row.operands?.[0] === "text" ? "text" : "guess");
    uses.push({ word, use: row.target && use === "write" ? "target" : use, isOperand: false, index: next - 1 });
  }
  return uses;
}

function readOwn(baseRow: Program, words: readonly Word[], start: number, usage: Usage): void {
  const parsed = parseArguments(words, start, (option) => arityIn(baseRow, option), baseRow.interpreter);
  const isGiven = (options: string): boolean => parsed.some(({ option }) => isListedOrAbbreviated(option, options));
  let row = baseRow;
  for (const options in baseRow.when) if (isGiven(options)) row = { ...row, ...baseRow.when[options] };
  if (row.interpreter) {
    for (const argument of parseArguments(words, parsed.at(-1)?.next ?? words.length, () => undefined))
      parsed.push(argument);
  }

  const options = optionUses(row, parsed);
  // BSD's `sed -i ''` has an empty suffix where the script would be.
  const isSuffix = ({ value, index }: Argument): boolean =>
    baseRow.first === "sed" && value?.text === "" && /^-[a-zE]*[iI]$/.test(words[index - 1]?.text ?? "");
  const operands = parsed.filter((argument) => argument.option === undefined && !isSuffix(argument));
  for (const text of row.defaults?.slice(operands.length) ?? [])
    operands.push({ value: { ...(words[0] as Word), text }, index: 0, next: 1 });
  const { first, operands: uses } = row;
  const useAt = (position: number): Use =>
    first && position === 0 ? first : (uses?.[first ? position - 1 : position] ?? uses?.at(-1) ?? "guess");
  const hasTarget = row.target && operands.length > 1 && !options.some(({ use }) => use === "target");
  for (const used of options) usage.uses.push(used);
  operands.forEach(({ value, index }, position) => {
    const use = hasTarget && position === operands.length - 1 ? "target" : useAt(position);
    usage.uses.push({ word: value as Word, use, isOperand: true, index });
  });
  if (row.hoisted) usage.hoisted = row.hoisted.filter(isGiven).map((forms) => forms.split(" ", 1).join(""));
  usage.readOnly = Boolean(row.readOnly);
}

export function readArguments(row: Program, words: readonly Word[]): Usage {
  const usage: Usage = { uses: [], globals: [], hoisted: [], readOnly: false };
  if (!row.subcommands) {
    readOwn(row, row.bundled ? unbundle(row, words) : words, 1, usage);
    return usage;
  }
  // A toolchain, as in `cargo +nightly`, comes before any option.
  const toolchain: Argument[] = words[1]?.text.startsWith("+") ? [{ option: "+", index: 1, next: 2 }] : [];
  const parsed = toolchain.concat(parseArguments(words, 1 + toolchain.length, (option) => arityIn(row, option), true));
  const options = parsed.filter(({ option }) => option !== undefined);
  const subcommand = parsed[options.length];
  usage.uses = optionUses(row, options);
  if (subcommand?.value) {
    const { index } = subcommand;
    if (words[index - 1]?.text === "--") options.push({ option: "--", index: index - 1, next: index });
    usage.globals = options.map((argument) => ({ ...argument, harmless: isListed(argument.option, row.harmless) }));
    readOwn(subcommandRow(row, subcommand.value.text), words, subcommand.next, usage);
  }
  return usage;
}
