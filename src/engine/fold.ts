// Shows what the matcher compares. There is no way to fold one side alone, which is how a rule comes to match nothing.
import { engine } from "./wasm.js";
import { foldsOf, type MatchOptions } from "./wildcard.js";

export function foldTogether(
  pattern: string,
  value: string,
  options: MatchOptions,
): { pattern: string; value: string } {
  const { fold } = engine();
  const folds = foldsOf(options);
  const foldText = (text: string): string =>
    Array.from(text, (char) => String.fromCodePoint(fold(char.codePointAt(0) as number, folds))).join("");
  return { pattern: foldText(pattern), value: foldText(value) };
}
