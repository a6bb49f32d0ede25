// The way into this folder: a running sandbox, for one project.
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { basename } from "node:path";
import type { SandboxSettings } from "../config/settings.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { piFiles } from "../paths/pi-files.js";
import { temporaryDirectory } from "../paths/temporary.js";
import type { Access } from "../policy/accesses.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { profileOf } from "../policy/profile/profile.js";
import { findRepository } from "../policy/profile/repository.js";
import type { Profile, Repository } from "../policy/profile/types.js";
import { type Holder, startHolder } from "./holder.js";
import { isInGit } from "./in-git.js";
import { type Job, type Launch, type Launcher, writeLaunch } from "./launch.js";
import { findPrograms, foldersOnPath } from "./programs.js";
import { selfTest } from "./self-test.js";

export type Sandbox = {
  /** Its `TMPDIR`. Pass it to the policy as the option `scratch`. */
  scratch: string;
  /** One that has died runs nothing more. Close it, and open another. */
  isAlive(): boolean;
  /** `accesses` are those of a call that has been allowed. */
  profile(policy: CompiledPolicy, accesses?: readonly Access[]): Profile;
  launch(profile: Profile, settings: SandboxSettings, job: Job): Launch;
  close(): Promise<void>;
};

function cachesOf({ home, cwd }: Machine): string {
  const id = createHash("sha256").update(cwd).digest("hex").slice(0, 12);
  return `${home}/.cache/pi-permit/${basename(cwd)}-${id}`;
}

/** Starts it and runs the self-test. Throws `Unavailable`, with the cause and the cure, where it cannot run. */
export async function openSandbox(machine: Machine, settings: SandboxSettings): Promise<Sandbox> {
  const programs = findPrograms(machine);
  const launches = piFiles(machine).launches;
  mkdirSync(launches, { recursive: true, mode: 0o700 });
  const folders = [`${launches}/`, `${temporaryDirectory(machine)}/pi-permit-`].map((start) =>
    realpathSync(mkdtempSync(start)),
  );
  const [folder, scratch] = folders as [string, string];
  let holder: Holder | undefined;

  async function close(): Promise<void> {
    await holder?.close();
    // The holder removes them, unless it was killed.
    for (const each of folders) rmSync(each, { recursive: true, force: true });
  }

  try {
    holder = await startHolder(programs, folders);
    const cwd = realpathSync(machine.cwd);
    const launcher: Launcher = { programs, holder, folder, cwd, env: { TMPDIR: scratch, PI_PERMIT_SANDBOX: "1" } };
    await selfTest(launcher, settings);
    // While there is none, a placeholder keeps commands from making one, so it is safe to look again.
    let repository: Repository | undefined;
    const fixed = {
      programFolders: [`${machine.agentDir}/bin`, ...foldersOnPath()],
      caches: cachesOf(machine),
      isInGit: (path: string): boolean => isInGit(machine, path),
    };
    return {
      scratch,
      isAlive: holder.isAlive,
      profile(policy, accesses) {
        repository ??= findRepository(openDisk(machine));
        return profileOf(policy, { ...fixed, repository }, accesses);
      },
      launch: (profile, current, job) => writeLaunch(launcher, profile, current, job),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
