// The pretend disk as it is typed: a path a line, `build/` for a directory, `LINK -> TARGET`, or `# a comment`.
import type { Machine } from "../paths/disk.js";
import { absolutePath, expandHome } from "../paths/syntax.js";

export type PretendDisk = {
  files: string[];
  symlinks: Record<string, string>;
  /** A sentence for each line that was left out. */
  faults: string[];
};

/** The page itself draws a link with `→`, and some keyboards turn `->` into it. */
const ARROW = /-+>|=+>|[–—]>|[→⟶⇒➔➜]/;
const WINDOWS_ROOT = /^([a-z]:[\\/]|\\\\)/i;

/** One text serves every platform, so both separators do everywhere. */
export function readDisk(text: string, { platform, home, cwd }: Machine): PretendDisk {
  const disk: PretendDisk = { files: [], symlinks: {}, faults: [] };
  const native = (typed: string): string =>
    expandHome(platform === "win32" ? typed : typed.replaceAll("\\", "/"), home, platform);

  function faultOf(paths: readonly string[]): string | undefined {
    if (paths.length > 2 || paths.includes("")) return "a link is written LINK -> TARGET";
    return platform !== "win32" && paths.some((path) => WINDOWS_ROOT.test(path)) ? "it is a Windows path" : undefined;
  }

  for (const [index, line] of text.split("\n").entries()) {
    if (/^\s*(# |$)/.test(line)) continue;
    const paths = line.split(ARROW).map((part) => part.trim());
    const [path = "", target] = paths.map(native);
    const fault = faultOf(paths);
    if (fault) disk.faults.push(`Line ${index + 1} is left out: ${fault}.`);
    else if (target) disk.symlinks[absolutePath(path, cwd, platform)] = target;
    else disk.files.push(absolutePath(path, cwd, platform));
  }
  return disk;
}
