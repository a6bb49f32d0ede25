// `{a,b}` in a path is plain text to both agents and to us, though whoever writes it means a choice.
import type { Note } from "./draft.js";

const CHOICE = /\{([^{},]*,[^{}]*)\}/;
const MOST_CHOICES = 64;

function spread(pattern: string): string[] {
  let patterns = [pattern];
  while (CHOICE.test(patterns[0] ?? "")) {
    patterns = patterns.flatMap((each) => {
      const choices = CHOICE.exec(each)?.[1]?.split(",") ?? [];
      return (patterns.length * choices.length > MOST_CHOICES ? ["*"] : choices).map((choice) =>
        each.replace(CHOICE, () => choice),
      );
    });
  }
  return patterns;
}

/** For an ask or a deny: each choice, and the text itself. */
export function withChoices(pattern: string, note: Note): string[] {
  if (!CHOICE.test(pattern)) return [pattern];
  note("braces are plain text there, but here it also holds for each choice");
  return [...spread(pattern), pattern.replace(/[{}]/g, "?")];
}
