// A sed script can read files, write them and run commands. This finds where it does.
import { UNKNOWN } from "../../basics/unknown.js";
import type { FileUse, Meaning } from "../spec.js";

/** The offset just past the next unescaped `delimiter`. In a regular expression, brackets may hold one. */
function skipDelimited(script: string, start: number, delimiter: string, isRegex: boolean): number {
  for (let at = start; at < script.length; at++) {
    if (script[at] === delimiter) return at + 1;
    if (script[at] === "\\") at++;
    else if (isRegex && script[at] === "[") {
      at += (/^\[\^?\]?(\[:\w+:\]|[^\]\n])*\]/.exec(script.slice(at, at + 256))?.[0].length ?? 1) - 1;
    }
  }
  return script.length;
}

export function sedScript(script: string): Meaning {
  const files: { name: string; use: FileUse }[] = [];
  let doubt = script === UNKNOWN ? "its sed script is computed" : undefined;
  let at = 0;
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const text = pattern.exec(script)?.[0] ?? "";
    at += text.length;
    return text;
  };
  const restOfLine = (): string => take(/[^\n]*/y).trim();
  while (at < script.length) {
    const command = script.charAt(at++);
    if (command === "/") at = skipDelimited(script, at, "/", true);
    else if (command === "\\") at = skipDelimited(script, at + 1, script.charAt(at), true);
    else if (command === "s" || command === "y") {
      const delimiter = script.charAt(at);
      at = skipDelimited(script, skipDelimited(script, at + 1, delimiter, command === "s"), delimiter, false);
      // A `w` or `e` flag is left for the next round, which reads it as the command of that name.
      take(/[gpiImM\d]*/y);
    } else if (command === "e") doubt = "its sed script runs a command";
    else if ("rRwW".includes(command))
      files.push({ name: restOfLine(), use: /r/i.test(command) ? "read" : "redirect" });
    else if ("aic".includes(command)) while (restOfLine().endsWith("\\")) at++;
    else if (command === "#") restOfLine();
    else if (":btT".includes(command)) take(/[ \t]*[^\s;]*/y);
  }
  return { files, doubt };
}
