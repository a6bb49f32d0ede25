// Reads a rule's pattern as a command, so that `git push --force *` can be told to match `git push origin -f`.
import { type CanonicalOption, canonicalOf } from "./canonical.js";
import { type Line, readLine } from "./line.js";
import { findRow, type NamedRow } from "./names.js";
import type { GivenOption } from "./read-option.js";
import { scriptOf } from "./scripts.js";
import type { Word } from "./word.js";

export type WantedOption = {
  names: readonly string[];
  /** As in `--force*`: any option that starts so will do. */
  prefix?: string;
  /** A pattern. Without one, any value will do. */
  value?: string;
};

export type RuleMeaning = {
  /** A pattern for the command without its options. */
  withoutOptions: string;
  /** The same from the name of a package's script on, if it names one. `npm run *` is about npm, and names none. */
  script: string | undefined;
  options: WantedOption[];
  /** Without the option that names the script. */
  scriptOptions: WantedOption[];
};

const QUOTED_WORD = /(?:'[^']*'|"[^"]*"|\S)+/g;
const NOWHERE = { start: 0, end: 0 };

const toWord = (raw: string): Word => ({ text: raw.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"), raw, span: NOWHERE });

/** Takes the stars off an option such as `*--force*`. They let other words stand beside it. */
function splitPattern(pattern: string): { words: Word[]; prefixes: Set<string>; isOpen: boolean } {
  const written: string[] = pattern.match(QUOTED_WORD) ?? [];
  const prefixes = new Set<string>();
  let isOpen = false;
  const words = written.flatMap((raw, at) => {
    const [, before, option, after] = /^(\*?)(--?[^*?=-][^*?=]*)(\*?)$/.exec(raw) ?? [];
    const isLast = at === written.length - 1;
    if (option && after && option.startsWith("--")) prefixes.add(option);
    isOpen ||= Boolean(before) || (isLast && raw.endsWith("*"));
    return isLast && raw === "*" ? [] : [toWord(option ?? raw)];
  });
  return { words, prefixes, isOpen };
}

/** Straight after the program, a wildcard may stand for a subcommand, as in `yarn add*` and `yarn * --force`. */
function namesScript({ levels, command }: Line, name: string): boolean {
  const literal = name.replace(/[*?]/g, "");
  if (literal === "" || levels.length > 1 || literal === name) return literal !== "";
  const subcommand = command.subcommands && findRow(command.subcommands, literal);
  return !name.startsWith("*") && (!subcommand || subcommand.command.runsScript === "itself");
}

/** Undefined where the text of the pattern says all that it means. `row` is that of its first word. */
export function readRuleMeaning(pattern: string, row: NamedRow): RuleMeaning | undefined {
  const { words, prefixes, isOpen } = splitPattern(pattern);
  // A deny on `python` alone is about the bare command, and not about `python -c …`.
  if (words.length === 1 && !isOpen) return undefined;
  const line = readLine(row, words);
  const { paths, operands, options: canonical } = canonicalOf(line, []);
  const wanted = ({ name, known, rest }: GivenOption, at: number): WantedOption[] => {
    if (known?.names.some((each) => line.command.positions?.includes(each))) return [];
    if (known?.sameAs) return known.sameAs.map((other) => ({ names: [other] }));
    const { names, value } = canonical[at] as CanonicalOption;
    return [
      { names, prefix: prefixes.has(name) ? name : undefined, value: rest && value && isOpen ? `${value} *` : value },
    ];
  };
  const patternOf = (names: readonly string[], others: readonly Word[]): string => {
    const text = [...names, ...others.map(({ raw }) => raw)].join(" ");
    return isOpen && !text.endsWith("*") ? `${text} *` : text;
  };
  const script = scriptOf(line);
  return {
    withoutOptions: patternOf(paths.at(-1) ?? [], operands),
    script: namesScript(line, script[0]?.text ?? "") ? patternOf([], script) : undefined,
    options: line.options.flatMap(wanted),
    scriptOptions: line.options.flatMap((option, at) =>
      option.value && option.value === script[0] ? [] : wanted(option, at),
    ),
  };
}

/** Whether the option is the wanted one, whatever its value. */
export function isWantedOption({ names, prefix }: WantedOption, given: CanonicalOption): boolean {
  const mayAbbreviate = (name: string): boolean =>
    !given.isListed && /^--./.test(name) && names.some((full) => full.startsWith(name));
  return given.names.some(
    (name) => names.includes(name) || (prefix !== undefined && name.startsWith(prefix)) || mayAbbreviate(name),
  );
}
