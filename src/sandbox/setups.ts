// What calls with the same profile share: bubblewrap's input files and, from the second call on, the mounts themselves.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import type { Profile } from "../policy/profile/types.js";
import { argumentsFor, type Start } from "./bubblewrap.js";
import type { Holder } from "./holder.js";
import type { Programs } from "./programs.js";
import { type KeptMounts, keepMounts } from "./reuse/mounts.js";
import { systemCallFilter } from "./seccomp.js";
import { quoteForShell, refuseNul } from "./shell-words.js";

/** What a call is given beside its profile. */
export type Terms = Pick<Start, "cwd" | "env"> & { allowUnixSockets: boolean };

export type Setups = {
  /** A shell that sources `file` is replaced with the program in `"$@"`, confined. `release` follows that run. */
  take(profile: Profile, terms: Terms): { file: string; release(): void };
  close(): void;
};

type Setup = {
  key: string;
  profile: Profile;
  folder: string;
  /** The numbers of its input files. */
  inputs: readonly number[];
  /** The line that makes new mounts, and runs the program in them. */
  anew: string;
  /** Calls that are yet to end. Until then its files and mounts must stay. */
  calls: number;
  mounts?: KeptMounts | "being made" | undefined;
};

/** The number under which a script opens each input. The contents of replaced files follow. */
const FILES = { confining: 3, filter: 4, outer: 5, inner: 6, contents: 7 };
const FOR_CONFINING = [FILES.confining, FILES.filter];

/** The file by which a shell tells that it could not join the kept mounts. */
const BROKEN = "broken";

const asArgumentFile = (words: readonly string[]): string => words.map((word) => `${refuseNul(word)}\0`).join("");

function inputsFor(profile: Profile, { cwd, env, allowUnixSockets }: Terms): Map<number, string | Buffer> {
  const contents = profile.replaced.map(({ content }, at) => [FILES.contents + at, content] as const);
  const { outer, inner, confining } = argumentsFor(profile, {
    cwd,
    env,
    uid: process.getuid?.() ?? 0,
    gid: process.getgid?.() ?? 0,
    filter: FILES.filter,
    contents: contents.map(([file]) => file),
  });
  return new Map<number, string | Buffer>([
    [FILES.confining, asArgumentFile(confining)],
    [FILES.filter, systemCallFilter(allowUnixSockets)],
    [FILES.outer, asArgumentFile(outer)],
    [FILES.inner, asArgumentFile(inner)],
    ...contents,
  ]);
}

const texts = new WeakMap<Profile, string>();

/** The same for two calls only if all their inputs are. */
function keyOf(profile: Profile, { cwd, env, allowUnixSockets }: Terms): string {
  const { missing, notEnforced, problem, ...mounted } = profile;
  const text = texts.get(profile) ?? JSON.stringify(mounted);
  texts.set(profile, text);
  return JSON.stringify([cwd, Object.entries(env), allowUnixSockets]) + text;
}

function execLine(folder: string, words: readonly string[], files: readonly number[]): string {
  const redirects = files.map((file) => `${file}<${quoteForShell(`${folder}/${file}`)}`);
  return ["exec", ...words.map(quoteForShell), '-- "$@"', ...redirects].join(" ");
}

/**
 * A call may wait long for a sibling's prompt, so it is the shell that looks whether the mounts are intact. One that
 * lacks `$(<file)` reads nothing, and goes on to make new ones.
 */
function ifIntact(folder: string, { listFile, list }: KeptMounts, join: string): string {
  const saved = `${folder}/mounts`;
  writeFileSync(saved, list);
  // After a prefix of `set -e`, bash would exit on a file that it cannot read.
  const steps = [
    `[ -r ${listFile} ]`,
    `pi_permit_mounts=$(<${listFile})`,
    '[ -n "$pi_permit_mounts" ]',
    `[ "$pi_permit_mounts" = "$(<${quoteForShell(saved)})" ]`,
  ];
  return `{ ${steps.join(" && ")}; } 2>/dev/null && ${join}\ntrue >>${quoteForShell(`${folder}/${BROKEN}`)}`;
}

/** `parent` is the folder for the input files. No confined command can write there. */
export function openSetups(programs: Programs, holder: Holder, parent: string): Setups {
  const open = new Set<Setup>();
  /** The one that the next call will most likely need. Only its mounts are worth keeping. */
  let usual: Setup | undefined;
  const from = (file: number): string[] => ["--args", String(file)];
  const inPlace = [programs.bwrap, "--dev-bind", "/", "/"];
  const newMounts = [...holder.enter(), programs.bwrap, ...from(FILES.outer), ...inPlace, ...from(FILES.inner)];

  function writeSetup(profile: Profile, terms: Terms): Setup {
    const contents = inputsFor(profile, terms);
    const folder = mkdtempSync(`${parent}/`);
    for (const [file, content] of contents) writeFileSync(`${folder}/${file}`, content);
    const inputs = [...contents.keys()];
    const anew = execLine(folder, [...newMounts, ...from(FILES.confining)], inputs);
    writeFileSync(`${folder}/run`, anew);
    const setup = { key: keyOf(profile, terms), profile, folder, inputs, anew, calls: 0 };
    open.add(setup);
    return setup;
  }

  function remove(setup: Setup): void {
    open.delete(setup);
    if (typeof setup.mounts === "object") setup.mounts.close();
    rmSync(setup.folder, { recursive: true, force: true });
  }

  async function keep(setup: Setup): Promise<void> {
    const { profile, folder, inputs } = setup;
    const files = inputs.filter((file) => !FOR_CONFINING.includes(file));
    const script = execLine(folder, [...newMounts, "--cap-add", "ALL"], files);
    setup.mounts = "being made";
    let mounts: KeptMounts | undefined;
    try {
      mounts = await keepMounts(programs, holder, profile, script);
      const words = [...holder.enter({ mount: mounts.namespace }), ...inPlace, ...from(FILES.confining)];
      const join = execLine(folder, words, FOR_CONFINING);
      // A call that has begun to join has no way back, so joining is tried first.
      const { bash } = programs;
      await promisify(execFile)(bash, ["--norc", "-c", join, bash, bash, "--norc", "-c", ":"], { env: {} });
      // This throws if the setup has been removed meanwhile.
      writeFileSync(`${folder}/join`, `${ifIntact(folder, mounts, join)}\n${setup.anew}`);
      setup.mounts = mounts;
    } catch {
      // Each call then makes mounts of its own, and reports what is wrong with those.
      mounts?.close();
      setup.mounts = undefined;
    }
  }

  const isSpoiled = ({ mounts, folder }: Setup): boolean =>
    typeof mounts === "object" && (existsSync(`${folder}/${BROKEN}`) || !mounts.isClean());

  function release(setup: Setup): void {
    setup.calls--;
    if (!holder.isAlive()) return;
    if (setup === usual && !setup.mounts) void keep(setup);
    else if (setup === usual && isSpoiled(setup)) usual = undefined;
    for (const each of open) if (each !== usual && each.calls === 0) remove(each);
  }

  return {
    take(profile, terms) {
      const setup = usual?.key === keyOf(profile, terms) ? usual : writeSetup(profile, terms);
      if (!profile.areas.some(({ isForOneCall }) => isForOneCall)) usual = setup;
      setup.calls++;
      const file = `${setup.folder}/${typeof setup.mounts === "object" ? "join" : "run"}`;
      return { file, release: () => release(setup) };
    },
    close() {
      for (const setup of open) remove(setup);
    },
  };
}
