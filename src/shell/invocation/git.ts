// What a git command does to its repository. Git's settings are asked for only when a sandbox needs the answer.
import { once } from "../../basics/once.js";
import type { Disk } from "../../paths/disk.js";
import { gitOn, repositoryOf } from "../../paths/git.js";
import { gitWorkOf } from "../../programs/git-work.js";
import type { Reading } from "../../programs/reading.js";
import type { Input } from "../../programs/spec.js";
import type { GitCommand, ShellCommand } from "../types.js";

/** A command may have made any other repository, with settings and hooks that must not get to run on the host. */
function worksOnHost({ signs, entersSubmodules, directory }: GitCommand, disk: Disk): boolean {
  if (!signs && !entersSubmodules) return false;
  const [own, project] = [directory, disk.cwd].map((path) => repositoryOf(disk, disk.resolve(path).path));
  return (
    own !== undefined && own.root === project?.root && (signs || Boolean(disk.kind(`${own.gitDirectory}/modules`)))
  );
}

export function addGitWork(command: ShellCommand, reading: Reading, input: Input, directory: string, disk: Disk): void {
  const git = once((): GitCommand => {
    const settings = once(() => gitOn(disk).settings(directory) ?? gitOn(disk).settings(disk.cwd) ?? (() => []));
    const work = gitWorkOf(reading, input, (key) => settings()(key).at(-1));
    return { ...work, name: reading.line.levels[1]?.name ?? "", directory };
  });
  command.git = git;
  if (!command.needsHost && command.effects.some((effect) => effect !== "read"))
    Object.defineProperty(command, "needsHost", { get: () => worksOnHost(git(), disk) });
}
