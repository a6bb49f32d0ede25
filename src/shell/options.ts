// Options and operands, as getopt reads them.
import type { Word } from "./types.js";

/** `attached`: a value may follow in the same word only, as in `sed -i.bak`. */
export type Arity = "flag" | "value" | "attached" | "pair";

/** `option` is absent for an operand, which is then `value`. `index` and `next` delimit the words that it came from. */
export type Argument = { option?: string; value?: Word; index: number; next: number };

const lists = new Map<string, ReadonlySet<string>>();

/** The tables hold lists of names as one string, with spaces between. */
export function namesIn(list: string | undefined = ""): ReadonlySet<string> {
  const known = lists.get(list);
  return known ?? (lists.set(list, new Set(list.split(/\s+/))).get(list) as ReadonlySet<string>);
}

/** Several names may share a row of a table. */
export function byName<Row>(rows: Record<string, Row>): ReadonlyMap<string, Row> {
  return new Map(
    Object.entries(rows).flatMap(([names, row]) => [...namesIn(names)].map((name) => [name, row] as const)),
  );
}

export const isListed = (name: string | undefined, list: string | undefined): boolean =>
  Boolean(name && list) && namesIn(list).has(name ?? "");

/** Also by a long option's abbreviation, as GNU programs accept. */
export function isListedOrAbbreviated(name: string | undefined, list: string | undefined): boolean {
  if (!name || !list) return false;
  return (
    namesIn(list).has(name) ||
    (name.length > 2 && name[1] === "-" && [...namesIn(list)].some((full) => full.startsWith(name)))
  );
}

/** Reads from `words[start]`. With `untilOperand`, it stops after the first operand. */
export function parseArguments(
  words: readonly Word[],
  start: number,
  arityOf: (option: string) => Arity | undefined,
  untilOperand = false,
): Argument[] {
  const found: Argument[] = [];
  let optionsEnded = false;
  for (let index = start, next = start + 1; index < words.length; index = next++) {
    const word = words[index] as Word;
    const { text } = word;
    const addOption = (option: string, attached: string | undefined): void => {
      const arity = arityOf(option);
      if (attached === undefined) next += arity === "pair" ? 2 : arity === "value" ? 1 : 0;
      const following = next > index + 1 ? words[next - 1] : undefined;
      found.push({ option, value: attached === undefined ? following : { ...word, text: attached }, index, next });
    };
    const equals = text.indexOf("=");
    const name = equals < 0 ? text : text.slice(0, equals);
    if (!optionsEnded && text === "--") optionsEnded = true;
    else if (equals > 0 && text[0] !== "-" && arityOf(`${name}=`)) addOption(`${name}=`, text.slice(equals + 1));
    else if (optionsEnded || text[0] !== "-" || (text === "-" && !arityOf("-"))) {
      found.push({ value: word, index, next });
      if (untilOperand) break;
    } else if (text[1] === "-" || ((name.length > 2 || equals < 0) && arityOf(name))) {
      addOption(name, equals < 0 ? undefined : text.slice(equals + 1));
    } else {
      for (let at = 1; at < text.length; at++) {
        const option = `-${text[at]}`;
        const takesRest = (arityOf(option) ?? "flag") !== "flag";
        addOption(option, (takesRest && text.slice(at + 1)) || undefined);
        if (takesRest) break;
      }
    }
  }
  return found;
}
