/** As `list.flatMap(each)`. V8 does not compile that one, so it takes ten times as long on the short lists of a decision. */
export function flatMap<T, U>(list: readonly T[], each: (item: T) => readonly U[]): U[] {
  const all: U[] = [];
  for (const item of list) for (const result of each(item)) all.push(result);
  return all;
}

/** As `lists.flat()`, which is slow in the same way. */
export const flat = <T>(lists: readonly (readonly T[])[]): T[] => flatMap(lists, (list) => list);
