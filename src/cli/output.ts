import { type Diagnostic, formatDiagnostic } from "../config/types.js";
import { NO_PAINT, type Paint } from "../report/explain.js";
import { visible } from "../report/printable.js";

export const EXIT = { ok: 0, findings: 1, usage: 2, allow: 0, deny: 1, ask: 3 } as const;

const STYLES = { allow: "1;32", ask: "1;33", deny: "1;31", dim: "2", bold: "1" };

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const hasColour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY && TERM !== "dumb");

export const paint: Paint = hasColour ? (style, text) => `\x1b[${STYLES[style]}m${text}\x1b[0m` : NO_PAINT;

export const print = (text: string): void => void process.stdout.write(`${text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value));

export const note = (text: string): void => void process.stderr.write(`${visible(text)}\n`);

export function noteDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) note(formatDiagnostic(diagnostic));
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
