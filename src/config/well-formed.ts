// The fast path "well-formed JSON": one pass that builds only what the config's readers look at.
// Its condition is a text within the limits that has no fault. It may have comments and trailing commas. For any other text
// it gives up, and json.ts finds the fault and reads what it can.
import { CONFIG_LIMITS, PATTERN_DEPTH } from "./limits.js";
import type { Entry, Tree } from "./tree.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
const PLAIN_CHARACTERS = /[^"\\\x00-\x1f]*/y;
/** Nearly all of a large file is such entries: `"git *": "allow",`. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above
const RULE_AND_COMMA = /"[^"\\\x00-\x1f]*": ?"(?:allow|ask|deny)",[ \t\r\n]*/y;
const REST_OF_LINE = /[^\r\n]*/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;

const codeOf = (char: string): number => char.charCodeAt(0);
const [SPACE, TAB, LINE_FEED, RETURN] = [codeOf(" "), codeOf("\t"), codeOf("\n"), codeOf("\r")];
const [QUOTE, BACKSLASH, SLASH, COLON, COMMA] = [codeOf('"'), codeOf("\\"), codeOf("/"), codeOf(":"), codeOf(",")];
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [codeOf("{"), codeOf("}"), codeOf("["), codeOf("]")];

/** `JSON.parse` throws the same type for a bad escape. */
function giveUp(): never {
  throw new SyntaxError("The text is not well formed");
}

/** The fast path "run of rules": one search for each `RULE_AND_COMMA` in a row. Returns where the run ends. */
function readRun(text: string, start: number, entries: Entry[]): number {
  let offset = start;
  for (RULE_AND_COMMA.lastIndex = start; RULE_AND_COMMA.test(text); offset = RULE_AND_COMMA.lastIndex) {
    const keyEnd = text.indexOf('"', offset + 1);
    const at = text[keyEnd + 2] === " " ? keyEnd + 3 : keyEnd + 2;
    // The search has checked the word, so a letter tells which it is.
    const value = text[at + 1] === "d" ? "deny" : text[at + 2] === "s" ? "ask" : "allow";
    entries.push({ key: text.slice(offset + 1, keyEnd), offset, value: { type: "string", offset: at, value } });
    if (entries.length > CONFIG_LIMITS.rules) giveUp();
  }
  return offset;
}

class Reader {
  private at: number;
  private patterns = 0;

  constructor(private readonly text: string) {
    this.at = text.startsWith("\ufeff") ? 1 : 0;
  }

  document(): Tree {
    const root = this.value(0);
    return this.peek() < 0 ? root : giveUp();
  }

  /** Skips white space and comments. Returns the code of the character after them, or -1 at the end. */
  private peek(): number {
    const { text } = this;
    while (this.at < text.length) {
      const code = text.charCodeAt(this.at);
      if (code === SPACE || code === LINE_FEED || code === RETURN || code === TAB) this.at++;
      else if (code === SLASH) this.skipComment();
      else return code;
    }
    return -1;
  }

  private skip(sticky: RegExp): void {
    sticky.lastIndex = this.at;
    this.at = sticky.test(this.text) ? sticky.lastIndex : giveUp();
  }

  private skipComment(): void {
    if (this.text.startsWith("//", this.at)) this.skip(REST_OF_LINE);
    else {
      const end = this.text.startsWith("/*", this.at) ? this.text.indexOf("*/", this.at + 2) : -1;
      this.at = end < 0 ? giveUp() : end + 2;
    }
  }

  private take(code: number): boolean {
    const isNext = this.peek() === code;
    if (isNext) this.at++;
    return isNext;
  }

  /** `depth` counts the objects and lists that the value is in. */
  private value(depth: number): Tree {
    const code = this.peek();
    const offset = this.at;
    if (code === QUOTE) return { type: "string", offset, value: this.string() };
    if (code !== OPEN_BRACE && code !== OPEN_BRACKET) return this.literal();
    if (depth >= CONFIG_LIMITS.depth) giveUp();
    this.at++;
    return code === OPEN_BRACE
      ? { type: "object", offset, entries: this.entries(depth + 1) }
      : { type: "array", offset, children: this.items(depth + 1) };
  }

  private literal(): Tree {
    const offset = this.at;
    this.skip(LITERAL);
    const value: unknown = JSON.parse(this.text.slice(offset, this.at));
    return { type: value === null ? "null" : typeof value === "number" ? "number" : "boolean", offset, value };
  }

  private string(): string {
    const { text } = this;
    const start = this.at++;
    let hasEscape = false;
    for (this.skip(PLAIN_CHARACTERS); text.charCodeAt(this.at) === BACKSLASH; this.skip(PLAIN_CHARACTERS)) {
      hasEscape = true;
      this.at += 2;
    }
    if (text.charCodeAt(this.at++) !== QUOTE) giveUp();
    return hasEscape ? JSON.parse(text.slice(start, this.at)) : text.slice(start + 1, this.at - 1);
  }

  private entries(depth: number): Entry[] {
    const entries: Entry[] = [];
    while (this.peek() === QUOTE) {
      const offset = this.at;
      if (depth === PATTERN_DEPTH) this.at = readRun(this.text, offset, entries);
      if (this.at > offset) continue;
      const key = this.string();
      if (!this.take(COLON) || entries.length > CONFIG_LIMITS.rules) giveUp();
      entries.push({ key, offset, value: this.value(depth) });
      if (!this.take(COMMA)) break;
    }
    if (depth === PATTERN_DEPTH) this.patterns += entries.length;
    return this.patterns <= CONFIG_LIMITS.rules && this.take(CLOSE_BRACE) ? entries : giveUp();
  }

  private items(depth: number): Tree[] {
    const items: Tree[] = [];
    while (this.peek() !== CLOSE_BRACKET) {
      items.push(this.value(depth));
      if (!this.take(COMMA)) break;
    }
    return this.take(CLOSE_BRACKET) ? items : giveUp();
  }
}

export function readWellFormed(text: string): Tree | undefined {
  try {
    return new Reader(text).document();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
