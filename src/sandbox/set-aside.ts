// What a command makes under a name that would give it a say outside the sandbox, such as `.pi`, gets another name.
import { lstatSync, readdirSync, renameSync } from "node:fs";
import { basename, dirname } from "node:path";
import { differsPlainly, readPlainFile } from "./git-settings.js";

export const ASIDE = ".set-aside";

export function isThere(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** Gives the new path. */
export function setAside(path: string): string {
  let aside = path + ASIDE;
  for (let count = 2; isThere(aside); count++) aside = `${path}${ASIDE}-${count}`;
  renameSync(path, aside);
  return aside;
}

/** `cargo init` and its like start a repository. That may stay as long as it makes git run nothing. */
export function isPlainRepository(path: string): boolean {
  try {
    if (basename(path) !== ".git" || !lstatSync(path).isDirectory() || isThere(`${path}/commondir`)) return false;
    const hooks = isThere(`${path}/hooks`) ? readdirSync(`${path}/hooks`) : [];
    const config = isThere(`${path}/config`) ? readPlainFile(`${path}/config`) : "";
    return hooks.every((name) => name.endsWith(".sample")) && differsPlainly("", config, dirname(path));
  } catch {
    return false;
  }
}
