// What a line does with its arguments: the files and hosts that it names, and the scripts that it hands to a shell.
import { givenIn } from "./given.js";
import { type Line, type Shape, shapeOf, useOfOperand } from "./line.js";
import { type GivenOption, takesRest } from "./read-option.js";
import type { FileUse, Input, Meaning, Use } from "./spec.js";
import type { Word } from "./word.js";

export type UsedFile = {
  /** The argument that names it. */
  word: Word;
  /** The whole of the word, or the part of it that is a path. */
  name: string;
  use: FileUse;
  isOperand: boolean;
};

export type UsedWord = { word: Word; use: Use; isOperand: boolean };

export type Usage = {
  /** Every value and operand, options first. */
  words: UsedWord[];
  files: UsedFile[];
  scripts: Word[];
  /** What the row's functions made of the line, each with the word that it came from. */
  meanings: { meaning: Meaning; word: Word }[];
};

/** The file that a `file:` URL names. */
export function fileInUrl(url: string): Meaning | undefined {
  const path = /^file:(?:\/\/[^/]*)?([^?#]*)/i.exec(url)?.[1];
  return path ? { files: [{ name: path.replace(/%([0-7][\da-f])/gi, decodeURIComponent), use: "read" }] } : undefined;
}

function useOfValue({ known }: GivenOption, shape: Shape): Use {
  const changed = shape.uses && known?.names.map((name) => shape.uses?.[name]).find(Boolean);
  // The value of an unlisted `--option=value` may well be a file, unless the program takes none at all.
  return changed ?? known?.value ?? (shape.operands?.[0] === "text" ? "text" : "guess");
}

function usedWords(line: Line): UsedWord[] {
  const shape = shapeOf(line);
  const used: UsedWord[] = [];
  for (const option of line.options) {
    if (option.value && !option.rest)
      used.push({ word: option.value, use: useOfValue(option, shape), isOperand: false });
  }
  const { operands } = line;
  const hasLast = operands.length > 1 && !used.some(({ use }) => use === "destination");
  for (const [position, { word, isAfterDashes }] of operands.entries()) {
    const last = hasLast && position === operands.length - 1 ? shape.last : undefined;
    used.push({ word, use: last ?? useOfOperand(shape, position, isAfterDashes), isOperand: true });
  }
  // A pattern or a script that comes first has no default.
  const given = operands.length - (shape.first ? 1 : 0);
  for (const [position, text] of (given < 0 ? [] : (shape.defaults ?? [])).entries()) {
    const use = useOfOperand({ operands: shape.operands }, position, false);
    if (position >= given) used.push({ word: { ...(line.words[0] as Word), text }, use, isOperand: true });
  }
  return used;
}

export function usageOf(line: Line, input: Input): Usage {
  const usage: Usage = { words: usedWords(line), files: [], scripts: [], meanings: [] };

  function add(meaning: Meaning | undefined, word: Word, isOperand: boolean): void {
    if (!meaning) return;
    usage.meanings.push({ meaning, word });
    for (const { name, use } of meaning.files ?? []) usage.files.push({ word, name, use, isOperand });
    for (const text of meaning.scripts ?? []) usage.scripts.push({ ...word, text });
  }

  const [program] = line.levels;
  for (const word of program?.command.responseFiles ? line.words.slice(1, line.rest?.at) : [])
    if (/^@./.test(word.text))
      add({ effect: "unknown", files: [{ name: word.text.slice(1), use: "maybe-read" }] }, word, false);
  for (const { word, use, isOperand } of usage.words) {
    const { text } = word;
    if (use === "text" || takesRest(use)) continue;
    if (typeof use === "function") add(use(text), word, isOperand);
    else if (use === "url") add({ ...fileInUrl(text), hosts: [text] }, word, isOperand);
    else if (use === "host") add({ hosts: text.split(",") }, word, isOperand);
    else if (use === "script") usage.scripts.push(word);
    // By convention a lone dash is the standard input or output.
    else if (text !== "-") usage.files.push({ word, name: text, use: use as FileUse, isOperand });
  }
  for (const { known, start } of line.options)
    if (known?.doubt) add({ doubt: known.doubt }, line.words[start] as Word, false);
  add(line.command.refine?.(givenIn(line, input)), line.words[0] as Word, false);
  const excluding = program?.command.excludingOperand;
  if (excluding) usage.files = usage.files.filter(({ word, isOperand }) => !(isOperand && excluding.test(word.text)));
  return usage;
}
