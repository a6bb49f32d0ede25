// Only what exists can be mounted on. What a call or git would make anyway is made first. Any other name that must stay
// free gets no stand-in, which would show in the project, and is watched instead.
import { randomUUID } from "node:crypto";
import { existsSync, linkSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { codeOf } from "../basics/errors.js";
import { isAtOrBelow } from "../policy/profile/layout.js";
import type { Profile } from "../policy/profile/types.js";
import { readPlainFile } from "./git-settings.js";

/**
 * A `commondir` in git's directory would have git take its settings and hooks from anywhere, at any moment, so watching
 * comes too late. This one leads to the directory itself, which is the same as none. Git never spells it so.
 */
const NOWHERE_ELSE = "./.";

export function isOurPointer(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size === NOWHERE_ELSE.length && readFileSync(path, "utf8") === NOWHERE_ELSE;
}

/** An empty one would break git, so it gets its name only once it is written. */
function makePointer(path: string): void {
  const draft = `${path}.${randomUUID().slice(0, 8)}.lock`;
  try {
    writeFileSync(draft, NOWHERE_ELSE, { flag: "wx" });
    linkSync(draft, path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Gives the read-only paths that are still absent. */
export function makeAbsent(
  { absent, areas, readOnly, repository }: Profile,
  holder: { removeAtEnd(path: string, inode: number): void },
): string[] {
  for (const { from } of areas) if (from && !existsSync(from)) mkdirSync(from, { recursive: true, mode: 0o700 });
  const isGits = (path: string): boolean => repository !== undefined && isAtOrBelow(path, repository.commonDirectory);
  const pointer = `${repository?.commonDirectory}/commondir`;
  // Beside any `commondir`, git passes over these two settings. It would take a bare repository for a folder of files.
  const mayPoint = (): boolean =>
    !/^\s*(bare\s*(=\s*(true|yes|on|1)\s*)?$|worktree\s*=)/im.test(
      readPlainFile(`${repository?.commonDirectory}/config`) ?? "",
    );
  const reserved: string[] = [];
  for (const { path, isFile, isExpected } of absent) {
    if (path === pointer ? !mayPoint() : !isExpected && !isGits(path)) reserved.push(path);
    // Another call may have made it since the profile was.
    else if (lstatSync(path, { throwIfNoEntry: false })) continue;
    else if (path === pointer) makePointer(path);
    else if (isFile) writeFileSync(path, "", { flag: "wx" });
    else mkdirSync(path);
  }
  if (readOnly.includes(pointer) && isOurPointer(pointer)) holder.removeAtEnd(pointer, lstatSync(pointer).ino);
  return reserved.filter((path) => readOnly.includes(path));
}
