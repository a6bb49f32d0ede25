// The files and folders on this machine that one of Pi's `settings.json` files has it load code from.
import { isRecord } from "../../basics/records.js";
import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { childPath, parentPath } from "../../paths/syntax.js";
import { absoluteToolPath, withPlainSpaces } from "./tool-path.js";

/** In `extensions`, these only choose among the files that other entries name. */
const FILTER = /^[!+-]|[*?]/;
const NOT_LOCAL = /^\s*(npm|git|github|https?|ssh|builtin):/;
/** npm links to such a folder, or installs such a tarball again. */
const LOCAL_TO_NPM = /^npm:.+?@file:(?:\/\/)?(.+)/s;

/** Pi loads nothing from a file that it cannot parse. */
function settingsIn(text: string | undefined): Record<string, unknown> {
  try {
    const settings: unknown = JSON.parse(text ?? "{}");
    return isRecord(settings) ? settings : {};
  } catch {
    return {};
  }
}

const textsOf = (list: unknown): string[] =>
  (Array.isArray(list) ? list : [])
    .map((entry) => (isRecord(entry) ? entry.source : entry))
    .filter((entry) => typeof entry === "string" && !entry.includes(UNKNOWN));

export function localExtensions(disk: Disk, settingsFile: string): { extensions: string[]; packages: string[] } {
  const { extensions, packages } = settingsIn(disk.read(settingsFile));
  const folder = parentPath(settingsFile, disk.platform);
  // Up to 1.10, Pi makes Unicode spaces plain here too.
  const from = (base: string, entry: string): string[] =>
    [...new Set([entry, withPlainSpaces(entry)])].map((text) => absoluteToolPath(text.trim(), { ...disk, cwd: base }));
  return {
    extensions: textsOf(extensions).flatMap((entry) => (FILTER.test(entry) ? [] : from(folder, entry))),
    packages: textsOf(packages).flatMap((entry) => {
      const linked = LOCAL_TO_NPM.exec(entry)?.[1];
      if (linked !== undefined) return from(childPath(folder, "npm", disk.platform), linked);
      return NOT_LOCAL.test(entry) ? [] : from(folder, entry);
    }),
  };
}
