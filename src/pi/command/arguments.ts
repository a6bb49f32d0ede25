// Reading what was typed after a subcommand.

/** The first word, and the rest as it was typed. */
export function splitWord(text: string): [string, string] {
  const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(text.trim()) ?? [];
  return [word, rest];
}

/** No shell takes the quotes off here, as it would for the CLI. */
export const unquote = (text: string): string => text.replace(/^"([^"]*)"$|^'([^']*)'$/, "$1$2");

/** The option must come first, because a pattern may end in one, as `npm install --global` does. */
export function takeScope(text: string): ["project" | "global" | undefined, string] {
  const [word, rest] = splitWord(text);
  if (word === "--project") return ["project", rest];
  if (word === "--global") return ["global", rest];
  if (word.startsWith("--")) throw new Error(`There is no option ${word}. Use --project or --global.`);
  return [undefined, text];
}
