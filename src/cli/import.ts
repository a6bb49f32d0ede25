import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { FORMAT_NAMES, type ImportFormat } from "../import/formats.js";
import { detectFormats, importPolicy, whyNoFormat } from "../import/import.js";
import { EXIT, note, printJson, writeJson } from "./output.js";
import { readSourceFile } from "./policy-options.js";

const FORMATS = ["claude", "opencode"] as const;

function onlyFormat(text: string, file: string): ImportFormat {
  const [format, another] = detectFormats(text, file);
  if (!format) throw new Error(whyNoFormat(text, file));
  if (format === "pi-permit") throw new Error(`${file} is a pi-permit config already, so use it as it is`);
  if (!another) return format;
  const owner = `${FORMAT_NAMES[format]}'s`;
  throw new Error(
    `${file} may be ${owner} or a pi-permit config, which needs no import. If it is ${owner}, name the format: pi-permit import ${format} FILE`,
  );
}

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
  const format = named ?? onlyFormat(source.text, file);
  // In Claude Code's user settings, `/x` is relative to their folder.
  const root = dirname(resolve(file)) === join(homedir(), ".claude") ? "~/.claude" : ".";
  const imported = importPolicy(format, source.text, { name: file, root });
  for (const text of imported.notes) note(`No exact equivalent: ${text}`);
  if (flags.json) printJson(imported);
  else writeJson(imported.text);
  return imported.notes.length > 0 ? EXIT.findings : EXIT.ok;
}
