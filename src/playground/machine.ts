// The pretend machine, as the `Environment` that a policy is compiled for.

import { compilePolicy } from "../agents/compile.js";
import { describeMachine, type Machine } from "../paths/disk.js";
import type { Environment } from "../paths/environment.js";
import { memoryFileSystem } from "../paths/memory-file-system.js";
import type { CompiledPolicy } from "../policy/policy.js";
import type { FullOptions, PolicyOptions } from "../policy/types.js";
import { readDisk } from "./disk.js";
import type { PretendMachine, Setup, System } from "./setup.js";

const DEFAULTS: Record<System, PretendMachine> = {
  linux: { home: "/home/user", cwd: "/home/user/project" },
  darwin: { home: "/Users/user", cwd: "/Users/user/project" },
  win32: { home: "C:\\Users\\User", cwd: "C:\\Users\\User\\project" },
};

/** The first user's number. */
const USUAL_UID: Partial<Record<System, number>> = { linux: 1000, darwin: 501 };

export const machineOf = ({ machines, platform }: Setup): PretendMachine => machines[platform] ?? DEFAULTS[platform];

/** Throws if a directory is not absolute. */
function directoriesOf(setup: Setup): Machine {
  const { policyFiles: _, ...directories } = machineOf(setup);
  return describeMachine({
    platform: setup.platform,
    ...directories,
    uid: directories.uid ?? USUAL_UID[setup.platform],
  });
}

export function environmentOf(setup: Setup): Environment {
  const machine = directoriesOf(setup);
  const { platform, home, cwd } = machine;
  const { files, symlinks } = readDisk(setup.disk, machine);
  return { ...machine, fs: memoryFileSystem({ platform, files: [`${home}/`, `${cwd}/`, ...files], symlinks }) };
}

/** What is known of the machine, without what a session adds: approvals, a mode and the sandbox. */
export function optionsAtRest(setup: Setup): PolicyOptions {
  const { mcpServers, skills } = setup.options;
  return { mcpServers, skills, policyFiles: machineOf(setup).policyFiles };
}

/** Tests, lint and the comparison use it as it is. A call that is tried adds the session's options. */
export const compileSetup = (setup: Setup, session: FullOptions = {}): CompiledPolicy =>
  compilePolicy(setup.sources, environmentOf(setup), { ...session, ...optionsAtRest(setup) });
