import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type ImportFormat, importPolicy } from "../import/import.js";
import { EXIT, note, printJson } from "./output.js";
import { readSourceFile } from "./policy-options.js";

export function importCommand(format: ImportFormat, file: string, flags: { json?: boolean }): number {
  const source = readSourceFile(file);
  if (source.unreadable) throw new Error(`${file} cannot be read: ${source.unreadable}`);
  // In Claude Code's user settings, `/x` is relative to their folder.
  const root = dirname(resolve(file)) === join(homedir(), ".claude") ? "~/.claude" : ".";
  const imported = importPolicy(format, source.text, { name: file, root });
  for (const text of imported.notes) note(`No exact equivalent: ${text}`);
  if (flags.json) printJson(imported);
  else process.stdout.write(imported.text);
  return imported.notes.length > 0 ? EXIT.findings : EXIT.ok;
}
