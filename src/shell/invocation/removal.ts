// Whether what a command removes can be got back.

import { flatMap } from "../../basics/lists.js";
import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { shellPlace } from "../../paths/shell-path.js";
import { childPath, isWithin, parentPath, splitPath } from "../../paths/syntax.js";
import { isTemporary, temporaryDirectories } from "../../paths/temporary.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { UsedFile } from "../../programs/usage.js";
import type { Context } from "../context.js";
import { pathOf } from "../path-of.js";
import type { Listed } from "../types.js";

/** Whether removing it loses the project, its history, or something that is not the project's at all. */
function isIrreplaceable(disk: Disk, path: string, { word, use }: UsedFile): boolean {
  const { platform } = disk;
  const place = shellPlace(disk, path);
  // Removing a link leaves its target alone, unless a slash follows the name.
  const isLink = disk.kind(place.path) === "link" && !/[\\/]$/.test(word.text);
  const removed = (isLink ? undefined : place.real) ?? place.path;
  const projects = [disk.cwd, disk.resolve(disk.cwd).path];
  const isInside = projects.some((project) => isWithin(removed, project, platform));
  // Without `-r` only an empty folder can go.
  if (use === "remove") return !isInside && !isTemporary(disk, removed) && (isLink || !place.isDirectory);
  // Other programs keep their files in the temporary directory too.
  const isEveryEntry =
    word.fromStar && [...projects, ...temporaryDirectories(disk)].includes(parentPath(removed, platform));
  if (isEveryEntry || projects.some((project) => isWithin(project, removed, platform))) return true;
  return isInside ? splitPath(removed, platform).includes(".git") : !isTemporary(disk, removed);
}

/** On another machine we can only go by the name. A single file with a relative name is likely the project's own. */
function isIrreplaceableElsewhere({ name, use }: UsedFile): boolean {
  const isTemporaryThere = /^\/tmp\/[^\0*/]/.test(name) && !name.includes("..");
  return !isTemporaryThere && (use === "remove-tree" || /^[/~]/.test(name));
}

/** The folders that a name comes from, where `find` or its like hands it on through a pipe, `-exec` or `$(…)`. */
function sourcesOf({ name, word }: UsedFile, { handedOn, analysis, dialect }: Context): readonly Listed[] {
  if (name !== UNKNOWN) return [];
  return dialect === "bash" && /\$\(|`/.test(word.raw) ? analysis.captured : handedOn;
}

/** A variable may be empty, and then `build/$name` is all of `build`. */
const UNKNOWN_NAMES_AT_END = /([\\/]\0[\0*]*)+([\\/]\*?)?$/;

function effectsOfFile(file: UsedFile, directory: string, context: Context): EffectOrUnknown[] {
  if (context.isElsewhere) return isIrreplaceableElsewhere(file) ? ["destructive"] : [];
  const { disk } = context;
  const isTree = file.use === "remove-tree";
  const path = pathOf(context, file.name, directory);
  if (!path.startsWith(UNKNOWN)) {
    const widest = isTree ? path.replace(UNKNOWN_NAMES_AT_END, "/") : path;
    return isIrreplaceable(disk, widest, file) ? ["destructive"] : [];
  }
  const sources = sourcesOf(file, context);
  const isLost = (source: Listed): boolean =>
    source.path.startsWith(UNKNOWN) || isIrreplaceable(disk, childPath(source.path, UNKNOWN, disk.platform), file);
  if (sources.length > 0 ? sources.some(isLost) : isTree) return ["destructive", "unknown"];
  return isTree ? ["unknown"] : [];
}

/** `files` are the command's files once their wildcards are expanded. */
export const effectsOfRemoving = (files: readonly UsedFile[], directory: string, context: Context): EffectOrUnknown[] =>
  flatMap(files, (file) =>
    file.use === "remove" || file.use === "remove-tree" ? effectsOfFile(file, directory, context) : [],
  );
