// Gives the line that starts one confined command, and makes what its profile needs on the disk.
import { existsSync, lstatSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { isSecretName } from "../basics/secret-name.js";
import type { SandboxSettings } from "../config/settings.js";
import type { Profile } from "../policy/profile/types.js";
import { argumentsFor } from "./bubblewrap.js";
import type { Holder } from "./holder.js";
import type { Programs } from "./programs.js";
import { systemCallFilter } from "./seccomp.js";
import { quoteForShell, refuseNul } from "./shell-words.js";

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
  /** For bubblewrap's input files. No confined command can write there. */
  folder: string;
  cwd: string;
  env: Readonly<Record<string, string>>;
};

/** The number under which the starting shell opens each of bubblewrap's inputs. Replaced files' contents follow. */
const FILES = { filter: 3, outer: 4, inner: 5, contents: 6 };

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

const asArgumentFile = (words: readonly string[]): string => words.map((word) => `${refuseNul(word)}\0`).join("");

function inputsFor({ cwd, env }: Launcher, profile: Profile, settings: SandboxSettings): Map<number, string | Buffer> {
  const contents = profile.replaced.map(({ content }, at) => [FILES.contents + at, content] as const);
  const { outer, inner } = argumentsFor(profile, {
    cwd,
    env: environmentFor(settings, env),
    uid: process.getuid?.() ?? 0,
    gid: process.getgid?.() ?? 0,
    filter: FILES.filter,
    contents: contents.map(([file]) => file),
  });
  return new Map<number, string | Buffer>([
    [FILES.filter, systemCallFilter(settings.allowUnixSockets)],
    [FILES.outer, asArgumentFile(outer)],
    [FILES.inner, asArgumentFile(inner)],
    ...contents,
  ]);
}

/** Replaces the shell with the program in `"$@"`, confined. */
function execLine({ programs: { bwrap }, holder }: Launcher, folder: string, files: readonly number[]): string {
  const outer = [bwrap, "--args", String(FILES.outer)];
  const inner = [bwrap, "--dev-bind", "/", "/", "--args", String(FILES.inner)];
  const redirects = files.map((file) => `${file}<${quoteForShell(`${folder}/${file}`)}`);
  return ["exec", ...[...holder.enter(), ...outer, ...inner].map(quoteForShell), '-- "$@"', ...redirects].join(" ");
}

export function prepareLaunch(launcher: Launcher, profile: Profile, settings: SandboxSettings, job: Job): Launch {
  const start = job === "arguments" ? "" : startOf(job, launcher.programs);
  makeMissing(profile, launcher.holder);
  const inputs = inputsFor(launcher, profile, settings);
  const folder = mkdtempSync(`${launcher.folder}/`);
  for (const [file, content] of inputs) writeFileSync(`${folder}/${file}`, content);
  writeFileSync(`${folder}/run`, execLine(launcher, folder, [...inputs.keys()]));
  return {
    command: `${start}. ${quoteForShell(`${folder}/run`)}`,
    dispose: () => rmSync(folder, { recursive: true, force: true }),
  };
}
