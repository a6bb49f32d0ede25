// A command by its meaning: the same subcommand and options have the same form, however they were written.

import { flatMap } from "../basics/lists.js";
import { findProgram } from "./catalog.js";
import { otherLines } from "./doubts.js";
import { givenIn, isNamed } from "./given.js";
import { type Line, readLine, shapeOf } from "./line.js";
import { exactOption } from "./option-index.js";
import type { Circumstances, Meaning, Use } from "./spec.js";
import { type Word, wordAt } from "./word.js";

export type CanonicalOption = {
  /** Every name that it goes by. */
  names: readonly string[];
  value: string | undefined;
  /** An option that the table does not list may be an abbreviation of any other. */
  isListed: boolean;
};

export type Canonical = {
  /** The program and its subcommands, by their usual names. Its other names come too, and the most usual is last. */
  paths: string[][];
  options: CanonicalOption[];
  operands: Word[];
  /** Each operand is one more thing to do the same to, so that `rm a b` is also `rm b`. */
  isList: boolean;
  /** The option with which it only says what it would do, if its row vouches for that. */
  dryRun: CanonicalOption | undefined;
};

const LIST_USES: readonly Use[] = ["read", "write", "both", "remove", "remove-tree", "fill"];

function pathsOf({ levels, options }: Line): string[][] {
  const own = levels.map(({ name }) => name);
  const made = flatMap(options, ({ known }) => (known?.makes ? [own.with(-1, known.makes)] : []));
  const renamed = levels.findLastIndex(({ command }) => command.sameAs);
  const usual = levels[renamed]?.command.sameAs?.split(" ");
  return usual ? [...made, own, [...usual, ...own.slice(renamed + 1)]] : [...made, own];
}

/** In PowerShell, `-Path a` is the operand `a`. */
function positionalValues({ command, options }: Line): Word[] {
  return flatMap(command.positions ?? [], (name) =>
    options.flatMap((option) => (option.value && isNamed(option, [name]) ? [option.value] : [])),
  );
}

const DRY_RUN = /^--?(dry-?run|what-?if)$/i;

/** `npm run deploy --dry-run` still deploys, so the option counts only where it replaces the effects with lesser ones. */
function dryRunIn(line: Line, meanings: readonly Meaning[]): number {
  const at = line.options.findIndex(({ known }) => known?.names.some((name) => DRY_RUN.test(name)));
  if (at < 0) return at;
  const instead = [line.options[at]?.known, ...meanings].flatMap((each) => each?.instead ?? []);
  return instead.includes("read") || instead.includes("remote-read") ? at : -1;
}

/** `meanings` are those of the line's usage, which may imply options. */
export function canonicalOf(line: Line, meanings: readonly Meaning[]): Canonical {
  const options = line.options.map(({ name, known, value, rest }): CanonicalOption => {
    // `-NUM` stands for many names, of which only the written one is meant.
    const names = known && known.names[0] !== "-NUM" ? known.names : [name];
    return { names, value: rest?.map(({ text }) => text).join(" ") ?? value?.text, isListed: known !== undefined };
  });
  const implied = [
    ...flatMap(line.options, ({ known }) => [...(known?.sameAs ?? []), ...(known?.implies ?? [])]),
    ...flatMap(meanings, ({ implies }) => implies ?? []),
  ];
  for (const name of new Set(implied)) options.push({ names: [name], value: undefined, isListed: true });
  const { first, last, operands: [use, other] = [] } = shapeOf(line);
  return {
    paths: pathsOf(line),
    options,
    operands: [...line.operands.map(({ word }) => word), ...(line.rest?.words ?? []), ...positionalValues(line)],
    isList: !first && !last && !other && use !== undefined && LIST_USES.includes(use),
    dryRun: options[dryRunIn(line, meanings)],
  };
}

/** The line's own form, and one for each list of operands that it amounts to. */
function withEquivalents(line: Line, meanings: readonly Meaning[], circumstances?: Circumstances): Canonical[] {
  const given = givenIn(line, () => undefined);
  const equivalents = circumstances
    ? flatMap(line.levels, ({ command }) => [command.amountsTo?.(given, circumstances) ?? {}])
    : [];
  const implies = flatMap(equivalents, (each) => each.implies ?? []).filter((name) =>
    exactOption([line.command], name),
  );
  const own = canonicalOf(line, [...meanings, { implies }]);
  const toWords = (texts: readonly string[]): Word[] => texts.map((text) => wordAt(line.words[0] as Word, text));
  const others = flatMap(equivalents, (each) => each.operands ?? []);
  return [own, ...others.map((texts) => ({ ...own, operands: toWords(texts) }))];
}

/** One or more for each way to read the line. Empty for a program that is not in the table. */
export function canonicalForms(line: Line, meanings: readonly Meaning[], circumstances?: Circumstances): Canonical[] {
  const [program, ...rest] = line.words as [Word, ...Word[]];
  const name = line.levels[0]?.name ?? "";
  const git = findProgram("git");
  // Git also installs each subcommand as a program, such as `git-push`.
  if (git && name.startsWith("git-"))
    return canonicalForms(readLine(git, [program, wordAt(program, name.slice("git-".length)), ...rest]), meanings);
  if (!line.isKnown) return [];
  return [
    ...withEquivalents(line, meanings, circumstances),
    ...otherLines(line).map((each) => canonicalOf(each, meanings)),
  ];
}

/** The words of the canonical spelling: every option by its long name, before the operands. */
export function canonicalWords({ paths, options, operands }: Canonical, like: Word): Word[] {
  const spelled = flatMap(options, ({ names, value }) => [
    names.find((name) => name.startsWith("--")) ?? names[0] ?? "",
    ...(value === undefined ? [] : [value]),
  ]);
  // Without `--`, the file in `rm -- -rf` would pass for an option.
  if (operands.some(({ text }) => text[0] === "-")) spelled.push("--");
  return [...[...(paths.at(-1) ?? []), ...spelled].map((text) => wordAt(like, text)), ...operands];
}
