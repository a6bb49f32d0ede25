// Keeps a profile's mounts between calls, since making them is most of what a call waits for.
//
// A mount sits on a file, not on a name. When an editor saves `.env` by renaming a new file over it, the mask falls off.
// But the kernel lists the mounts with their present paths, so every such change shows in that list. A call joins the
// kept mounts only if the list reads as it did when they were checked.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, lstatSync, openSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { areaAt, folderOf, isAtOrBelow, isShown } from "../../policy/profile/layout.js";
import type { Profile } from "../../policy/profile/types.js";
import type { Holder } from "../holder.js";
import type { Programs } from "../programs.js";

export type KeptMounts = {
  /** The open mount namespace. */
  namespace: number;
  /** The file that lists the mounts now, and how it must read. */
  listFile: string;
  list: Buffer;
  /** Whether no call has changed the folders that each one should find empty, such as `/tmp`. */
  isClean(): boolean;
  close(): void;
};

/** The fifth word of each line, in which white space and backslashes are octal escapes. */
function mountPointsIn(list: string): Set<string> {
  const unescaped = (word = ""): string =>
    word.replace(/\\([0-7]{3})/g, (_, digits) => String.fromCharCode(Number.parseInt(digits, 8)));
  return new Set(list.split("\n").map((line) => unescaped(line.split(" ")[4])));
}

/** A file may have been replaced after it was mounted, and before the list was read. `root` leads into the mounts. */
function isComplete({ areas, masks, replaced, readOnly, pinned }: Profile, list: string, root: string): boolean {
  const points = mountPointsIn(list);
  const wanted = [...[...areas, ...masks, ...replaced].map(({ path }) => path), ...readOnly, ...pinned];
  const identityOf = (path: string): string => {
    const { dev, ino } = lstatSync(path, { bigint: true });
    return `${dev} ${ino}`;
  };
  return (
    wanted.every((path) => points.has(path)) &&
    areas
      .filter((area) => (isShown(area) || area.from) && !masks.some(({ path }) => isAtOrBelow(area.path, path)))
      .every(({ path, from = path }) => identityOf(root + path) === identityOf(from))
  );
}

/** The writable folders that exist only in the mounts: `/tmp`, for one, and those on the way to a project in it. */
function privateFolders({ areas, links }: Profile): string[] {
  const folders = new Set(["/dev", "/dev/shm"]);
  for (const { path } of [...areas, ...links])
    for (let step = path; step !== "/"; step = folderOf(step))
      if (areaAt(areas, step).access === "private") folders.add(step);
  return [...folders];
}

/** A command may have killed the process through which they are reached. */
function timesOf(folders: readonly string[]): string | undefined {
  try {
    return folders.map((path) => lstatSync(path).ctimeMs).join();
  } catch {
    return undefined;
  }
}

/** `script` starts the program in `"$@"` within the profile's mounts. Rejects if they cannot be made as it says. */
export async function keepMounts(
  { bash }: Programs,
  holder: Holder,
  profile: Profile,
  script: string,
): Promise<KeptMounts> {
  // This throws for a name that has gone since the profile was made. bubblewrap would make a file there, to mount on.
  for (const { path } of [...profile.masks, ...profile.replaced]) lstatSync(path);
  // The kernel lists mounts only for a process, so one waits in them.
  const waiter = [bash, "--norc", "-c", "echo $$; read", "pi-permit-mounts"];
  const child = spawn(bash, ["--norc", "-c", script, bash, ...waiter], {
    stdio: ["pipe", "pipe", "ignore"],
    env: {},
    detached: true,
  });
  child.on("error", () => {});
  const [input, output] = child.stdio as unknown as [Socket, Socket];
  for (const handle of [child, input, output]) handle.unref();
  let namespace: number | undefined;
  function close(): void {
    input.destroy();
    output.destroy();
    if (namespace !== undefined) closeSync(namespace);
  }

  try {
    const [said] = await Promise.race([once(output, "data"), once(child, "exit").then(() => [])]);
    const waiting = `/proc/${holder.pid}/root/proc/${Number(String(said))}`;
    const listFile = `${waiting}/mountinfo`;
    namespace = openSync(`${waiting}/ns/mnt`, "r");
    const list = readFileSync(listFile);
    if (!isComplete(profile, String(list), `${waiting}/root`))
      throw new Error("a file was replaced while it was mounted");
    const folders = privateFolders(profile).map((path) => `${waiting}/root${path}`);
    const atFirst = timesOf(folders);
    return { namespace, listFile, list, isClean: () => atFirst !== undefined && timesOf(folders) === atFirst, close };
  } catch (error) {
    close();
    throw error;
  }
}
