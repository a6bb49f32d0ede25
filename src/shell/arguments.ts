// Applies a row of the table of programs to a command's words.
import { type Argument, type Arity, isListed, isListedOrAbbreviated, parseArguments } from "./options.js";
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

/** An abbreviation is never taken for a text option, which would hide the file after it. */
function useOfOption(row: Program, option: string): Use | undefined {
  if (isListed(option, row.textPair)) return "text";
  if (isListed(option, row.readPair)) return "read";
  return (
    USES.find((use) => isListed(option, row[use])) ??
    (isListed(option, row.attached) ? "text" : undefined) ??
    USES.find((use) => use !== "text" && isListedOrAbbreviated(option, row[use]))
  );
}

function arityIn(row: Program, option: string): Arity | undefined {
  if (isListed(option, row.attached)) return "attached";
  if (isListed(option, row.textPair) || isListed(option, row.readPair)) return "pair";
  return USES.some((use) => isListed(option, row[use])) ? "value" : undefined;
}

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
  return parsed.flatMap(({ option, value: word, next }): UsedWord[] => {
    if (option === undefined || !word) return [];
    const use = useOfOption(row, option) ?? (row.operands?.[0] === "text" ? "text" : "guess");
    return [{ word, use: row.target && use === "write" ? "target" : use, isOperand: false, index: next - 1 }];
  });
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
  const uses = [...(row.first ? [row.first] : []), ...(row.operands ?? ["guess" as const])];
  const hasTarget = row.target && operands.length > 1 && !options.some(({ use }) => use === "target");
  usage.uses = usage.uses.concat(
    options,
    operands.map(({ value, index }, position) => ({
      word: value as Word,
      use: hasTarget && position === operands.length - 1 ? "target" : (uses[position] ?? uses.at(-1) ?? "guess"),
      isOperand: true,
      index,
    })),
  );
  usage.hoisted = (row.hoisted ?? []).filter(isGiven).map((forms) => forms.split(" ", 1).join(""));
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
