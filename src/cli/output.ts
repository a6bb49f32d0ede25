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

export const paint: Paint = (style, text) => STYLES[style](text);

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

export const print = (text: string): void => writeOut(`${text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value));

export const note = (text: string): void => writeErr(`${visible(text)}\n`);

export function noteDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) note(formatDiagnostic(diagnostic));
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
