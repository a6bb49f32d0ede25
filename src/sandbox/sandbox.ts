// The way into this folder: a running sandbox, for one project.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { piFiles } from "../agents/pi/files.js";
import type { SandboxSettings } from "../config/settings.js";
import type { Machine } from "../paths/disk.js";
import { temporaryDirectory } from "../paths/temporary.js";
import type { Profile } from "../policy/profile/types.js";
import { type Ending, runInForeground } from "./bubblewrap/foreground.js";
import { type Holder, startHolder } from "./bubblewrap/holder.js";
import { type Job, type Launch, type Launcher, prepareLaunch } from "./bubblewrap/launch.js";
import { findPrograms } from "./bubblewrap/programs.js";
import { selfTest } from "./bubblewrap/self-test.js";
import { type Network, type NetworkOptions, openNetwork } from "./network/network.js";
import { cachesOf, type ProfileFor, profilesOn } from "./profiles.js";

export type Sandbox = {
  /** Its `TMPDIR`. Pass it to the policy as the option `scratch`. */
  scratch: string;
  /** One that has died runs nothing more. Close it, and open another. */
  isAlive(): boolean;
  profile: ProfileFor;
  launch(profile: Profile, settings: SandboxSettings, job: Job): Launch;
  /** One line for each host that was refused since this `Date.now()`, with the rule that would allow it. */
  refusalsSince(time: number): string[];
  /** Runs a program with this process's input, output and signals. */
  run(profile: Profile, settings: SandboxSettings, words: readonly string[]): Promise<Ending>;
  close(): Promise<void>;
};

/** Starts it and runs the self-test. Throws `Unavailable`, with the cause and the cure, where it cannot run. */
export async function openSandbox(
  machine: Machine,
  settings: SandboxSettings,
  hosts: NetworkOptions = {},
): Promise<Sandbox> {
  const programs = findPrograms(machine);
  const launches = piFiles(machine).launches;
  for (const path of [launches, dirname(cachesOf(machine))]) mkdirSync(path, { recursive: true, mode: 0o700 });
  const folders = [`${launches}/`, `${temporaryDirectory(machine)}/pi-permit-`].map((start) =>
    realpathSync(mkdtempSync(start)),
  );
  const [folder, scratch] = folders as [string, string];
  let holder: Holder | undefined;
  let network: Network | undefined;

  async function close(): Promise<void> {
    await Promise.all([holder?.close(), network?.close()]);
    // The holder removes them, unless it was killed.
    for (const each of folders) rmSync(each, { recursive: true, force: true });
  }

  try {
    holder = await startHolder(programs, folders);
    const cwd = realpathSync(machine.cwd);
    const launcher: Launcher = {
      machine,
      programs,
      holder,
      folder,
      cwd,
      env: { TMPDIR: scratch, PI_PERMIT_SANDBOX: "1" },
    };
    await selfTest(launcher, settings);
    network = await openNetwork(holder, hosts);
    const { env, sharePorts, refusalsSince } = network;
    await sharePorts(settings.ports);
    const launch: Sandbox["launch"] = (profile, current, job) => {
      void sharePorts(current.ports);
      return prepareLaunch({ ...launcher, env: { ...launcher.env, ...env } }, profile, current, job);
    };
    return {
      scratch,
      isAlive: () => Boolean(holder?.isAlive() && network?.isAlive()),
      profile: profilesOn(machine),
      launch,
      run: (profile, current, words) => runInForeground(programs, launch(profile, current, "arguments"), words),
      refusalsSince,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
