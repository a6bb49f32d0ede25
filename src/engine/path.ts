// Path normalisation and containment, by text alone: nothing here depends on the disk or the process's directory.
import { expectString } from "./arguments.js";
import { engine, readResult, recover, write } from "./wasm.js";

/** Any value of Node's `process.platform`. All but `win32` have POSIX paths. */
export type Platform =
  "linux" | "darwin" | "win32" | "aix" | "android" | "cygwin" | "freebsd" | "haiku" | "netbsd" | "openbsd" | "sunos";

// As in assembly/containment.ts.
const OUTSIDE = -1;

/**
 * Whether `child` is the directory `parent` or lies under it. On win32, case and separators fold.
 * Two relative paths are compared as if from one base; an empty path is never inside, and contains nothing.
 */
export function isPathWithinDirectory(child: string, parent: string, platform: Platform): boolean {
  return relativeLength(child, parent, platform) !== OUTSIDE;
}

/**
 * The normal path from `parent` down to `child`, in the child's letter case: "" for the directory itself.
 * Undefined if the child is outside, or if the answer would need the name of an unknown base, as from `..` to `a`.
 */
export function relativeWithin(child: string, parent: string, platform: Platform): string | undefined {
  const length = relativeLength(child, parent, platform);
  return length < 0 ? undefined : readResult(length);
}

/** Like `normalize` of `node:path`, but only a root ends in a separator. */
export function normalizePath(path: string, platform: Platform): string {
  expectString(path, "path");
  expectString(platform, "platform");
  try {
    return readResult(engine().normalizePath(write(path), platform === "win32"));
  } catch (error) {
    throw recover(error);
  }
}

function relativeLength(child: string, parent: string, platform: Platform): number {
  expectString(child, "child");
  expectString(parent, "parent");
  expectString(platform, "platform");
  if (child === "" || parent === "") return OUTSIDE;
  try {
    write(child + parent);
    return engine().relativePath(child.length, parent.length, platform === "win32");
  } catch (error) {
    throw recover(error);
  }
}
