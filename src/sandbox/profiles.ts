// Gives each call the profile for the disk as it is then.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { type Machine, openDisk } from "../paths/disk.js";
import { gitOn } from "../paths/git.js";
import type { Access } from "../policy/access/accesses.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { profileOf } from "../policy/profile/profile.js";
import { findRepository } from "../policy/profile/repository.js";
import type { Profile, Surroundings } from "../policy/profile/types.js";
import { mountable } from "./bubblewrap/mounts.js";
import { foldersOnPath } from "./bubblewrap/programs.js";

/** `accesses` are those of a call that has been allowed. */
export type ProfileFor = (policy: CompiledPolicy, accesses?: readonly Access[]) => Profile;

export function cachesOf({ home, cwd }: Machine): string {
  const id = createHash("sha256").update(cwd).digest("hex").slice(0, 12);
  return `${home}/.cache/pi-permit/${basename(cwd)}-${id}`;
}

export function profilesOn(machine: Machine): ProfileFor {
  const fixed = { programFolders: [`${machine.agentDir}/bin`, ...foldersOnPath()], caches: cachesOf(machine) };
  let repository = findRepository(openDisk(machine));
  return (policy, accesses) => {
    const disk = openDisk(machine);
    // One that a command makes is set aside unless it is plain, so it is safe to look again.
    repository ??= findRepository(disk);
    const git = gitOn(disk);
    const isInGit: Surroundings["isInGit"] = (path, holder) => git.holds(path, holder) ?? false;
    return mountable(profileOf(policy, { ...fixed, repository, isInGit }, accesses));
  };
}
