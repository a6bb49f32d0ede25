// Pi's saved trust decisions, read without starting Pi.

import { piFiles } from "../agents/pi/files.js";
import { relativeWithin } from "../engine/path.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { jsonObjectIn, readTextFile } from "./read-file.js";

export type Trust = { trusted: boolean; because: string };

/** The decision for the nearest folder at or above the project, else Pi's standing setting; undefined if Pi would ask. */
export function savedTrust(machine: Machine): Trust | undefined {
  const files = piFiles(machine);
  const project = openDisk(machine).resolve(machine.cwd).path;
  const [nearest] = Object.entries(jsonObjectIn(readTextFile(files.trust)) ?? {})
    .filter(
      ([folder, decision]) =>
        typeof decision === "boolean" && relativeWithin(project, folder, machine.platform) !== undefined,
    )
    .sort(([a], [b]) => b.length - a.length);
  if (nearest) return { trusted: nearest[1] === true, because: `Pi's saved decision for ${nearest[0]}` };
  const setting = jsonObjectIn(readTextFile(files.global.settings))?.defaultProjectTrust;
  if (setting !== "always" && setting !== "never") return undefined;
  return { trusted: setting === "always", because: `Pi's defaultProjectTrust is "${setting}"` };
}
