// Looks on the disk for the files through which a program does more than its line says.

import { UNKNOWN } from "../../basics/unknown.js";
import { shellPlace } from "../../paths/shell-path.js";
import { baseName, childPath, isWithin, parentPath } from "../../paths/syntax.js";
import { givenIn } from "../../programs/given.js";
import { subcommandsOf } from "../../programs/line.js";
import type { Reading } from "../../programs/reading.js";
import type { Input, Loaded, Project, ProjectFile } from "../../programs/spec.js";
import type { UsedFile } from "../../programs/usage.js";
import type { Context } from "../context.js";
import { starMatcher } from "../expand/glob.js";
import { pathOf } from "../path-of.js";

/** Where a command is once it has followed its own options, such as `-C`. */
export const directoryOf = (files: readonly UsedFile[], start: string, context: Context): string =>
  files.reduce((from, { name, use }) => (use === "directory" ? pathOf(context, name, from) : from), start);

const unread = (path: string): ProjectFile => ({ path, text: () => undefined });

export function projectAt(directory: string, context: Context): Project {
  const { disk, analysis } = context;
  const { platform } = disk;
  const folded = (name: string): string => (platform === "linux" ? name : name.toLowerCase());
  const realPath = (path: string): string => {
    const place = shellPlace(disk, path);
    return place.real ?? place.path;
  };
  const written = analysis.files.flatMap(({ path, direction, effect }) =>
    direction === "read" || effect === "removed" || path.includes(UNKNOWN) ? [] : [realPath(path)],
  );

  function filesAt(name: string, folder: string): ProjectFile[] {
    const named = pathOf(context, name, folder);
    // In a folder that is not known, any file may be there.
    if (named.includes(UNKNOWN)) return [unread(name)];
    const wanted = /[\\/]\.{0,2}$/.test(named) ? realPath(named) : named;
    const [parent, last] = [realPath(parentPath(wanted, platform)), baseName(wanted, platform)];
    const matches = starMatcher(folded(last));
    const isWanted = (each: string): boolean => matches(folded(each));
    const made = written.filter((path) => parentPath(path, platform) === parent && isWanted(baseName(path, platform)));
    const there = (last.includes("*") ? disk.list(parent).filter(isWanted) : [last])
      .map((each) => childPath(parent, each, platform))
      .filter((path) => disk.resolve(path).kind);
    return [...made.map(unread), ...there.map((path) => ({ path, text: () => disk.read(path) }))];
  }

  const folderOf = (beside?: ProjectFile): string => (beside ? parentPath(beside.path, platform) : directory);

  function nearby(name: string, beside?: ProjectFile): ProjectFile[] {
    const start = folderOf(beside);
    if (start.includes(UNKNOWN)) return [unread(name)];
    const found: ProjectFile[] = [];
    const home = realPath(disk.home);
    // Every root holds the home directory, except another drive on Windows.
    for (
      let folder = realPath(start), below = "";
      folder !== below;
      [below, folder] = [folder, parentPath(folder, platform)]
    )
      if (!isWithin(home, folder, platform)) found.push(...filesAt(name, folder));
    return found;
  }

  return { at: (name, beside) => filesAt(name, folderOf(beside)), nearby };
}

/** A file that could make the command run code, or else one that could make it write. */
export function loadedFile(
  { line, usage }: Reading,
  input: Input,
  start: string,
  context: Context,
): { effect: Loaded["effect"]; path: string } | undefined {
  if (context.isElsewhere || !line.levels.some(({ command }) => command.loads)) return undefined;
  const project = projectAt(directoryOf(usage.files, start, context), context);
  const given = { ...givenIn(line, input), subcommands: subcommandsOf(line) };
  const found = line.levels
    .flatMap(({ command }) => command.loads ?? [])
    .flatMap(({ effect, find }) => {
      const file = find(project, given);
      return file ? [{ effect, path: file.path }] : [];
    });
  return found.find(({ effect }) => effect === "run") ?? found[0];
}

/** More programs take their arguments from `@file` than say so. `@types/node` and `@{u}` name no file, and pass. */
export function namesResponseFile({ line }: Reading, directory: string, context: Context): boolean {
  const isFile = (name: string): boolean => context.disk.resolve(pathOf(context, name, directory)).kind === "file";
  return !context.isElsewhere && line.words.some(({ text }) => /^@./.test(text) && isFile(text.slice(1)));
}
