// Text on its way to a shell or a program's arguments.

/** Neither can hold this character, and would take the text for other words than it is. */
export function refuseNul(word: string): string {
  if (word.includes("\0")) throw new Error("the command holds a NUL character");
  return word;
}

export const quoteForShell = (word: string): string => `'${refuseNul(word).replaceAll("'", "'\\''")}'`;
