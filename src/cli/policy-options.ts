// The options that say which policy to read and which machine to decide for, shared by the commands.
import { existsSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { type Command, Option } from "commander";
import { compilePolicy } from "../agents/compile.js";
import { messageOf } from "../basics/errors.js";
import { MODES, type Mode } from "../config/modes.js";
import { withFields } from "../config/parse.js";
import type { PolicySource } from "../config/types.js";
import { findUp, thisMachine } from "../node/environment.js";
import { type LoadedPolicy, livePolicy } from "../node/live-policy.js";
import { savedTrust, type Trust } from "../node/trust.js";
import { pathsOf, watchConfigs } from "../node/watch-config.js";
import { describeMachine, type Machine } from "../paths/disk.js";
import type { Platform } from "../paths/environment.js";
import type { PolicyOptions } from "../policy/types.js";
import { note } from "./output.js";

export type MachineFlags = { cwd?: string; home?: string; platform?: Platform };
export type PolicyFlags = MachineFlags & {
  config?: string;
  agent?: string;
  trust?: boolean;
  json?: boolean;
  mode?: Mode;
  confined?: boolean;
};

export function withMachineOptions(command: Command): Command {
  return command
    .option("--cwd <dir>", "the project directory (default: the current one)")
    .option("--home <dir>", "the home directory (default: yours)")
    .addOption(new Option("--platform <name>", "decide as on this platform").choices(["linux", "darwin", "win32"]));
}

export function withPolicyOptions(command: Command): Command {
  return withMachineOptions(
    command.option("--config <file>", "read this file alone, in place of the ones that Pi would"),
  )
    .option("--agent <name>", "also read this agent's frontmatter")
    .option("--trust", "trust the project's files, whatever Pi has saved")
    .option("--no-trust", "do not trust the project's files");
}

export const withModeOption = (command: Command): Command =>
  command.addOption(
    new Option("--mode <name>", "decide in this mode (default: the config's defaultMode)").choices(MODES),
  );

/** For the commands that decide calls. */
export function withDecidingOptions(command: Command): Command {
  return withModeOption(command).option("--confined", "decide as with the sandbox on");
}

export const optionsOf = ({ mode, confined }: PolicyFlags): PolicyOptions => ({ mode, confined });

/** Pi tells the extension where it is installed. The CLI has to follow the `pi` on PATH. */
function piOnPath(): string | undefined {
  const program = (process.env.PATH ?? "")
    .split(delimiter)
    .map((directory) => join(directory, "pi"))
    .find(existsSync);
  if (!program) return undefined;
  // On Windows npm puts a script there, not a link, with the packages beside it.
  const beside = join(dirname(program), "node_modules", "@earendil-works", "pi-coding-agent");
  if (existsSync(beside)) return beside;
  return findUp(dirname(realpathSync(program)), (directory) => directory.endsWith("pi-coding-agent"));
}

/** `real` holds the files. `decidedOn` is the same, unless paths of another kind make it a pretend machine with no disk. */
export function machinesOf({ cwd, home, platform }: MachineFlags): { real: Machine; decidedOn: Machine } {
  const own = thisMachine({ piPackageDir: process.env.PI_PACKAGE_DIR ?? piOnPath() });
  if (platform === undefined || (platform === "win32") === (own.platform === "win32")) {
    if (cwd !== undefined && statSync(cwd, { throwIfNoEntry: false })?.isFile())
      throw new Error(`--cwd ${cwd} is not a directory`);
    const real = { ...thisMachine({ cwd, home, piPackageDir: own.piPackageDir }), platform: platform ?? own.platform };
    return { real, decidedOn: real };
  }
  const pretendHome = home ?? (platform === "win32" ? "C:\\Users\\user" : "/home/user");
  try {
    return {
      real: own,
      decidedOn: describeMachine({ platform, home: pretendHome, cwd: cwd ?? `${pretendHome}/project` }),
    };
  } catch (error) {
    throw new Error(`--${messageOf(error)}`);
  }
}

export function readSourceFile(name: string, real = thisMachine({})): PolicySource {
  const config = watchConfigs(real)(name);
  if (!config) throw new Error(`${name}: no such file`);
  return withFields(config, { scope: "global" } as const);
}

function trustOf({ trust }: PolicyFlags, machine: Machine): Trust {
  if (trust !== undefined) return { trusted: trust, because: trust ? "--trust" : "--no-trust" };
  return savedTrust(machine) ?? { trusted: false, because: "Pi has no saved decision; pass --trust to override" };
}

export function openPolicy(flags: PolicyFlags): Omit<LoadedPolicy, "saved"> {
  const { real, decidedOn } = machinesOf(flags);
  if (flags.config !== undefined) {
    const sources = [readSourceFile(flags.config, real)];
    return {
      ...compilePolicy(sources, decidedOn, {
        ...optionsOf(flags),
        policyFiles: real === decidedOn ? sources.flatMap(pathsOf).map((path) => resolve(path)) : [],
      }),
      sources,
    };
  }
  const { trusted, because } = trustOf(flags, real);
  const policy = livePolicy(real, decidedOn)({ trusted, agent: flags.agent, options: optionsOf(flags) });
  if (policy.sources.some(({ scope, directory }) => scope.startsWith("project") && directory === undefined)) {
    note(`The project is ${trusted ? "trusted" : "untrusted, so its files can only tighten"} (${because}).`);
  }
  if (flags.agent !== undefined && !policy.sources.some(({ scope }) => scope.endsWith("agent"))) {
    note(`No file was found for the agent "${flags.agent}".`);
  }
  return policy;
}
