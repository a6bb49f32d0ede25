// Parses variables, strings, here-strings and bare words.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Scanner } from "./scanner.js";
import type { Node } from "./syntax.js";

/** Parses the `$( )` that starts here. */
type Subexpression = () => Node;

const VARIABLE = /\$(?:[$^?]|[\p{L}\p{Nd}_:](?<!:(?=:))(?:[\p{L}\p{Nd}_?]|:(?!:))*)/uy;
const HERE_STRING = /@['"][^\S\r\n]*(?:\r\n?|\n)/y;
const CODE_POINT = /u\{[\da-f]{1,6}\}/iy;
const ESCAPES: ReadonlyMap<string, string> = new Map(
  Object.entries({ n: "\n", r: "\r", t: "\t", 0: UNKNOWN, a: "\x07", b: "\b", e: "\x1b", f: "\f", v: "\v" }),
);

/** After the backtick. */
function escaped(scanner: Scanner): string {
  const point = scanner.char === "u" ? scanner.take(CODE_POINT) : undefined;
  if (point) return String.fromCodePoint(Math.min(Number.parseInt(point.slice(2), 16), 0x10ffff));
  const char = scanner.takeAsWritten(/./sy) ?? "`";
  return ESCAPES.get(char) ?? char;
}

export function parseVariable(scanner: Scanner): Node | undefined {
  const pos = scanner.at;
  let name = scanner.take(VARIABLE)?.slice(1);
  if (name === undefined && scanner.take("${")) {
    name = "";
    while (scanner.char && scanner.char !== "}") name += scanner.takeAsWritten(/[^}`]+/y) ?? afterBacktick(scanner);
    scanner.expect("}");
  }
  return name === undefined ? undefined : { type: "variable", name, pos, end: scanner.at };
}

function afterBacktick(scanner: Scanner): string {
  scanner.at++;
  return escaped(scanner);
}

/** Collects the parts of one string or word. A long string is taken in pieces, since one match could overflow V8's stack. */
class Parts {
  readonly #scanner: Scanner;
  readonly #subexpression: Subexpression;
  readonly #pos: number;
  readonly #parts: Node[] = [];
  #text = "";

  constructor(scanner: Scanner, subexpression: Subexpression, first?: Node) {
    this.#scanner = scanner;
    this.#subexpression = subexpression;
    this.#pos = first?.pos ?? scanner.at;
    if (first) this.#parts.push(first);
  }

  add(text: string): void {
    this.#text += text;
  }

  #endText(): void {
    if (this.#text) this.#parts.push({ type: "text", value: this.#text, pos: this.#pos, end: this.#scanner.at });
    this.#text = "";
  }

  /** Takes a run of `plain` text, an escape, an expansion, or else one character. */
  takePiece(plain: RegExp): void {
    const scanner = this.#scanner;
    const node = scanner.peek("$(") ? this.#subexpression() : scanner.char === "$" ? parseVariable(scanner) : undefined;
    if (node) {
      this.#endText();
      this.#parts.push(node);
    } else if (scanner.char === "`") this.add(afterBacktick(scanner));
    else this.add(scanner.takeAsWritten(plain) ?? scanner.source.charAt(scanner.at++));
  }

  /** From the opening quote, which is written twice to stand for itself. */
  takeQuoted(): void {
    const scanner = this.#scanner;
    const quote = scanner.text.charAt(scanner.at++);
    while (scanner.char) {
      if (scanner.take(quote)) {
        if (scanner.char !== quote) return;
        this.add(scanner.source.charAt(scanner.at++));
      } else if (quote === '"') this.takePiece(/[^"`$]{1,65536}/y);
      else this.add(scanner.takeAsWritten(/[^']{1,65536}/y) ?? "");
    }
    scanner.report("a string is not closed", this.#pos);
  }

  /** From its first line. It ends at a line that starts with the quote and `@`. */
  takeHereString(quote: string): void {
    const scanner = this.#scanner;
    const closer = `${quote}@`;
    if (scanner.take(closer)) return;
    while (scanner.char) {
      const newline = scanner.take(/\r\n?|\n/y);
      // A backtick at the end of the last line does not keep the string open.
      if ((newline || /[\r\n]/.test(scanner.text.charAt(scanner.at - 1))) && scanner.take(closer)) return;
      if (newline) this.add(newline);
      else if (quote === '"') this.takePiece(/[^\r\n`$]{1,65536}/y);
      else this.add(scanner.takeAsWritten(/[^\r\n]{1,65536}/y) ?? "");
    }
    scanner.report("a here-string is not closed", this.#pos);
  }

  node(isBare: boolean): Node {
    const [pos, end] = [this.#pos, this.#scanner.at];
    if (this.#parts.length === 0) return { type: "text", value: this.#text, isBare, pos, end };
    this.#endText();
    return { type: "template", parts: this.#parts, pos, end };
  }
}

export function parseString(scanner: Scanner, subexpression: Subexpression): Node | undefined {
  if (!scanner.peek(/['"]/y) && !scanner.peek(HERE_STRING)) return undefined;
  const parts = new Parts(scanner, subexpression);
  const opener = scanner.take(HERE_STRING);
  if (opener) parts.takeHereString(opener.charAt(1));
  else parts.takeQuoted();
  return parts.node(false);
}

export const WORD_END = /[\s;|&(){},]|`[\r\n]|$/y;

/** A word in argument mode, in which quotes may come and go. `first` is a variable that it starts with. */
export function parseBareWord(scanner: Scanner, subexpression: Subexpression, first?: Node): Node {
  const parts = new Parts(scanner, subexpression, first);
  // Within a word, a backtick makes even a line's end a part of it.
  while (scanner.peek(WORD_END) === undefined || scanner.char === "`") {
    if (scanner.peek(/['"]/y)) parts.takeQuoted();
    else parts.takePiece(/[^\s;|&(){},'"`$]+/y);
  }
  return parts.node(true);
}

/** The words after `--%`, which go to the program as they are, but for `%NAME%`. */
export function parseVerbatim(scanner: Scanner): Node[] {
  const words: Node[] = [];
  for (scanner.take(/[ \t]+/y); scanner.peek(/[\r\n|]|&&|$/y) === undefined; scanner.take(/[ \t]+/y)) {
    const pos = scanner.at;
    while (scanner.take(/[^ \t\r\n|&"]+|&(?!&)|"[^"\r\n]*"?/y));
    const value = scanner.source.slice(pos, scanner.at).replaceAll('"', "");
    const parts = value.split(/%(\w+)%/).map((text, at): Node => {
      const place = { pos, end: scanner.at };
      return at % 2 ? { type: "variable", name: `env:${text}`, ...place } : { type: "text", value: text, ...place };
    });
    words.push({ type: "template", parts, pos, end: scanner.at });
  }
  return words;
}
