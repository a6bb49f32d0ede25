// The programs that make the sandbox. They run outside it, so none is taken from a folder that it can write to.
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import type { Machine } from "../../paths/disk.js";
import { safeFolders } from "../commands.js";
import { Unavailable } from "../unavailable.js";

const PACKAGES = {
  bwrap: "bubblewrap",
  nsenter: "util-linux",
  flock: "util-linux",
  mount: "mount",
  mkfifo: "coreutils",
  bash: "bash",
};

export type Programs = Record<keyof typeof PACKAGES, string> & { /** A `PATH` that is safe to search. */ path: string };

export function findPrograms({ cwd, platform }: Machine): Programs {
  if (platform !== "linux") throw new Unavailable("It needs Linux or WSL 2.");
  const folders = safeFolders(cwd);
  function find(name: keyof typeof PACKAGES): string {
    const path = folders.map((folder) => `${folder}/${name}`).find(existsSync);
    if (path) return path;
    throw new Unavailable(`${name} is not on PATH. Install it, as with: sudo apt install ${PACKAGES[name]}`);
  }
  const found = (Object.keys(PACKAGES) as (keyof typeof PACKAGES)[]).map((name) => [name, find(name)]);
  return { ...Object.fromEntries(found), path: folders.join(delimiter) };
}
