// Writes the script that starts one confined command, and makes what its profile needs on the disk.
import { lstatSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { isSecretName } from "../basics/secret-name.js";
import type { SandboxSettings } from "../config/settings.js";
import type { Profile } from "../policy/profile/types.js";
import { argumentsFor } from "./bubblewrap.js";
import type { Holder } from "./holder.js";
import type { Programs } from "./programs.js";
import { systemCallFilter } from "./seccomp.js";

/** What to run: a program with its arguments, or a script for a shell. */
export type Job = { words: readonly string[] } | { script: string; shell?: string };

export type Launch = {
  /** A short line for any POSIX shell. It replaces that shell with the confined command. */
  command: string;
  /** Removes its files, once it has run. */
  dispose(): void;
};

export type Launcher = {
  programs: Programs;
  holder: Holder;
  /** Where the scripts go. No confined command can write there. */
  folder: string;
  cwd: string;
  env: Readonly<Record<string, string>>;
};

const STICKY = 0o1000;

/** These would point a tool at a cache that is hidden, in place of the project's own. */
const CACHE_VARIABLES = /^(XDG_CACHE_HOME|npm_config_cache|GOCACHE|GOMODCACHE|(PIP|UV)_CACHE_DIR)$/i;

export const quoteForShell = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

function makeMissing({ missing, areas, readOnly }: Profile, holder: Holder): void {
  for (const { from } of areas) if (from) mkdirSync(from, { recursive: true, mode: 0o700 });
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

function environmentFor(
  job: Job,
  { keepEnv }: SandboxSettings,
  own: Launcher["env"],
): Record<string, string | undefined> {
  const isDropped = (name: string): boolean =>
    (isSecretName(name) || CACHE_VARIABLES.test(name)) && !keepEnv.includes(name);
  const dropped = Object.keys(process.env).filter(isDropped);
  // On the command line, the script would make `pkill -f` and `pgrep -f` find the sandbox's own processes.
  const script = "script" in job ? { PI_PERMIT_SCRIPT: job.script } : {};
  return { ...Object.fromEntries(dropped.map((name) => [name, undefined])), ...own, ...script };
}

function asArgumentFile(words: readonly string[]): string {
  if (words.some((word) => word.includes("\0"))) throw new Error("the command holds a NUL character");
  return words.map((word) => `${word}\0`).join("");
}

export function writeLaunch(launcher: Launcher, profile: Profile, settings: SandboxSettings, job: Job): Launch {
  const { programs, holder, cwd } = launcher;
  const { outer, inner } = argumentsFor(profile, {
    cwd,
    uid: process.getuid?.() ?? 0,
    gid: process.getgid?.() ?? 0,
    env: environmentFor(job, settings, launcher.env),
    filter: 5,
    contents: profile.replaced.map((_, at) => 6 + at),
  });
  // The script opens these as files 3, 4, 5 and so on.
  const inputs = [
    asArgumentFile(outer),
    asArgumentFile(inner),
    systemCallFilter(settings.allowUnixSockets),
    ...profile.replaced.map(({ content }) => content),
  ];
  const program =
    "words" in job ? job.words : [job.shell ?? programs.bash, "-c", 'eval "unset PI_PERMIT_SCRIPT; $PI_PERMIT_SCRIPT"'];
  const words = [...holder.enter(), programs.bwrap, "--args", "3", programs.bwrap, "--args", "4", "--", ...program];

  makeMissing(profile, holder);
  const folder = mkdtempSync(`${launcher.folder}/`);
  const redirects = inputs.map((content, at) => {
    writeFileSync(`${folder}/${at}`, content);
    return `${at + 3}<${quoteForShell(`${folder}/${at}`)}`;
  });
  writeFileSync(`${folder}/run`, `exec ${[...words.map(quoteForShell), ...redirects].join(" ")}\n`);
  return {
    command: `. ${quoteForShell(`${folder}/run`)}`,
    dispose: () => rmSync(folder, { recursive: true, force: true }),
  };
}
