// Keeps a command from changing what controls the policy, what Pi runs, and what git runs.

import { piFiles } from "../../agents/pi/files.js";
import type { Disk } from "../../paths/disk.js";
import { guardedGroups, policyFiles } from "../checks/policy-files.js";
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

function ownFiles(policy: CompiledPolicy, disk: Disk): string[] {
  const { machine, options } = policy;
  const files = piFiles(machine);
  const cwd = disk.resolve(disk.cwd).path;
  const groups = guardedGroups(disk, {
    policy: [...policyFiles(files), ...(options.policyFiles ?? [])],
    run: files.run,
  });
  const folders = [`${machine.cwd}/.pi`, machine.agentDir, ...(machine.piPackageDir ? [machine.piPackageDir] : [])];
  const paths = [...folders, ...groups.flatMap(({ paths }) => paths.map(({ path }) => path))];
  // An extension that is being worked on is the project.
  return paths.filter((path) => !isAtOrBelow(cwd, disk.resolve(path).path));
}

export function guardFiles(
  policies: readonly CompiledPolicy[],
  disk: Disk,
  areas: readonly Area[],
  repository: Repository | undefined,
): Restrictions {
  const own = policies.flatMap((policy) => ownFiles(policy, disk));
  const git = gitControlFiles(disk, repository);
  // Pi runs the extensions that it has compiled into `jiti`.
  const compiled = ["jiti", "node-compile-cache"].map((name) => `${disk.tmpDir ?? "/tmp"}/${name}`);
  const readOnly: string[] = [];
  const absent: Absent[] = [];
  const wanted: ControlFile[] = [...[...own, ...compiled].map((path) => ({ path })), ...git];
  for (const file of wanted) {
    let path = disk.resolve(file.path).path;
    if (!isWritable(areaAt(areas, path)) || readOnly.some((each) => isAtOrBelow(path, each))) continue;
    const isFile = Boolean(file.isFile && disk.kind(folderOf(path)));
    while (!disk.kind(folderOf(path))) path = folderOf(path);
    if (!disk.kind(path)) absent.push({ path, isFile, isExpected: compiled.includes(file.path) });
    readOnly.push(path);
  }

  const linksTo = (paths: readonly string[]): string[] =>
    paths.flatMap((path) => looseLink(disk, areas, path, readOnly) ?? []);
  const [ownLink] = linksTo(own);
  const gitLinks = linksTo(git.map(({ path }) => path));
  const logs = policies.map(({ machine }) => piFiles(machine).logs);
  const masks = [...logs, ...CREDENTIALS.map((name) => `${disk.home}/${name}`)]
    .map((path) => disk.resolve(path))
    .filter(({ path, kind }) => kind && isShown(areaAt(areas, path)))
    .map(({ path, kind }) => ({ path, isDirectory: kind === "directory" }));
  return {
    masks,
    readOnly,
    absent,
    notEnforced: [{ why: "a command can point this link, which git follows, elsewhere", rules: [], paths: gitLinks }],
    problem: ownLink && `${ownLink} is a link that a command could point elsewhere, and the policy or Pi depends on it`,
  };
}
