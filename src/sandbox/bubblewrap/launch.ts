// Gives the line that starts one confined command, and writes bubblewrap's input files.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { isSecretName } from "../../basics/secret-name.js";
import { quoteForShell } from "../../basics/shell-quote.js";
import type { SandboxSettings } from "../../config/settings.js";
import { type Machine, openDisk } from "../../paths/disk.js";
import type { Profile } from "../../policy/profile/types.js";
import { argumentsFor } from "./arguments.js";
import type { Holder } from "./holder.js";
import { ignoringMasks } from "./mounts.js";
import { makeAbsent } from "./placeholders.js";
import type { Programs } from "./programs.js";
import { systemCallFilter } from "./seccomp.js";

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
  machine: Machine;
  programs: Programs;
  holder: Holder;
  /** For bubblewrap's input files. No confined command can write there. */
  folder: string;
  cwd: string;
  env: Readonly<Record<string, string>>;
};

/** The number under which the starting shell opens each of bubblewrap's inputs. Replaced files' contents follow. */
const FILES = { filter: 3, outer: 4, inner: 5, contents: 6 };

/** These would point a tool at a cache that is hidden, in place of the project's own. */
const CACHE_VARIABLES = /^(XDG_CACHE_HOME|npm_config_cache|GOCACHE|GOMODCACHE|(PIP|UV)_CACHE_DIR)$/i;

function environmentFor({ keepEnv }: SandboxSettings, own: Launcher["env"]): Record<string, string | undefined> {
  const isDropped = (name: string): boolean =>
    (isSecretName(name) || CACHE_VARIABLES.test(name)) && !keepEnv.includes(name);
  const dropped = Object.keys(process.env).filter(isDropped);
  return { ...Object.fromEntries(dropped.map((name) => [name, undefined])), ...own };
}

/** Neither a shell nor a program's arguments can hold this character, and would take the text for other words. */
function refuseNul(word: string): string {
  if (word.includes("\0")) throw new Error("the command holds a NUL character");
  return word;
}

/** The script goes in a variable. As an argument of bubblewrap, it would make `pkill -f` find the sandbox's own processes. */
const startOf = ({ script, shell }: Script, { bash }: Programs): string =>
  `export PI_PERMIT_SCRIPT=${quoteForShell(refuseNul(script))}; set -- ${quoteForShell(refuseNul(shell ?? bash))} -c 'eval "unset PI_PERMIT_SCRIPT; $PI_PERMIT_SCRIPT"'; `;

const asArgumentFile = (words: readonly string[]): string => words.map((word) => `${refuseNul(word)}\0`).join("");

function inputsFor(
  { machine, cwd, env }: Launcher,
  profile: Profile,
  settings: SandboxSettings,
): Map<number, string | Buffer> {
  const replaced = ignoringMasks(openDisk(machine), profile).map((each, at) => ({
    ...each,
    file: FILES.contents + at,
  }));
  const { outer, inner } = argumentsFor(profile, {
    cwd,
    env: environmentFor(settings, env),
    uid: process.getuid?.() ?? 0,
    gid: process.getgid?.() ?? 0,
    filter: FILES.filter,
    replaced,
  });
  return new Map<number, string | Buffer>([
    [FILES.filter, systemCallFilter(settings.allowUnixSockets)],
    [FILES.outer, asArgumentFile(outer)],
    [FILES.inner, asArgumentFile(inner)],
    ...replaced.map(({ file, content }) => [file, content] as const),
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
  makeAbsent(profile, launcher.holder);
  const inputs = inputsFor(launcher, profile, settings);
  const folder = mkdtempSync(`${launcher.folder}/`);
  for (const [file, content] of inputs) writeFileSync(`${folder}/${file}`, content);
  writeFileSync(`${folder}/run`, execLine(launcher, folder, [...inputs.keys()]));
  return {
    command: `${start}. ${quoteForShell(`${folder}/run`)}`,
    dispose: () => rmSync(folder, { recursive: true, force: true }),
  };
}
