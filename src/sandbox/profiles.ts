// Gives each call the profile for the disk as it is then. That is the last call's, if nothing it depends on has changed.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { nodeFileSystem } from "../node/file-system.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { accessOf, toFileSystem } from "../paths/environment.js";
import { gitOn } from "../paths/git.js";
import type { Access } from "../policy/access/accesses.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { profileOf } from "../policy/profile/profile.js";
import { findRepository } from "../policy/profile/repository.js";
import type { Profile } from "../policy/profile/types.js";
import { foldersOnPath } from "./programs.js";
import { type Remembered, remember, type Sources } from "./reuse/answers.js";
import { watchListings } from "./reuse/listings.js";

export type Profiles = {
  /** `accesses` are those of a call that has been allowed. */
  profile(policy: CompiledPolicy, accesses?: readonly Access[]): Profile;
  /** For the pause between two calls. */
  prepareNext(): void;
  close(): void;
};

export function cachesOf({ home, cwd }: Machine): string {
  const id = createHash("sha256").update(cwd).digest("hex").slice(0, 12);
  return `${home}/.cache/pi-permit/${basename(cwd)}-${id}`;
}

/** `folder` is for files of its own. */
export function openProfiles(machine: Machine, folder: string): Profiles {
  const listings = watchListings(accessOf(nodeFileSystem), folder);
  const fixed = { programFolders: [`${machine.agentDir}/bin`, ...foldersOnPath()], caches: cachesOf(machine) };
  const project = openDisk(machine).resolve(machine.cwd).path;
  // While there is none, a placeholder keeps commands from making one, so it is safe to look again.
  let repository = findRepository(openDisk(machine));
  let last: (Remembered<Profile> & { inputs: unknown[] }) | undefined;

  function profile(policy: CompiledPolicy, accesses: readonly Access[] = []): Profile {
    const git = gitOn(openDisk(machine));
    const isInGit: Sources["isInGit"] = (path, holder) => git.holds(path, holder) ?? false;
    const now = { disk: listings.diskNow(repository?.root ?? project), isInGit };
    function make(sources: Sources): Profile {
      const fs = toFileSystem(sources.disk);
      repository ??= findRepository(openDisk({ ...machine, fs }));
      return profileOf(policy, { ...fixed, repository, fs, isInGit: sources.isInGit }, accesses);
    }
    // An outside path is shown to that call alone.
    if (accesses.some((access) => access.kind === "file" && access.place.outside)) return make(now);
    const inputs = [policy, ...(policy.parents?.() ?? [])];
    const isSame = last?.inputs.length === inputs.length && last.inputs.every((input, at) => input === inputs[at]);
    if (!last || !isSame || !last.holdsOn(now)) last = { ...remember(now, make), inputs };
    return last.result;
  }

  return { profile, prepareNext: listings.watchMore, close: listings.close };
}
