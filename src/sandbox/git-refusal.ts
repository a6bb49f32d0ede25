// Git goes on where it cannot write a file, and often exits 0. So a command that would meet one must not start.
import { basename, relative, resolve } from "node:path";
import { UNKNOWN } from "../basics/unknown.js";
import { UNCONFINED_TOOL } from "../config/surfaces.js";
import { type Forecast, forecast, Unanswered } from "../node/git/changed-files.js";
import { openGit } from "../node/git/run.js";
import type { Disk } from "../paths/disk.js";
import type { WorkTree } from "../paths/environment.js";
import { gitOn, repositoryOf } from "../paths/git.js";
import type { Access } from "../policy/access/accesses.js";
import { areaAt, folderOf, isAtOrBelow, isShown, isWritable } from "../policy/profile/layout.js";
import type { Profile } from "../policy/profile/types.js";
import type { GitFiles } from "../programs/spec.js";
import { oneLine } from "../report/printable.js";
import type { GitCommand } from "../shell/types.js";
import { readPlainFile } from "./git-settings.js";
import { pinsOf } from "./mounts.js";

export const gitCommandsIn = (accesses: readonly Access[]): GitCommand[] =>
  accesses.flatMap((access) => (access.kind === "command" && access.command.git?.()) || []);

const isIn = (paths: readonly string[], path: string): boolean => paths.some((each) => isAtOrBelow(path, each));

/** The files are those that a command names, or else those that the call redirects from. */
function patchesIn(accesses: readonly Access[], named: readonly string[]): string[] | undefined {
  const files = accesses.filter((access) => access.kind === "file");
  const paths = named.length > 0 ? named : files.flatMap(({ effect, place }) => (effect === "input" ? place.path : []));
  const texts = paths.flatMap((path) => {
    const uses = files.filter(({ place }) => place.path === path || place.real === path);
    const isSettled = uses.length > 0 && uses.every(({ direction }) => direction === "read");
    return (isSettled && readPlainFile(path)) || [];
  });
  return paths.length > 0 && texts.length === paths.length ? texts : undefined;
}

function refusalIn(
  tree: WorkTree,
  commands: readonly GitCommand[],
  profile: Profile,
  disk: Disk,
  accesses: readonly Access[],
  leave: string,
): string | undefined {
  const { areas, readOnly } = profile;
  const masks = profile.masks.map(({ path }) => path);
  const shown = (path: string): string => oneLine(relative(disk.resolve(disk.cwd).path, path) || ".");
  const isKept = (path: string): boolean => !isWritable(areaAt(areas, path)) || isIn(readOnly, path);
  const held = [...masks, ...readOnly].filter((path) => isAtOrBelow(path, tree.root));
  const isRepository = (path: string): boolean => disk.kind(`${path}/.git`) !== undefined;
  /** A file cannot take the place of a folder that holds such a path. A submodule's files stay as they are. */
  const isHeld = (path: string): boolean =>
    isKept(path) || isIn(masks, path) || (held.some((each) => isAtOrBelow(each, path)) && !isRepository(path));

  if (commands.some(({ writes }) => writes) && isKept(tree.gitDirectory))
    return `git would write to ${shown(tree.gitDirectory)}, which is read-only in the sandbox. To run it, ${leave}.`;
  // In the project's own repository, these have gone to the host.
  if (commands.some(({ signs }) => signs)) return `git has to sign, and the sandbox has no keys. To run it, ${leave}.`;

  const last = commands.findLastIndex(({ changes }) => changes?.length);
  const isTracked = (path: string): boolean => gitOn(disk).tracked(folderOf(path))?.idOf(basename(path)) !== undefined;
  const mayOpen = last >= 0 || commands.some(({ opens }) => opens);
  const hidden = mayOpen ? masks.filter((path) => isAtOrBelow(path, tree.root) && isTracked(path)) : [];
  if (last < 0 && hidden.length === 0) return undefined;

  const git = openGit(tree.root, [disk.cwd]);
  if (!git) throw new Unanswered();
  const isAllShown =
    areas.every((area) => isWritable(area) || !isAtOrBelow(area.path, tree.root)) && !isKept(tree.root);
  const ahead: Forecast = forecast(git, tree, {
    only: isAllShown && held.length > 0 ? held : undefined,
    patches: (files) => patchesIn(accesses, files),
  });

  /** Git takes a mask for a changed file, and cannot read it. */
  const hiddenIn = (paths: readonly string[] | undefined, directory: string): string | undefined =>
    hidden.length > 0
      ? ahead.filesOf({ of: "tracked", paths }, directory).find((path) => hidden.includes(path))
      : undefined;

  /** `git mv` only renames, which does not work from one mount to another. */
  function unmovable(paths: readonly string[], directory: string): string | undefined {
    const sources = paths.map((path) => resolve(directory, path));
    const target = sources.pop();
    if (target === undefined || target.includes(UNKNOWN)) return undefined;
    const mounts = [...areas.map(({ path }) => path), ...pinsOf(profile)].sort((a, b) => a.length - b.length);
    const mountOf = (path: string): string | undefined => mounts.findLast((each) => isAtOrBelow(folderOf(path), each));
    return sources.flatMap((source) => {
      const moved = disk.kind(target) === "directory" ? `${target}/${basename(source)}` : target;
      if (isHeld(moved)) return moved;
      return isHeld(source) || mounts.includes(source) || mountOf(source) !== mountOf(moved) ? source : [];
    })[0];
  }

  function obstacle(files: GitFiles, directory: string, isRecord: boolean): string | undefined {
    // To move or remove a submodule, git writes to its directory.
    const takesSubmodules = !isRecord && (files.of === "tracked" || files.of === "move");
    // Git is told to ignore these, so it never adds them.
    const unseen = isRecord && files.of === "untracked" ? [...masks, ...profile.lent] : [];
    return (
      ahead
        .filesOf(files, directory)
        .find((path) => (isHeld(path) && !isIn(unseen, path)) || (takesSubmodules && isRepository(path))) ??
      (files.of === "edits" ? hiddenIn(files.paths, directory) : undefined) ??
      (files.of === "move" ? unmovable(files.paths, directory) : undefined)
    );
  }

  for (const [at, { name, directory, changes, records, opens, unlessRevisions = [] }] of commands.entries()) {
    // What is only recorded is not written, until a later command goes to it or leaves it.
    for (const files of [...(changes ?? []), ...((at < last && records) || [])]) {
      const path = obstacle(files, directory, !changes?.includes(files));
      if (path === undefined) continue;
      const what = `git ${oneLine(name)} may have to change ${shown(path)}, which the sandbox keeps as it is`;
      return `${what}, so git would do only half its job. Leave that path out, or ${leave}.`;
    }
    const revisions = hidden.length > 0 ? unlessRevisions.filter(ahead.isRevision) : [];
    const paths = opens?.filter((path) => !revisions.includes(path));
    const path = paths && revisions.length < 2 ? hiddenIn(paths, directory) : undefined;
    if (path !== undefined) {
      const what = `git ${oneLine(name)} would have to read ${shown(path)}, which is denied and differs from git's copy`;
      return `${what}. Name the other paths, or ${leave}.`;
    }
    if (at < last && (changes || records)) ahead.moveOn();
  }
  return undefined;
}

/** Why these commands would not do in the sandbox what they do outside. `accesses` are those of their call, and `leave` says how to run it outside. */
export function gitRefusal(
  commands: readonly GitCommand[],
  profile: Profile,
  disk: Disk,
  accesses: readonly Access[],
  leave = `ask the user with ${UNCONFINED_TOOL}`,
): string | undefined {
  const byTree = new Map<string, { tree: WorkTree; own: GitCommand[] }>();
  for (const command of commands) {
    // A folder that is not known, or not there yet, is taken to be somewhere in the project's repository.
    const { path, kind } = disk.resolve(command.directory);
    const directory = kind === "directory" && !path.includes(UNKNOWN) ? path : UNKNOWN;
    const tree = directory === UNKNOWN ? profile.repository : repositoryOf(disk, directory);
    if (!tree || !isShown(areaAt(profile.areas, tree.root))) continue;
    const own = [...(byTree.get(tree.root)?.own ?? []), { ...command, directory }];
    byTree.set(tree.root, { tree, own });
  }
  try {
    return [...byTree.values()]
      .map(({ tree, own }) => refusalIn(tree, own, profile, disk, accesses, leave))
      .find(Boolean);
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    return `git could not say which files this would change, and the sandbox keeps some as they are. Check its paths, or ${leave}.`;
  }
}
