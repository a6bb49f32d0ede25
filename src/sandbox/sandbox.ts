// The way into this folder: a running sandbox, for one project.
import { lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { piFiles } from "../agents/pi/files.js";
import type { SandboxSettings } from "../config/settings.js";
import type { Machine } from "../paths/disk.js";
import { temporaryDirectory } from "../paths/temporary.js";
import { type Ending, runInForeground } from "./bubblewrap/foreground.js";
import { type GuardOptions, type Guards, keepGuards } from "./bubblewrap/guards.js";
import { type Holder, startHolder } from "./bubblewrap/holder.js";
import { type Job, type Launch, type Launcher, prepareLaunch, type Terms } from "./bubblewrap/launch.js";
import { findPrograms } from "./bubblewrap/programs.js";
import { listenForStarts, type Starts } from "./bubblewrap/starts.js";
import { type Network, type NetworkOptions, openNetwork } from "./network/network.js";
import { variablesFor } from "./network/variables.js";
import { cachesOf, type ProfileFor, profilesOn } from "./profiles.js";
import { selfTest } from "./self-test.js";

export type Sandbox = {
  /** Its `TMPDIR`. Pass it to the policy as the option `scratch`. */
  scratch: string;
  mendScratch(): void;
  /** One that has died runs nothing more. Close it, and open another. */
  isAlive(): boolean;
  profile: ProfileFor;
  /** `terms` is called when the command starts. */
  launch(job: Job, terms: Terms): Launch;
  /** Acts now on what the running commands may not do. Says whether it had to stop them. */
  checkGuards(): boolean;
  /** Holds still what commands have left running, until the result is called. */
  pause(): () => void;
  /** One line for each host that was refused since this `Date.now()`, with the rule that would allow it. */
  refusalsSince(time: number): string[];
  /** Runs a program with this process's input, output and signals. */
  run(job: Extract<Job, { words: unknown }>, terms: Terms): Promise<Ending>;
  close(): Promise<void>;
};

/** Starts it and runs the self-test. Throws `Unavailable`, with the cause and the cure, where it cannot run. */
export async function openSandbox(
  machine: Machine,
  settings: SandboxSettings,
  { isOurs = () => false, onStop = () => {}, ...hosts }: NetworkOptions & Partial<GuardOptions> = {},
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
  let starts: Starts | undefined;
  let guards: Guards | undefined;

  /** A command, or whatever tidies the temporary directory, may have removed it. */
  function mendScratch(): void {
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    const stats = lstatSync(scratch);
    if (!stats.isDirectory() || stats.uid !== process.getuid?.()) throw new Error(`${scratch} is no longer ours`);
  }

  async function close(): Promise<void> {
    await Promise.all([holder?.close(), network?.close()]);
    guards?.close();
    starts?.close();
    // The holder removes them, unless it was killed.
    for (const each of folders) rmSync(each, { recursive: true, force: true });
  }

  try {
    holder = await startHolder(programs, folders);
    starts = listenForStarts(programs, folder);
    guards = keepGuards(holder, programs, { isOurs, onStop });
    const cwd = realpathSync(machine.cwd);
    const launcher: Launcher = {
      machine,
      programs,
      holder,
      starts,
      guards,
      folder,
      cwd,
      env: { TMPDIR: scratch, PI_PERMIT_SANDBOX: "1" },
    };
    network = await openNetwork(holder, hosts);
    const { port, sharePorts, refusalsSince } = network;
    const env = variablesFor(port, { home: machine.home, scratch }, process.env);
    await sharePorts(settings.ports);
    const launch: Sandbox["launch"] = (job, terms) =>
      prepareLaunch({ ...launcher, env: { ...launcher.env, ...env } }, job, () => {
        mendScratch();
        const now = terms();
        void sharePorts(now.settings.ports);
        return now;
      });
    await selfTest(launch, { folder, scratch, cwd, settings });

    return {
      scratch,
      isAlive: () => Boolean(holder?.isAlive() && network?.isAlive()),
      mendScratch,
      profile: profilesOn(machine),
      launch,
      checkGuards: guards.check,
      pause: guards.pause,
      run: (job, terms) =>
        runInForeground(programs, (before) =>
          launch({ ...job, words: [...before.map((word) => Buffer.from(word)), ...job.words] }, terms),
        ),
      refusalsSince,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
