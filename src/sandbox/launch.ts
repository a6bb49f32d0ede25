// Gives the line that starts one confined command, and makes what its profile needs on the disk.
import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { isSecretName } from "../basics/secret-name.js";
import type { SandboxSettings } from "../config/settings.js";
import type { Profile } from "../policy/profile/types.js";
import type { Holder } from "./holder.js";
import type { Programs } from "./programs.js";
import type { Setups } from "./setups.js";
import { quoteForShell } from "./shell-words.js";

type Script = { script: string; shell?: string };

/** What to run: a script, or the program and arguments that the starting shell is given as `"$@"`. */
export type Job = Script | "arguments";

export type Launch = {
  /** A line for any POSIX shell. It replaces that shell with the confined command. */
  command: string;
  /** To be called once, when it has run. */
  dispose(): void;
};

export type Launcher = {
  programs: Programs;
  holder: Holder;
  setups: Setups;
  cwd: string;
  env: Readonly<Record<string, string>>;
};

const STICKY = 0o1000;

/** These would point a tool at a cache that is hidden, in place of the project's own. */
const CACHE_VARIABLES = /^(XDG_CACHE_HOME|npm_config_cache|GOCACHE|GOMODCACHE|(PIP|UV)_CACHE_DIR)$/i;

function makeMissing({ missing, areas, readOnly }: Profile, holder: Holder): void {
  for (const { from } of areas) if (from && !existsSync(from)) mkdirSync(from, { recursive: true, mode: 0o700 });
  for (const { path, content, isPlaceholder } of missing) {
    // Another call may have made it since the profile was.
    if (lstatSync(path, { throwIfNoEntry: false })) continue;
    const mark = isPlaceholder ? STICKY : 0;
    if (content === undefined) mkdirSync(path, { mode: 0o777 | mark });
    else writeFileSync(path, content, { mode: 0o666 | mark, flag: "wx" });
  }
  for (const path of readOnly) {
    const { mode, ino } = lstatSync(path);
    if (mode & STICKY) holder.removeAtEnd(path, ino);
  }
}

function environmentFor({ keepEnv }: SandboxSettings, own: Launcher["env"]): Record<string, string | undefined> {
  const isDropped = (name: string): boolean =>
    (isSecretName(name) || CACHE_VARIABLES.test(name)) && !keepEnv.includes(name);
  const dropped = Object.keys(process.env).filter(isDropped);
  return { ...Object.fromEntries(dropped.map((name) => [name, undefined])), ...own };
}

/** The script goes in a variable. As an argument of bubblewrap, it would make `pkill -f` find the sandbox's own processes. */
const startOf = ({ script, shell }: Script, { bash }: Programs): string =>
  `export PI_PERMIT_SCRIPT=${quoteForShell(script)}; set -- ${quoteForShell(shell ?? bash)} -c 'eval "unset PI_PERMIT_SCRIPT; $PI_PERMIT_SCRIPT"'; `;

export function prepareLaunch(launcher: Launcher, profile: Profile, settings: SandboxSettings, job: Job): Launch {
  const { programs, holder, setups, cwd } = launcher;
  const start = job === "arguments" ? "" : startOf(job, programs);
  const env = environmentFor(settings, launcher.env);
  makeMissing(profile, holder);
  const { file, release } = setups.take(profile, { cwd, env, allowUnixSockets: settings.allowUnixSockets });
  return { command: `${start}. ${quoteForShell(file)}`, dispose: release };
}
