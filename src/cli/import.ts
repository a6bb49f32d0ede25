import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { detectFormat, importPolicy } from "../import/import.js";
import { EXIT, note, printJson, writeJson } from "./output.js";
import { readSourceFile } from "./policy-options.js";

const FORMATS = ["claude", "opencode"] as const;

/** Takes `FILE` or `FORMAT FILE`. */
export function importCommand(
  first: string | undefined,
  second: string | undefined,
  flags: { json?: boolean },
): number {
  const named = FORMATS.find((format) => format === first);
  if (!named && second !== undefined) throw new Error(`the format must be claude or opencode, not ${first}`);
  const file = named ? second : first;
  if (file === undefined) throw new Error("name the file to import, as in: pi-permit import .claude/settings.json");
  const source = readSourceFile(file);
  if (source.unreadable) throw new Error(`${file} cannot be read: ${source.unreadable}`);
  const format = named ?? detectFormat(source.text);
  if (!format) throw new Error(`${file} holds the permissions of neither Claude Code nor OpenCode`);
  // In Claude Code's user settings, `/x` is relative to their folder.
  const root = dirname(resolve(file)) === join(homedir(), ".claude") ? "~/.claude" : ".";
  const imported = importPolicy(format, source.text, { name: file, root });
  for (const text of imported.notes) note(`No exact equivalent: ${text}`);
  if (flags.json) printJson(imported);
  else writeJson(imported.text);
  return imported.notes.length > 0 ? EXIT.findings : EXIT.ok;
}
