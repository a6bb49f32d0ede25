// Gives each call the profile for the disk as it is then.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { type Machine, openDisk } from "../paths/disk.js";
import { gitOn } from "../paths/git.js";
import type { Access } from "../policy/access/accesses.js";
import { placementOf } from "../policy/lifts/confinement.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { folderOf } from "../policy/profile/layout.js";
import { profileOf } from "../policy/profile/profile.js";
import { findRepository } from "../policy/profile/repository.js";
import type { Profile, Surroundings } from "../policy/profile/types.js";
import type { Fit } from "./backend.js";
import { foldersOnPath } from "./commands.js";
import { gitCommandsIn, gitRefusal } from "./git-refusal.js";
import { mountable } from "./mounts.js";

/** `accesses` are those of a call that has been allowed. */
export type ProfileFor = (policy: CompiledPolicy, accesses?: readonly Access[]) => Profile;

export function cachesOf({ home, cwd }: Machine): string {
  const id = createHash("sha256").update(cwd).digest("hex").slice(0, 12);
  return `${home}/.cache/pi-permit/${basename(cwd)}-${id}`;
}

export function profilesOn(machine: Machine, fitTo: Fit = mountable): ProfileFor {
  const fixed = { programFolders: [`${machine.agentDir}/bin`, ...foldersOnPath()], caches: cachesOf(machine) };
  let repository = findRepository(openDisk(machine));
  /** The denied paths that git held before any command had run. They are its own, whatever they hold later. */
  const gitsOwn = new Set<string>();
  let isFirst = true;
  return (policy, accesses = []) => {
    const disk = openDisk(machine);
    // One that a command makes is set aside unless it is plain, so it is safe to look again.
    repository ??= findRepository(disk);
    const git = gitOn(disk);
    const isInGit: Surroundings["isInGit"] = (path, holder) => git.holds(path, holder) ?? false;
    const commands = gitCommandsIn(accesses);
    const changesTree = commands.some(({ changes }) => changes?.length);
    const isLeftToGit: Surroundings["isLeftToGit"] = (path, holder, isUnread) => {
      if (isFirst && isInGit(path, holder)) gitsOwn.add(path);
      if (!changesTree) return false;
      // A command can put any name in the index, but not the hash of a file that it cannot read.
      if (isInGit(path, holder)) return isUnread || gitsOwn.has(path);
      return gitsOwn.has(path) && git.tracked(folderOf(path))?.idOf(basename(path)) !== undefined;
    };
    const profile = profileOf(policy, { ...fixed, repository, isInGit, isLeftToGit }, accesses);
    isFirst = false;
    if (commands.length === 0 || placementOf(accesses, policy.outside) === "outside") return fitTo(profile, []);
    const editsBranches = commands.some((command) => command.editsBranches);
    const fitted = fitTo(profile, accesses);
    return { ...fitted, editsBranches, refusal: gitRefusal(commands, profile, disk, accesses) ?? fitted.refusal };
  };
}
