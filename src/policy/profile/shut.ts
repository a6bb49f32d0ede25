// A folder that cannot be looked into may hold denied files. One call could shut it with `chmod 0`, and the next open it
// again and find nothing masked. So it is masked whole.
import type { Disk } from "../../paths/disk.js";
import { areaAt, folderOf, isAtOrBelow, isKernelPath, isShown, isWritable } from "./layout.js";
import type { Area, Restrictions } from "./types.js";

/** A letter takes up to three bytes, and the kernel takes a path of up to 4,096. */
const LONGEST_PATH = 1300;

/** A path names nothing if it is too long, or has lost a byte that is not UTF-8. */
export const canName = (path: string): boolean => path.length <= LONGEST_PATH && !path.includes("\ufffd");

const nameable = (path: string): string => (canName(path) ? path : nameable(folderOf(path)));

/** `shut` are the folders that refused a look. It may grow meanwhile, since a folder above one may be shut too. */
export function maskShut(shut: ReadonlySet<string>, disk: Disk, areas: readonly Area[]): Restrictions {
  const found: Restrictions = { masks: [], readOnly: [], absent: [], notEnforced: [], problem: undefined };
  const project = disk.resolve(disk.cwd).path;
  const needed = [project, ...areas.filter(isShown).map(({ path }) => path)];
  for (const folder of shut) {
    const real = disk.resolve(folder).path;
    const { path, kind } = disk.resolve(nameable(real));
    const area = areaAt(areas, path);
    if (kind !== "directory" || !isShown(area) || isKernelPath(path)) continue;
    if (!needed.some((each) => isAtOrBelow(each, path))) found.masks.push({ path, isDirectory: true, isShut: true });
    // A folder of the system's, such as a `/home` of mode 711, was shut by no command and is left as it is.
    else if (path === project || isWritable(area) || area.search === "whole")
      found.problem = canName(real)
        ? `${path} cannot be searched for denied files; give yourself the permission to read and enter it`
        : `${real} cannot be masked, since its name is not UTF-8 or is too long; rename it`;
  }
  return found;
}
