// Reads a rule's pattern as a command, so that `git push --force *` can be told to match `git push origin -f`.
import { type CanonicalOption, canonicalOf } from "./canonical.js";
import { readLine } from "./line.js";
import type { NamedRow } from "./names.js";
import type { GivenOption } from "./read-option.js";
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
  options: WantedOption[];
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
  const text = [...(paths.at(-1) ?? []), ...operands.map(({ raw }) => raw)].join(" ");
  return { withoutOptions: isOpen && !text.endsWith("*") ? `${text} *` : text, options: line.options.flatMap(wanted) };
}

/** Whether the option is the wanted one, whatever its value. */
export function isWantedOption({ names, prefix }: WantedOption, given: CanonicalOption): boolean {
  const mayAbbreviate = (name: string): boolean =>
    !given.isListed && /^--./.test(name) && names.some((full) => full.startsWith(name));
  return given.names.some(
    (name) => names.includes(name) || (prefix !== undefined && name.startsWith(prefix)) || mayAbbreviate(name),
  );
}
