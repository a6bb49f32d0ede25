// Shares the dialog's rows among its parts, the most needed first, so that it never outgrows its height.

/** `sourceEnd`, `itemsEnd` and `controlsEnd` are the lines below those parts: blank, or saying how much is hidden. */
const PARTS = [
  ...["title", "heading", "source", "sourceEnd", "items", "itemsEnd"],
  ...["controls", "controlsEnd", "hints", "border"],
] as const;

type Part = (typeof PARTS)[number];

export type Heights = Record<Part, number>;

export type Wanted = Pick<Heights, "heading" | "source" | "items" | "controls"> & {
  /** The controls are a list that scrolls. */
  isList: boolean;
  /** The source is a diff, which matters more than the items. */
  isDiff: boolean;
};

export function layOut(height: number, { heading, source, items, controls, isList, isDiff }: Wanted): Heights {
  const given = Object.fromEntries(PARTS.map((part) => [part, 0])) as Heights;
  let left = height;
  function grow(part: Part, to: number): void {
    const more = Math.max(0, Math.min(to - given[part], left));
    given[part] += more;
    left -= more;
  }
  const one = (rows: number): number => Math.min(1, rows);

  grow("controls", 1);
  grow("title", 1);
  grow("source", one(source));
  grow("items", one(items));
  grow("controls", Math.min(2, controls));
  grow("hints", 1);
  grow("heading", one(heading));
  grow("sourceEnd", one(source + heading));
  grow("border", 1);
  grow("controls", controls);
  grow("controlsEnd", isList ? 1 : 0);
  grow("heading", Math.min(3, heading));

  // The source is sure of half of the rest, and a diff of two thirds.
  const rest = left + given.source + given.items;
  const forItems = rest - Math.min(source, Math.floor(isDiff ? (rest * 2 + 2) / 3 : rest / 2));
  if (items > forItems) grow("itemsEnd", 1);
  grow("items", items > forItems ? forItems - 1 : items);
  grow("source", source);
  grow("heading", heading);
  grow("itemsEnd", one(items));
  grow("controlsEnd", 1);
  return given;
}
