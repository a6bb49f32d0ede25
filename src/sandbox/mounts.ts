// What it takes to enforce a profile with mounts. It only looks, and changes nothing.
import type { Disk } from "../paths/disk.js";
import { areaAt, folderOf, isAtOrBelow, isWritable } from "../policy/profile/layout.js";
import type { Profile } from "../policy/profile/types.js";

/** The time to set up grows with the square of this. */
const MOST_MOUNTS = 400;

/**
 * The writable folders that must keep their names, or a masked file could be moved to where no rule matches it. Each is
 * mounted on itself.
 */
export function pinsOf({ areas, masks, readOnly }: Profile, others: readonly string[] = []): string[] {
  const folders = new Set<string>();
  for (const path of [...masks.map(({ path }) => path), ...others, ...readOnly, ...areas.map(({ path }) => path)])
    for (let folder = folderOf(path); folder !== "/" && !folders.has(folder); folder = folderOf(folder))
      folders.add(folder);
  const isLoose = (folder: string): boolean => {
    const area = areaAt(areas, folder);
    return isWritable(area) && area.path !== folder && !readOnly.some((each) => isAtOrBelow(folder, each));
  };
  return [...folders].filter(isLoose).sort((a, b) => a.length - b.length);
}

/** As much of a profile as can be mounted. If that is not all of it, the result has a problem. */
export function mountable(profile: Profile): Profile {
  const { masks, readOnly, problem } = profile;
  const isUnmasked = (path: string): boolean => !masks.some((mask) => isAtOrBelow(path, mask.path));
  const part = {
    ...profile,
    masks: masks.slice(0, MOST_MOUNTS),
    readOnly: readOnly.slice(0, MOST_MOUNTS).filter(isUnmasked),
  };
  if (masks.length + readOnly.length + pinsOf(part).length <= MOST_MOUNTS) return part;
  const tooMany = `more than ${MOST_MOUNTS} files and folders would have to be held back; a rule on their folder takes one`;
  return { ...part, problem: problem ?? tooMany };
}

/** The file of git's settings, if it is guarded by a mount of its own. */
export const settingsOf = ({ repository, readOnly }: Profile): string | undefined =>
  readOnly.find((path) => path === `${repository?.commonDirectory}/config`);

/** A file that is shown with other contents. */
type Replaced = { path: string; content: string };

/** `git add -A` fails on a mask, and would commit a lent file, so git is told to ignore both. */
export function ignoreLines({ repository, masks, lent }: Profile): string[] {
  if (!repository) return [];
  return [...masks.map((mask) => mask.path), ...lent]
    .filter((ignored) => isAtOrBelow(ignored, repository.root))
    .map((ignored) =>
      ignored
        .slice(repository.root.length)
        .replace(/[\\*?[ ]/g, "\\$&")
        .replace(/[\r\n]/g, "?"),
    );
}

export function ignoringMasks(disk: Disk, profile: Profile): Replaced[] {
  const { repository, masks } = profile;
  if (!repository) return [];
  const path = `${repository.commonDirectory}/info/exclude`;
  const lines = ignoreLines(profile);
  const isPlainFile = disk.resolve(path).path === path && disk.kind(path) === "file";
  const isMasked = masks.some((mask) => isAtOrBelow(path, mask.path));
  return isPlainFile && !isMasked && lines.length > 0
    ? [{ path, content: [disk.read(path), ...lines, ""].join("\n") }]
    : [];
}
