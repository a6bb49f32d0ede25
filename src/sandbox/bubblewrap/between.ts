// The two kinds of mount that bubblewrap cannot make. A shell makes them between its outer run and its inner one.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { quoteForShell } from "../../basics/shell-quote.js";
import { MASK, OWN_SETTINGS } from "./arguments.js";
import type { Programs } from "./programs.js";

/** `mount` takes a link for itself only as a file that was opened with `O_PATH`, which no shell can do. */
const MOUNT_LINK = `const [, mount, link, target] = process.argv;
const stdio = [0, 1, 2, require("node:fs").openSync(link, 0x200000 | require("node:fs").constants.O_NOFOLLOW)];
require("node:child_process").execFileSync(mount, ["-n", "--no-canonicalize", "--bind", "/proc/self/fd/3", target], { stdio });`;

/** Makes the folder that is shown as `OWN_SETTINGS`. */
export function copySettings(folder: string, text: string): string {
  mkdirSync(folder);
  writeFileSync(`${folder}/config`, text);
  symlinkSync(`${OWN_SETTINGS}/config`, `${folder}/link`);
  return folder;
}

/** Git saves its settings by renaming, which a mounted file would refuse. But it follows a link first, here to its copy. */
export function linkingSettings({ mount }: Programs, path: string): string {
  const words = [process.execPath, "-e", MOUNT_LINK, mount, `${OWN_SETTINGS}/link`, path];
  return `(exec -c ${words.map(quoteForShell).join(" ")}) </dev/null`;
}

export const socketTable = (paths: readonly string[]): string =>
  paths
    .map((path) => path.replace(/[ \t\n\\]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`))
    .map((path) => `${MASK} ${path} none bind\n`)
    .join("");

/**
 * A socket may be gone by now, which would stop bubblewrap. Here it only counts that none is left. The paths are read from
 * the table, since `pkill -f` would find them in a command line.
 */
export function maskingSockets({ mount }: Programs, table: number): string {
  const isMasked = `printf -v path %b "\${path//\\\\/\\\\0}"; [[ ! -S $path ]] || { echo "A socket could not be masked" >&2; exit 1; }`;
  return [
    `{ (exec -c ${quoteForShell(mount)} -n -a -T /proc/self/fd/${table}) 2>/dev/null`,
    `(while read -r _ path _; do ${isMasked}; done) <&${table} && exec ${table}<&-; }`,
  ].join("; ");
}

/** The words that run these steps, and then the words that follow. With `-p`, bash reads no file that a variable names. */
export const between = ({ bash }: Programs, steps: readonly string[]): string[] =>
  steps.length === 0 ? [] : [bash, "-p", "-c", [...steps, 'exec "$@"'].join(" && "), "pi-permit"];
