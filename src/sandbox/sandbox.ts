// The way into this folder: a running sandbox, for one project.
import { lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { piFiles } from "../agents/pi/files.js";
import type { SandboxSettings } from "../config/settings.js";
import type { Machine } from "../paths/disk.js";
import { temporaryDirectory } from "../paths/temporary.js";
import type { Backend, GuardOptions, Job, Running, Terms } from "./backend.js";
import { bubblewrapOn } from "./bubblewrap/backend.js";
import { type Ending, runInForeground } from "./foreground.js";
import type { NetworkOptions } from "./network/network.js";
import { cachesOf, type ProfileFor, profilesOn } from "./profiles.js";
import { selfTest } from "./self-test.js";

export type Sandbox = Running & {
  /** Its `TMPDIR`. Pass it to the policy as the option `scratch`. */
  scratch: string;
  /** Pass it to the policy too. */
  sharesLoopback: boolean;
  mendScratch(): void;
  profile: ProfileFor;
  /** Runs a program with this process's input, output and signals. */
  run(job: Extract<Job, { words: unknown }>, terms: Terms): Promise<Ending>;
};

async function backendFor(machine: Machine, settings: SandboxSettings): Promise<Backend> {
  const isRuntime = settings.backend === "auto" ? machine.platform === "darwin" : settings.backend === "runtime";
  return isRuntime ? (await import("./runtime/backend.js")).runtimeOn(machine, settings) : bubblewrapOn(machine);
}

/** Starts it and runs the self-test. Throws `Unavailable`, with the cause and the cure, where it cannot run. */
export async function openSandbox(
  machine: Machine,
  settings: SandboxSettings,
  { isOurs = () => false, onStop = () => {}, ...hosts }: NetworkOptions & Partial<GuardOptions> = {},
): Promise<Sandbox> {
  const backend = await backendFor(machine, settings);
  const launches = piFiles(machine).launches;
  for (const path of [launches, dirname(cachesOf(machine))]) mkdirSync(path, { recursive: true, mode: 0o700 });
  const folders = [`${launches}/`, `${temporaryDirectory(machine)}/pi-permit-`].map((start) =>
    realpathSync(mkdtempSync(start)),
  );
  const [folder, scratch] = folders as [string, string];
  let running: Running | undefined;

  /** A command, or whatever tidies the temporary directory, may have removed it. */
  function mendScratch(): void {
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    const stats = lstatSync(scratch);
    if (!stats.isDirectory() || stats.uid !== process.getuid?.()) throw new Error(`${scratch} is no longer ours`);
  }

  async function close(): Promise<void> {
    await running?.close();
    // The back end removes them, unless it was killed.
    for (const each of folders) rmSync(each, { recursive: true, force: true });
  }

  try {
    const cwd = realpathSync(machine.cwd);
    const started = await backend.start({ machine, settings, cwd, folder, scratch, isOurs, onStop, ...hosts });
    running = started;
    const launch: Sandbox["launch"] = (job, terms) =>
      started.launch(job, () => {
        mendScratch();
        return terms();
      });
    await selfTest(launch, { folder, scratch, cwd, settings, sharesLoopback: backend.sharesLoopback });

    return {
      ...started,
      scratch,
      sharesLoopback: backend.sharesLoopback,
      mendScratch,
      profile: profilesOn(machine, backend.fit),
      launch,
      run: (job, terms) =>
        runInForeground(backend, (before) =>
          launch({ ...job, words: [...before.map((word) => Buffer.from(word)), ...job.words] }, terms),
        ),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
