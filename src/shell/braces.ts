import { CLOSE_BRACE, COMMA, OPEN_BRACE } from "./marks.js";

function sequence(body: string, most: number): string[] | undefined {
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
  const length = Math.min(Math.floor((to - from) / step) + 1, most + 1);
  return Array.from({ length }, (_, i) =>
    firstLetter ? String.fromCharCode(from + i * step) : padded(from + i * step),
  );
}

/** The outermost group that expands, leftmost first. */
function firstGroup(text: string, most: number): { start: number; end: number; items: string[] } | undefined {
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
          : sequence(text.slice(start + 1, at), most);
      if (items) found = { start, end: at + 1, items };
    }
  }
  return found;
}

/** Stops early once there are more than `most` words. `onWork` hears how much text each round reads. */
export function expandBraces(text: string, most: number, onWork: (characters: number) => void): string[] {
  const words: string[] = [];
  const pending = [text];
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    onWork(word.length);
    const group = firstGroup(word, most);
    if (!group) words.push(word);
    else
      for (const item of group.items.reverse()) pending.push(word.slice(0, group.start) + item + word.slice(group.end));
    if (words.length + pending.length > most) break;
  }
  return words.concat(pending);
}
