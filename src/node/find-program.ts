// Finds a program that we start unasked, or leave for another to start.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { isPathWithinDirectory } from "../engine/path.js";

export const realPath = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);

/** Those on `PATH` that no project can have put there, in order. A folder that holds the home directory is no project. */
export function* programsOnPath(names: readonly string[], untrusted: readonly string[]): Generator<string, undefined> {
  const { platform } = process;
  const projects = untrusted
    .flatMap((folder) => [folder, realPath(folder)])
    .filter((folder) => !isPathWithinDirectory(homedir(), folder, platform));
  const isTrusted = (path: string): boolean => !projects.some((each) => isPathWithinDirectory(path, each, platform));
  for (const folder of (process.env.PATH ?? "").split(delimiter)) {
    if (!isAbsolute(folder) || folder.includes("node_modules")) continue;
    for (const path of names.map((name) => join(folder, name)))
      if (existsSync(path) && isTrusted(path) && isTrusted(realPath(path))) yield path;
  }
}
