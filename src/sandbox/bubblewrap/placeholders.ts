// Only what exists can be mounted on, so what a profile names is made first. A placeholder only keeps a command from
// taking its name, and goes when the sandbox does.
import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import type { Profile } from "../../policy/profile/types.js";
import type { Holder } from "./holder.js";

/** The mark of a placeholder. */
const STICKY = 0o1000;

export function makeAbsent({ absent, areas, readOnly }: Profile, holder: Holder): void {
  for (const { from } of areas) if (from && !existsSync(from)) mkdirSync(from, { recursive: true, mode: 0o700 });
  for (const { path, isFile, isExpected } of absent) {
    // Another call may have made it since the profile was.
    if (lstatSync(path, { throwIfNoEntry: false })) continue;
    const mark = isExpected ? 0 : STICKY;
    // To git, a `commondir` of "." means the same as none.
    const content = !isExpected && basename(path) === "commondir" ? ".\n" : "";
    if (isFile) writeFileSync(path, content, { mode: 0o666 | mark, flag: "wx" });
    else mkdirSync(path, { mode: 0o777 | mark });
  }
  for (const path of readOnly) {
    const { mode, ino } = lstatSync(path);
    if (mode & STICKY) holder.removeAtEnd(path, ino);
  }
}
