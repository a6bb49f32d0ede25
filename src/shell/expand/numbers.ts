// The value of a subscript or an offset. Only sums of whole numbers and variables are worked out, as in `${a[i+1]}`.
import { lookUp, type State } from "../state/state.js";

/** A leading zero would make it octal. */
const DECIMAL = /^-?(0|[1-9]\d{0,8})$/;
const SUM = /^\s*-?\s*\w+(\s*[-+]\s*\w+){0,3}\s*$/;
const MOST_NUMBERS = 32;

/** Each number that an expanded expression may be; undefined stands for one that is not known. */
export function numbersOf(expression: string, state: State): (number | undefined)[] {
  const text = expression.replace(/^\s*\((.*)\)\s*$/, "$1");
  if (!SUM.test(text)) return [undefined];
  let sums = [0];
  for (const [, sign, term = ""] of text.matchAll(/([-+]?)\s*(\w+)/g)) {
    const values = /^\d/.test(term) ? [term] : lookUp(state, term);
    const numbers = values.map((value) => (DECIMAL.test(value) ? Number(value) : Number.NaN));
    sums = [...new Set(sums.flatMap((sum) => numbers.map((number) => (sign === "-" ? sum - number : sum + number))))];
    if (sums.length > MOST_NUMBERS) return [undefined];
  }
  return sums.map((sum) => (Number.isNaN(sum) ? undefined : sum));
}
