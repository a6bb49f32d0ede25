// Whether what a command removes can be got back.

import { flatMap } from "../../basics/lists.js";
import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { shellPlace } from "../../paths/shell-path.js";
import { isWithin, parentPath, splitPath } from "../../paths/syntax.js";
import { isTemporary } from "../../paths/temporary.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { UsedFile } from "../../programs/usage.js";
import type { Context } from "../context.js";
import { pathOf } from "../path-of.js";

/** Whether removing the tree loses the project, its history, or something that is not the project's at all. */
function isIrreplaceable(disk: Disk, path: string, { word }: UsedFile): boolean {
  const { platform } = disk;
  const place = shellPlace(disk, path);
  // Removing a link leaves its target alone, unless a slash follows the name.
  const isLink = disk.kind(place.path) === "link" && !/[\\/]$/.test(word.text);
  const removed = (isLink ? undefined : place.real) ?? place.path;
  const projects = [disk.cwd, disk.resolve(disk.cwd).path];
  const isEveryEntry = word.fromStar && projects.includes(parentPath(removed, platform));
  if (isEveryEntry || projects.some((project) => isWithin(project, removed, platform))) return true;
  if (projects.some((project) => isWithin(removed, project, platform)))
    return splitPath(removed, platform).includes(".git");
  return !isTemporary(disk, removed);
}

/** `files` are the command's files once their wildcards are expanded. */
export function effectsOfRemoving(files: readonly UsedFile[], directory: string, context: Context): EffectOrUnknown[] {
  if (context.isElsewhere) return [];
  return flatMap(files, (file): EffectOrUnknown[] => {
    if (file.use !== "remove-tree") return [];
    const path = pathOf(context, file.name, directory);
    if (path.startsWith(UNKNOWN)) return ["unknown"];
    return isIrreplaceable(context.disk, path, file) ? ["destructive"] : [];
  });
}
