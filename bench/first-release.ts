// The first release, which some targets compare with. It is built from git's history once, and kept.
import { spawnSync } from "node:child_process";
import { buildCommit } from "../scripts/build-commit.js";

const COMMIT = "bbc9db6";

/** Its folder, if this checkout has the commit. */
export function firstRelease(notes: Set<string>): string | undefined {
  if (spawnSync("git", ["cat-file", "-e", `${COMMIT}^{commit}`]).status === 0) return buildCommit(COMMIT);
  notes.add(`The first release was skipped: git's history here lacks commit ${COMMIT}.`);
  return undefined;
}
