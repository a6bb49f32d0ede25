// The copies that git keeps of some files: in `HEAD`, and in the index.
import { statSync } from "node:fs";
import { join } from "node:path";
import type { WorkTree } from "../../paths/environment.js";
import { type GitRunner, openGit } from "./run.js";

/** `path` is from the repository's root, with `/`. There are no `bytes` if the copy is too large. */
export type Copy = { path: string; bytes: Buffer | undefined };

export type Wanted = {
  paths: readonly string[];
  /** Chooses among the files that are in `HEAD` and no longer in the index. */
  amongRemoved: ((paths: string[]) => string[]) | undefined;
  mostBytes: number;
};

/** Changes when the index or `HEAD` does. Git replaces or lengthens these files, so a coarse clock hides no change. */
export function stampOfCopies({ gitDirectory }: WorkTree): string {
  const stampOf = (name: string): string => {
    try {
      const stats = statSync(join(gitDirectory, name), { throwIfNoEntry: false });
      return stats ? `${stats.ino} ${stats.ctimeMs} ${stats.size}` : "";
    } catch {
      return "";
    }
  };
  return ["index", "HEAD", "logs/HEAD"].map(stampOf).join();
}

/** Each answer is `ID blob SIZE`, a newline, the bytes and a newline. */
function readBlobs(git: GitRunner, ids: readonly string[]): Map<string, Buffer> | undefined {
  const input = `${ids.join("\n")}\n`;
  const output = ids.length > 0 ? git.run(["cat-file", "--batch"], { input, encoding: "latin1" }) : "";
  if (output === undefined) return undefined;
  const blobs = new Map<string, Buffer>();
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.slice(at, start).split(" ")[2] ?? -1);
    if (size >= 0) blobs.set(id, Buffer.from(output.slice(start, start + size), "latin1"));
    at = start + size + 1;
  }
  return blobs;
}

/** None where nothing has been committed yet. */
const removedFromIndex = (git: GitRunner): string[] =>
  git.run(["diff-index", "--cached", "--name-only", "--diff-filter=D", "-z", "HEAD", "--"])?.split("\0").slice(0, -1) ??
  [];

/** Undefined if git cannot say. May throw. */
export function copiesIn(repository: WorkTree, project: readonly string[], wanted: Wanted): Copy[] | undefined {
  // Git would wait for ever on a named pipe.
  if (statSync(join(repository.gitDirectory, "index"), { throwIfNoEntry: false })?.isFile() === false) return undefined;
  const git = openGit(repository.root, project);
  if (!git) return undefined;
  const paths = [...wanted.paths, ...(wanted.amongRemoved?.(removedFromIndex(git)) ?? [])];
  const asked = [...new Set(paths)].filter((path) => !path.includes("\n"));
  const input = asked.map((path) => `HEAD:${path}\n:0:${path}\n`).join("");
  const answers = input && git.run(["cat-file", "--batch-check"], { input });
  if (answers === undefined) return undefined;

  const found = answers.split("\n").flatMap((line, at) => {
    const [, id, size] = /^([\da-f]+) blob (\d+)$/.exec(line) ?? [];
    return id ? [{ path: asked[at >> 1] as string, id, isSmall: Number(size) <= wanted.mostBytes }] : [];
  });
  const blobs = readBlobs(git, [...new Set(found.filter(({ isSmall }) => isSmall).map(({ id }) => id))]);
  const distinct = new Map(found.map((each) => [`${each.id} ${each.path}`, each]));
  return blobs && [...distinct.values()].map(({ path, id }) => ({ path, bytes: blobs.get(id) }));
}
