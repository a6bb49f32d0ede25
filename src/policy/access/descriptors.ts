// On Linux, `/dev/fd/3` opens the descriptor's file afresh. So `exec 3<a; echo >/dev/fd/3` writes to `a`.
import { descriptorOf, STREAMS } from "../../paths/devices.js";
import type { ShellFile } from "../../shell/types.js";

/** A file that a redirect opens one way counts both ways, if the call uses some descriptor's name the other way. */
export function withReopened(files: readonly ShellFile[]): readonly ShellFile[] {
  const named = files.filter(({ path }) => path.startsWith("/dev/fd/") || STREAMS.includes(path));
  if (named.length === 0) return files;
  const writes = named.some(({ path, direction }) => direction !== "read" && ![1, 2].includes(descriptorOf(path) ?? 0));
  const reads = named.some(({ path, direction }) => direction !== "write" && descriptorOf(path) !== 0);
  return files.map((file) =>
    (file.effect === "input" && writes) || (file.effect === "redirect" && reads)
      ? { ...file, direction: "both", effect: "redirect" }
      : file,
  );
}
