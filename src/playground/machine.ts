// The pretend machine, as the `Environment` that a policy is compiled for.

import { describeMachine } from "../paths/disk.js";
import type { Environment } from "../paths/environment.js";
import { memoryFileSystem } from "../paths/memory-file-system.js";
import { expandHome, isAbsolute, joinPath } from "../paths/syntax.js";
import { type CompiledPolicy, compilePolicy } from "../policy/policy.js";
import type { PretendMachine, Setup, System } from "./setup.js";

const DEFAULTS: Record<System, PretendMachine> = {
  linux: { home: "/home/user", cwd: "/home/user/project", disk: "" },
  darwin: { home: "/Users/user", cwd: "/Users/user/project", disk: "" },
  win32: { home: "C:\\Users\\User", cwd: "C:\\Users\\User\\project", disk: "" },
};

export const machineOf = ({ machines, platform }: Setup): PretendMachine => machines[platform] ?? DEFAULTS[platform];

/** Throws if a directory is not absolute. */
export function environmentOf(setup: Setup): Environment {
  const { platform } = setup;
  const { disk, policyFiles: _, ...directories } = machineOf(setup);
  const machine = describeMachine({ platform, ...directories });
  const { home, cwd } = machine;
  const locate = (typed: string): string => {
    const path = expandHome(typed, home, platform);
    return isAbsolute(path, platform) ? path : joinPath(cwd, path, platform);
  };
  const files = [`${home}/`, `${cwd}/`];
  const symlinks: Record<string, string> = {};
  for (const line of disk.split("\n")) {
    const [path, target] = line.split("->").map((part) => part.trim());
    if (path && target) symlinks[locate(path)] = expandHome(target, home, platform);
    else if (path) files.push(locate(path));
  }
  return { ...machine, fs: memoryFileSystem({ platform, files, symlinks }) };
}

export const compileSetup = (setup: Setup): CompiledPolicy =>
  compilePolicy(setup.sources, environmentOf(setup), { ...setup.options, policyFiles: machineOf(setup).policyFiles });
