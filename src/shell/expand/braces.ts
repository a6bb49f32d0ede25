// Brace expansion, on a marked word.
import { type Budgets, SHELL_LIMITS, TOO_DEEP } from "../budgets.js";
import type { Span } from "../types.js";
import { CLOSE_BRACE, COMMA, OPEN_BRACE } from "./marks.js";

/** Looking through a character for braces takes about this many times as long as copying it. */
const SCAN_COST = 4;

function sequence(body: string): string[] | undefined {
  const match = /^(?:([-+]?\d+)\.\.([-+]?\d+)|([a-z])\.\.([a-z]))(?:\.\.([-+]?\d+))?$/i.exec(body);
  if (!match) return undefined;
  const [, first = "", last = "", firstLetter, lastLetter = "", stride = "1"] = match;
  const [from, to] = firstLetter
    ? [firstLetter.charCodeAt(0), lastLetter.charCodeAt(0)]
    : [Number(first), Number(last)];
  const step = (Math.abs(Number(stride)) || 1) * (from <= to ? 1 : -1);
  const width = [first, last].some((end) => /^-?0\d/.test(end)) ? Math.max(first.length, last.length) : 0;
  const padded = (n: number): string =>
    n < 0 ? `-${String(-n).padStart(width - 1, "0")}` : String(n).padStart(width, "0");
  const length = Math.min(Math.floor((to - from) / step) + 1, SHELL_LIMITS.words + 1);
  return Array.from({ length }, (_, i) =>
    firstLetter ? String.fromCharCode(from + i * step) : padded(from + i * step),
  );
}

/** The outermost group that expands, leftmost first. */
function firstGroup(text: string): { start: number; end: number; items: string[] } | undefined {
  const open: number[][] = [];
  let found: ReturnType<typeof firstGroup>;
  for (let at = 0; at < text.length && !(found && open.length === 0); at++) {
    if (text[at] === OPEN_BRACE) open.push([at]);
    else if (text[at] === COMMA) open.at(-1)?.push(at);
    else if (text[at] === CLOSE_BRACE) {
      const cuts = open.pop() ?? [];
      const start = cuts[0];
      if (start === undefined || (found && found.start < start)) continue;
      const items =
        cuts.length > 1
          ? cuts.map((cut, i) => text.slice(cut + 1, cuts[i + 1] ?? at))
          : sequence(text.slice(start + 1, at));
      if (items) found = { start, end: at + 1, items };
    }
  }
  return found;
}

function isTooDeep(text: string): boolean {
  let depth = 0;
  for (const char of text) {
    if (char === CLOSE_BRACE && depth > 0) depth--;
    else if (char === OPEN_BRACE && ++depth > SHELL_LIMITS.depth) return true;
  }
  return false;
}

/** The words that `a{b,c}` or `{1..3}` stands for; undefined past a limit. */
export function expandBraces(text: string, budgets: Budgets, span: Span): string[] | undefined {
  if (isTooDeep(text)) {
    budgets.reportLimit(span, TOO_DEEP);
    return undefined;
  }
  const words: string[] = [];
  const pending = [text];
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    budgets.spendOrStop("characters", SCAN_COST * word.length, span);
    const group = firstGroup(word);
    if (!group) words.push(word);
    else
      for (const item of group.items.reverse()) pending.push(word.slice(0, group.start) + item + word.slice(group.end));
    if (words.length + pending.length > SHELL_LIMITS.words) break;
  }
  const count = words.length + pending.length;
  return count === 1 || budgets.spend("words", count, span) ? words : undefined;
}
