// The parser's place in the text. It only moves on, apart from a look past blank lines for a word such as `else`.

import { SHELL_LIMITS } from "../budgets.js";
import type { Problem } from "./syntax.js";

const BLANK = /[^\S\r\n]+|`(?:\r\n?|\n|[^\S\r\n])|#[^\r\n]*/y;
const NEWLINES = /[\r\n]+/y;
const MOST_PROBLEMS = 16;

export class TooDeep extends Error {}

export class Scanner {
  at = 0;
  readonly problems: Problem[] = [];
  /** As written. Values come from here, since a string keeps its typographic characters. */
  readonly source: string;
  /** With the plain quotes, dashes and spaces that PowerShell takes the typographic ones for. */
  readonly text: string;
  #depth: number;

  constructor(source: string, depth: number) {
    this.source = source;
    this.text = source
      .replace(/[‘’‚‛]/g, "'")
      .replace(/[“”„]/g, '"')
      .replace(/[–—―]/g, "-")
      .replaceAll("\u0085", " ");
    this.#depth = depth;
  }

  /** Empty at the end. */
  get char(): string {
    return this.text.charAt(this.at);
  }

  /** A pattern must be sticky. */
  peek(wanted: RegExp | string): string | undefined {
    if (typeof wanted === "string") return this.text.startsWith(wanted, this.at) ? wanted : undefined;
    wanted.lastIndex = this.at;
    return wanted.exec(this.text)?.[0];
  }

  take(wanted: RegExp | string): string | undefined {
    const found = this.peek(wanted);
    this.at += found?.length ?? 0;
    return found;
  }

  takeAsWritten(wanted: RegExp): string | undefined {
    const start = this.at;
    return this.take(wanted) === undefined ? undefined : this.source.slice(start, this.at);
  }

  /** Looks past blanks, and stays before them if it is not there. */
  takeNext(wanted: RegExp | string, acrossLines = false): string | undefined {
    const start = this.at;
    this.skip(acrossLines);
    const found = this.take(wanted);
    if (found === undefined) this.at = start;
    return found;
  }

  expect(wanted: string): void {
    if (!this.takeNext(wanted, true)) this.report(`"${wanted}" is missing`);
  }

  /** Moves past blanks and comments. */
  skip(acrossLines = false): void {
    for (;;) {
      if (this.take("<#")) this.takeThrough("#>");
      else if (!this.take(BLANK) && !(acrossLines && this.take(NEWLINES))) return;
    }
  }

  /** The text before `closer`. */
  takeThrough(closer: string): string {
    const [start, found] = [this.at, this.text.indexOf(closer, this.at)];
    this.at = found < 0 ? this.text.length : found + closer.length;
    if (found < 0) this.report(`"${closer}" is missing`);
    return this.source.slice(start, found < 0 ? undefined : found);
  }

  report(detail: string, pos = this.at): void {
    const end = Math.min(Math.max(this.at, pos + 1), this.text.length);
    if (this.problems.length < MOST_PROBLEMS) this.problems.push({ pos: Math.min(pos, end - 1), end, detail });
  }

  nested<T>(parse: () => T): T {
    if (++this.#depth > SHELL_LIMITS.depth) throw new TooDeep();
    const parsed = parse();
    this.#depth--;
    return parsed;
  }
}
