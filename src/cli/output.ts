import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import type { Writable } from "node:stream";
import picocolors from "picocolors";
import { type Diagnostic, formatDiagnostic } from "../config/types.js";
import type { Paint } from "../report/explain.js";
import { visible } from "../report/printable.js";

export const EXIT = { ok: 0, findings: 1, usage: 2, allow: 0, deny: 1, ask: 3 } as const;

// picocolors' own test would also colour a pipe on Windows and in CI, where a script may be reading the answer.
const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const hasColour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY && TERM !== "dumb");

const { bold, dim, green, red, yellow } = picocolors.createColors(Boolean(hasColour));

const strong = (colour: (text: string) => string) => (text: string) => bold(colour(text));

const STYLES = { allow: strong(green), ask: strong(yellow), deny: strong(red), dim, bold };

/** Stands for the escape that starts a colour until the text is printed, where every other one is made visible. */
const OUR_ESCAPE = `<${Math.random()}>`;

export const paint: Paint = (style, text) => STYLES[style](visible(text)).replaceAll("\x1b", OUR_ESCAPE);

/** A failure becomes the stream's `error` event. */
function writerTo(stream: Writable & { fd: number }): (text: string) => void {
  // A pipe or a terminal.
  if (stream instanceof Socket) return (text) => void stream.write(text);
  // Node's stream does not notice when a file takes only part of the text, as on a disk that fills up.
  return (text) => {
    try {
      writeFileSync(stream.fd, text);
    } catch (error) {
      stream.emit("error", error);
    }
  };
}

export const writeOut = writerTo(process.stdout);
export const writeErr = writerTo(process.stderr);

export const print = (text: string): void => writeOut(`${visible(text).replaceAll(OUR_ESCAPE, "\x1b")}\n`);

/** JSON leaves some control characters and invisible marks raw in its strings. Escaped, they parse as the same text. */
export function writeJson(text: string): void {
  const escaped = (char: string): string =>
    char
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join("");
  writeOut(text.replace(/[^\n -~]/gu, (char) => (visible(char) === char ? char : escaped(char))));
}

export const printJson = (value: unknown): void => writeJson(`${JSON.stringify(value)}\n`);

export const note = (text: string): void => writeErr(`${visible(text)}\n`);

export function noteDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) note(formatDiagnostic(diagnostic));
}
