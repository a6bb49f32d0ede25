// A sed script can read files, write them and run commands. This reads it command by command to find where it does.
import type { FileUse, Meaning } from "../spec.js";

const BLANKS = /[ \t]*/y;
/** `\0` is text that is only known at run time, as in `"${n}p"`. Unless it is a number, the effects are unknown. */
const LINE_NUMBER = /[+~]?[\d\0]+(?:~\d+)?|\$/y;
/** It may hold the delimiter, and a backslash in it is plain. `[[.].]]` is one bracket expression. */
const BRACKETS = /\[(?:\^\]?|\]|(?![\]^]))(?:\[:\w+:\]|\[\.[^.\n]\.\]|\[=[^=\n]=\]|\[(?![:.=])|[^[\]\n])+\]/y;
const LONE_BRACKET = /\[\^?\]\]/y;
const END_OF_COMMAND = /[ \t]*(?:[;\n]|(?=[}#])|$)/y;

class Script {
  private at = 0;
  readonly files: { name: string; use: FileUse }[] = [];
  runs = false;

  constructor(private readonly text: string) {}

  /** False at the first thing that is not understood. */
  read(): boolean {
    for (this.take(/[\s;]*/y); this.at < this.text.length; this.take(/[\s;]*/y)) {
      if (!this.address() || (this.take(/[ \t]*,[ \t]*/y) && !this.address())) return false;
      this.take(/[ \t!]*/y);
      if (!this.command(this.text.charAt(this.at++))) return false;
    }
    return true;
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private delimiter(): string | undefined {
    return this.take(/(?![[\]\\\n\0])\p{ASCII}/uy);
  }

  private upTo(delimiter: string | undefined, isRegex: boolean): boolean {
    while (delimiter && this.at < this.text.length && this.text[this.at] !== "\n") {
      if (isRegex && this.text[this.at] === "[") {
        if (!this.take(LONE_BRACKET) && !this.take(BRACKETS)) return false;
        continue;
      }
      const character = this.text[this.at++];
      if (character === delimiter) return true;
      if (character === "\\") this.at++;
    }
    return false;
  }

  private address(): boolean {
    const opening = this.take(/[/\\]/y);
    if (opening && !this.upTo(opening === "/" ? "/" : this.delimiter(), true)) return false;
    this.take(opening ? /[ \tIM]*/y : LINE_NUMBER);
    return true;
  }

  private ends(): boolean {
    return this.take(END_OF_COMMAND) !== undefined;
  }

  private file(use: FileUse): boolean {
    this.take(BLANKS);
    const name = this.take(/[^\n]+/y);
    if (name) this.files.push({ name, use });
    return name !== undefined;
  }

  private substitution(): boolean {
    const delimiter = this.delimiter();
    if (!this.upTo(delimiter, true) || !this.upTo(delimiter, false)) return false;
    if (this.take(/[gpiImMe\d \t]*/y)?.includes("e")) this.runs = true;
    return this.take(/w/y) ? this.file("redirect") : this.ends();
  }

  /** A label ends at `;` for GNU, and with its line for BSD. They part ways if that line holds a `#` or is continued. */
  private label(): boolean {
    this.take(/[ \t]*[^\s;}#]*/y);
    return this.take(/#|[^\n]{0,4096}\\(?:\n|$)/y) === undefined;
  }

  private command(letter: string): boolean {
    if (letter === "{") return true;
    if (letter === "s") return this.substitution();
    if (letter === "y") {
      const delimiter = this.delimiter();
      return this.upTo(delimiter, false) && this.upTo(delimiter, false) && this.ends();
    }
    if (/[rR]/.test(letter)) return this.file("read");
    if (/[wW]/.test(letter)) return this.file("redirect");
    if (/[:btTv]/.test(letter)) return this.label();
    if (/[aic]/.test(letter)) return this.take(/(?:\\[\s\S]?|[^\\\n]+)*/y) !== undefined;
    if (letter === "e") this.runs = true;
    if (/[e#]/.test(letter)) return this.take(/[^\n]*/y) !== undefined;
    if (/[lqQ]/.test(letter)) this.take(/[ \t]*\d*/y);
    return /[}=dDFgGhHlnNpPqQxz]/.test(letter) && this.ends();
  }
}

export function sedScript(text: string): Meaning {
  const script = new Script(text);
  const isUnderstood = script.read();
  const { files, runs } = script;
  if (runs) return { files, effect: "run", doubt: "its sed script runs a command" };
  // A number could end a part that a digit or a minus sign delimits. A negative one in front is an option that sed refuses.
  if (isUnderstood) return { files, takesAnyNumber: !/[sy\\][-\d]/.test(text) };
  return { files, doubt: text.includes("\0") ? "its sed script is computed" : "its sed script is not understood" };
}
