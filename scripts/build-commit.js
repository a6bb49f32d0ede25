// Builds an earlier commit of this project, to compare the working tree with.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** @param {string[]} args */
const git = (...args) => execFileSync("git", args, { cwd: ROOT, encoding: "utf8", stdio: "pipe" }).trim();

/** @param {string} folder */
export function build(folder) {
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: folder, stdio: ["ignore", 2, 2] });
  return folder;
}

/**
 * Each commit is built once, with the tools that its own lock file names.
 * @param {string} revision
 */
export function buildCommit(revision) {
  const commit = git("rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`);
  const folder = join(ROOT, ".cache", "compare", commit);
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(partial, { recursive: true });
  git("archive", "--output", join(partial, "source.tar"), commit);
  execFileSync("tar", ["-xf", "source.tar"], { cwd: partial });
  renameSync(build(partial), folder);
  return folder;
}
