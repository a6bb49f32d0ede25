import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { gated } from "./gated.js";
import { describeWith, type Program } from "./programs.js";

export const describeSandbox = (name: string, body: () => void, more: Program[] = []) =>
  describeWith(["node22", "bash", "bwrap", ...more], name, body);

/** A PATH with every program of this one but bubblewrap. Its folder is made in `parent`. */
export function pathWithoutSandbox(parent: string): string {
  const links = join(parent, "bin");
  mkdirSync(links);
  const taken = new Set(["bwrap"]);
  const folders = (process.env.PATH ?? "").split(delimiter).map((folder) => {
    if (!existsSync(join(folder, "bwrap"))) return folder;
    for (const name of readdirSync(folder).filter((each) => !taken.has(each))) {
      taken.add(name);
      symlinkSync(join(folder, name), join(links, name));
    }
    return links;
  });
  return [...new Set(folders)].join(delimiter);
}

export const sandboxed = (more = {}) => gated({ extends: ["starter"], sandbox: { enabled: true }, ...more });

/** The starter asks for it, and it prints where it ran. */
export const WHERE = `node -p 'process.env.PI_PERMIT_SANDBOX ? "inside" : "outside"'`;

/** For each call: whether it asked, and then where `WHERE` ran. */
export const fates = ({ calls }) =>
  calls.map(({ dialogs, ran, text }) => `${dialogs.length > 0 ? "asked, " : ""}${ran ? text.trim() : "blocked"}`);

export const told = ({ notifications }, pattern: RegExp): string[] =>
  notifications.map(({ message, error }) => message ?? error).filter((message) => pattern.test(message));

/** The processes whose command line holds this text, which should be a path of the test's own. */
export function processesWith(text: string): number[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(text);
      } catch {
        return false;
      }
    })
    .map(Number);
}
