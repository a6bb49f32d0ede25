// Keeps a command from changing what controls the policy, what agents run, and what git runs.

import type { Disk } from "../../paths/disk.js";
import type { CompiledPolicy } from "../policy.js";
import { CREDENTIALS } from "./home.js";
import { areaAt, folderOf, isAtOrBelow, isShown, isWritable } from "./layout.js";
import { type ControlFile, gitControlFiles } from "./repository.js";
import type { Absent, Area, Repository, Restrictions } from "./types.js";

/** The first link on the way to a path that a command could point elsewhere. A link itself cannot be made read-only. */
function looseLink(disk: Disk, areas: readonly Area[], path: string, fixed: readonly string[]): string | undefined {
  for (let step = path; step !== "/"; step = folderOf(step)) {
    const folder = disk.resolve(folderOf(step)).path;
    const isLoose = isWritable(areaAt(areas, folder)) && !fixed.some((each) => isAtOrBelow(folder, each));
    if (isLoose && disk.kind(step) === "link") return step;
  }
  return undefined;
}

/** An extension that is being worked on is the project. */
function outsideProject(disk: Disk, paths: readonly string[]): string[] {
  const cwd = disk.resolve(disk.cwd).path;
  return paths.filter((path) => !isAtOrBelow(cwd, disk.resolve(path).path));
}

export function guardFiles(
  policies: readonly CompiledPolicy[],
  disk: Disk,
  areas: readonly Area[],
  repository: Repository | undefined,
): Restrictions {
  const own = outsideProject(
    disk,
    policies.flatMap(({ files }) => [...files.folders, ...files.policy, ...files.run(disk).map(({ path }) => path)]),
  );
  const git = gitControlFiles(disk, repository);
  const hookSettings = outsideProject(
    disk,
    policies.flatMap(({ files }) => files.hookSettings),
  );
  const { agent, files } = policies[0] as CompiledPolicy;
  const readOnly: string[] = [];
  const absent: Absent[] = [];
  const wanted: ControlFile[] = [...[...own, ...files.caches, ...hookSettings].map((path) => ({ path })), ...git];
  for (const file of wanted) {
    let path = disk.resolve(file.path).path;
    if (!isWritable(areaAt(areas, path)) || readOnly.some((each) => isAtOrBelow(path, each))) continue;
    const isFile = Boolean(file.isFile && disk.kind(folderOf(path)));
    // Another agent's folder stays free for its other uses, as in `git worktree add .claude/worktrees/a`.
    while (!disk.kind(folderOf(path)) && !hookSettings.includes(file.path)) path = folderOf(path);
    if (!disk.kind(path)) absent.push({ path, isFile, isExpected: files.caches.includes(file.path) });
    readOnly.push(path);
  }

  const linksTo = (paths: readonly string[]): string[] =>
    paths.flatMap((path) => looseLink(disk, areas, path, readOnly) ?? []);
  const [ownLink] = linksTo(own);
  const otherLinks = linksTo([...git.map(({ path }) => path), ...hookSettings]);
  const records = policies.flatMap((policy) => [policy.files.logs, policy.files.undo]);
  const masks = [...records, ...CREDENTIALS.map((name) => `${disk.home}/${name}`)]
    .map((path) => disk.resolve(path))
    .filter(({ path, kind }) => kind && isShown(areaAt(areas, path)))
    .map(({ path, kind }) => ({ path, isDirectory: kind === "directory" }));
  return {
    masks,
    readOnly,
    absent,
    notEnforced: [
      {
        why: "a command can point this link, which git or another agent follows, elsewhere",
        rules: [],
        paths: otherLinks,
      },
    ],
    problem:
      ownLink &&
      `${ownLink} is a link that a command could point elsewhere, and the policy or ${agent.name} depends on it`,
  };
}
