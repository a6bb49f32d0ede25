// cmd's text to a tree. Carets are gone from its tokens, but quotes are not, since each command reads those in its own way.

import { OutOfBudget, SHELL_LIMITS, TOO_DEEP } from "../budgets.js";
import { type Context, cannotRead } from "../context.js";
import { spanOf } from "../spans.js";
import type { Span } from "../types.js";

/** `gap` is the blank space after it, which `set` keeps. */
export type Token = { raw: string; gap: string; span: Span };

export type Redirect = { operator: string; target: Token };

export type Loop = { type: "for"; options: Token[]; variable: string; items: Token[]; body: Node };

export type Node =
  | { type: "command"; tokens: Token[]; redirects: Redirect[] }
  | { type: "block"; body: Node; redirects: Redirect[] }
  | { type: "chain"; operator: Operator; parts: Node[] }
  | { type: "if"; tested: Token | undefined; branches: Node[] }
  | Loop;

/** From the loosest to the tightest. */
const OPERATORS = ["&", "||", "&&", "|"] as const;
export type Operator = (typeof OPERATORS)[number];

const SIGNS: Record<Operator, RegExp> = { "&": /&(?!&)|\n/y, "||": /\|\|/y, "&&": /&&/y, "|": /\|(?!\|)/y };
const BLANK = /[^\S\n]*/y;
const BEFORE_COMMAND = /[\s@,;=]*/y;
const BEFORE_TARGET = /(?:[^\S\n]|[,;=])*/y;
const REDIRECT = /\d?(?:>>|>|<)(&\s*\d)?/y;
/** A variable's name may hold brackets, as `%ProgramFiles(x86)%` does. */
const PIECE = /"[^"\n]*"?|\^[\s\S]?|%\w+\(x86\)%|[^\s"^&|<>),;=%]+|[%),;=]/iy;
const COMPARISON = /==|(?:equ|neq|lss|leq|gtr|geq)(?=\s)/iy;

class Parser {
  readonly #context: Context;
  #at = 0;
  #depth: number;
  #openBrackets = 0;

  constructor(context: Context) {
    this.#context = context;
    this.#depth = context.depth;
  }

  script(): Node {
    const parts = [this.#chain()];
    // What is left is still searched, since it may hold something that is denied.
    while (this.#at < this.#context.source.length) {
      this.#fail();
      const start = this.#at;
      parts.push(this.#chain());
      if (this.#at === start) this.#at++;
    }
    return { type: "chain", operator: "&", parts };
  }

  #span(pos: number): Span {
    return spanOf(this.#context, { pos, end: this.#at });
  }

  #fail(): void {
    this.#context.budgets.spendOrStop("steps", 1, this.#span(this.#at));
    cannotRead(this.#context, this.#span(0), "it is beyond the cmd syntax that is understood");
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#context.source)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  #next(pattern: RegExp): string | undefined {
    this.#take(BLANK);
    return this.#take(pattern);
  }

  /** `stops` are the signs that end it, besides blanks and operators. */
  #token(stops = ""): Token | undefined {
    this.#take(BLANK);
    const start = this.#at;
    const ends = this.#openBrackets > 0 ? `${stops})` : stops;
    let raw = "";
    while (!ends.includes(this.#context.source.charAt(this.#at))) {
      const piece = this.#take(PIECE);
      if (piece === undefined) break;
      // An escaped quote opens nothing for cmd, but it does for the program.
      if (piece === '^"' || piece === "^\n") this.#fail();
      raw += piece[0] === "^" ? piece.slice(1) : piece;
    }
    if (this.#at === start) return undefined;
    const span = this.#span(start);
    return { raw, span, gap: this.#take(BLANK) ?? "" };
  }

  #chain(level = 0): Node {
    const operator = OPERATORS[level];
    if (!operator) return this.#statement();
    const parts = [this.#chain(level + 1)];
    while (this.#next(SIGNS[operator])) parts.push(this.#chain(level + 1));
    return parts.length > 1 ? { type: "chain", operator, parts } : (parts[0] as Node);
  }

  #nested(): Node {
    if (++this.#depth > SHELL_LIMITS.depth) {
      this.#context.budgets.reportLimit(this.#span(0), TOO_DEEP);
      throw new OutOfBudget();
    }
    const node = this.#chain();
    this.#depth--;
    return node;
  }

  #redirects(redirects: Redirect[] = []): Redirect[] {
    for (let operator = this.#next(REDIRECT); operator; operator = this.#next(REDIRECT)) {
      if (operator.includes("&")) continue;
      this.#take(BEFORE_TARGET);
      const target = this.#token(",;=");
      if (target) redirects.push({ operator, target });
      else this.#fail();
    }
    return redirects;
  }

  #statement(): Node {
    this.#context.budgets.spendOrStop("commands", 1, this.#span(this.#at));
    this.#take(BEFORE_COMMAND);
    if (this.#take(/if(?=[\s,;=/])/iy)) return this.#condition();
    if (this.#take(/for(?=[\s,;=/])/iy)) return this.#loop();
    const redirects = this.#redirects();
    this.#take(/(?:[^\S\n]|[@,;=])*/y);
    if (this.#take(/\(/y)) {
      this.#openBrackets++;
      const body = this.#nested();
      this.#openBrackets--;
      if (!this.#next(/\)/y)) this.#fail();
      return { type: "block", body, redirects: this.#redirects(redirects) };
    }
    const tokens: Token[] = [];
    for (let token = this.#token(); token; token = this.#token()) {
      tokens.push(token);
      this.#redirects(redirects);
    }
    return { type: "command", tokens, redirects };
  }

  /** Its command is all the rest of the line, or what comes before an `else`. */
  #condition(): Node {
    this.#next(/\/i\s/iy);
    this.#next(/not\s/iy);
    const test = this.#next(/(?:exist|defined|errorlevel|cmdextversion)\s/iy);
    const operand = this.#token(",;=");
    if (!operand || !(test || (this.#next(COMPARISON) && this.#token(",;=")))) this.#fail();
    const branches = [this.#nested()];
    if (this.#next(/else(?=[\s(])/iy)) branches.push(this.#nested());
    return { type: "if", tested: /^exist/i.test(test ?? "") ? operand : undefined, branches };
  }

  #loop(): Node {
    const options: Token[] = [];
    const variableAndSet = /%%?\S\s+in\s*\(/iy;
    let head = this.#next(variableAndSet);
    while (!head) {
      const option = this.#token();
      if (!option) break;
      options.push(option);
      head = this.#next(variableAndSet);
    }
    const items: Token[] = [];
    for (let item = this.#token(")"); item; item = this.#token(")")) items.push(item);
    if (!head || !this.#next(/\)\s*do(?=[\s(@])/iy)) this.#fail();
    return { type: "for", options, variable: head?.replace(/^%%?/, "").charAt(0) ?? "", items, body: this.#nested() };
  }
}

export const parseCmd = (context: Context): Node => new Parser(context).script();
