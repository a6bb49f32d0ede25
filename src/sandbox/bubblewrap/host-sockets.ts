// A unix socket answers even on a read-only disk. Most of the host's lie in folders that are hidden, and the rest are masked.
import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { areaAt, isAtOrBelow, isKernelPath, isShown } from "../../policy/profile/layout.js";
import type { Mask, Profile } from "../../policy/profile/types.js";

/** `table` is a process's `mountinfo`. */
export const mountPointsIn = (table: string): string[] =>
  table
    .split("\n")
    .map((line) =>
      (line.split(" ")[4] ?? "").replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8))),
    );

function realSocket(path: string): string[] {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSocket() ? [realpathSync.native(path)] : [];
  } catch {
    return [];
  }
}

/** The kernel lists only those of our own network namespace, so a command's own sockets are not among them. */
export function hostSockets({ areas, masks }: Profile, cwd: string): Mask[] {
  // A name that starts with `@` is in no folder, and belongs to the namespace. A relative one is likeliest in the project.
  const bound = [...readFileSync("/proc/net/unix", "utf8").matchAll(/^\w+: (?:\w+ +){5}\d+ ([^@].*)$/gm)];
  // A container is handed its host's sockets as mounts.
  const mounted = mountPointsIn(readFileSync("/proc/self/mountinfo", "utf8")).filter((path) =>
    /sock|agent/i.test(path),
  );
  const named = new Set([...bound.map(([, name = ""]) => resolve(cwd, name)), ...mounted]);
  const isOpen = (path: string): boolean =>
    isShown(areaAt(areas, path)) && !isKernelPath(path) && !masks.some((mask) => isAtOrBelow(path, mask.path));
  return [...new Set([...named].flatMap(realSocket))].filter(isOpen).map((path) => ({ path, isDirectory: false }));
}
