// Writes the script that starts one confined command, and makes what its profile needs on the disk.
import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { isSecretName } from "../basics/secret-name.js";
import type { SandboxSettings } from "../config/settings.js";
import type { Profile } from "../policy/profile/types.js";
import type { Holder } from "./holder.js";
import type { Programs } from "./programs.js";
import type { Setups } from "./setups.js";
import { quoteForShell } from "./shell-words.js";

/** What to run: a program with its arguments, or a script for a shell. */
export type Job = { words: readonly string[] } | { script: string; shell?: string };

export type Launch = {
  /** A short line for any POSIX shell. It replaces that shell with the confined command. */
  command: string;
  /** To be called once, when it has run. */
  dispose(): void;
};

export type Launcher = {
  programs: Programs;
  holder: Holder;
  setups: Setups;
  /** Where the scripts go. No confined command can write there. */
  folder: string;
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

let written = 0;

export function writeLaunch(launcher: Launcher, profile: Profile, settings: SandboxSettings, job: Job): Launch {
  const { programs, holder, setups, cwd } = launcher;
  // On the command line, the script would make `pkill -f` and `pgrep -f` find the sandbox's own processes.
  const exported = "script" in job ? `export PI_PERMIT_SCRIPT=${quoteForShell(job.script)}\n` : "";
  const program =
    "words" in job ? job.words : [job.shell ?? programs.bash, "-c", 'eval "unset PI_PERMIT_SCRIPT; $PI_PERMIT_SCRIPT"'];
  const start = `${exported}set -- ${program.map(quoteForShell).join(" ")}`;
  const env = environmentFor(settings, launcher.env);

  makeMissing(profile, holder);
  const { script, release } = setups.take(profile, { cwd, env, allowUnixSockets: settings.allowUnixSockets });
  const file = `${launcher.folder}/${++written}.run`;
  writeFileSync(file, `${start}\n${script}\n`);
  return {
    command: `. ${quoteForShell(file)}`,
    dispose() {
      rmSync(file, { force: true });
      release();
    },
  };
}
