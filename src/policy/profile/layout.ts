// Puts areas in order, and tells which one a path lies in. The sandbox runs only where `/` is the separator.
import type { Disk } from "../../paths/disk.js";
import type { Area, Profile } from "./types.js";

export const isAtOrBelow = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder === "/");

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/")) || "/";

export const byDepth = (a: { path: string }, b: { path: string }): number => a.path.length - b.path.length;

/** `areas` are in order, and the first is the root. */
export const areaAt = (areas: readonly Area[], path: string): Area =>
  areas.findLast((area) => isAtOrBelow(path, area.path)) as Area;

/** Whether the host's own files are there to be opened. */
export const isShown = ({ access, from }: Area): boolean => (access === "read" || access === "write") && !from;

export const isWritable = (area: Area): boolean => area.access === "write" && isShown(area);

const OPENNESS: Record<Area["access"], number> = { hidden: 0, private: 1, read: 2, write: 3 };

/** The sandbox has its own. */
export const isKernelPath = (path: string): boolean => /^\/(dev|proc|sys)(\/|$)/.test(path);

/** Follows links, and leaves out each area that changes nothing. Of two on one path, the more open one stays. */
export function layOut(disk: Disk, wanted: readonly Area[]): Pick<Profile, "areas" | "links"> {
  const real = wanted
    .map((area) => ({ ...area, path: disk.resolve(area.path).path }))
    .filter(({ path }) => !isKernelPath(path))
    .sort((a, b) => byDepth(a, b) || Number(!a.from) - Number(!b.from) || OPENNESS[a.access] - OPENNESS[b.access]);
  const areas: Area[] = [];
  for (const area of real) {
    if (areas.length === 0) {
      areas.push(area);
      continue;
    }
    const outer = areaAt(areas, area.path);
    const addsNothing = isShown(area)
      ? isShown(outer) && OPENNESS[area.access] <= OPENNESS[outer.access]
      : area.access === "hidden" && (outer.access === "hidden" || outer.from !== undefined);
    // A cache needs a folder to lie on, and none can be made in what is shown from the host.
    const hasNoRoom = area.from !== undefined && isShown(outer) && (isWritable(outer) || !disk.kind(area.path));
    if (addsNothing || hasNoRoom) continue;
    const same = areas.findIndex(({ path }) => path === area.path);
    if (same < 0) areas.push(area);
    else areas[same] = area;
  }

  const links: Profile["links"] = [];
  for (const { path } of wanted.filter(isShown).sort(byDepth)) {
    const target = disk.resolve(path).path;
    const isLost = target !== path && !isShown(areaAt(areas, path)) && !areaAt(areas, path).from;
    if (isLost && !links.some((link) => isAtOrBelow(path, link.path))) links.push({ path, target });
  }
  return { areas, links };
}
