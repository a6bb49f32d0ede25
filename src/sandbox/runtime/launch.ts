// Gives the line that starts one command under sandbox-runtime. Its config is made only when that line runs.
import { isUtf8 } from "node:buffer";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import type { SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import { messageOf } from "../../basics/errors.js";
import { quoteForShell } from "../../basics/shell-quote.js";
import type { SandboxSettings } from "../../config/settings.js";
import { replaceFile } from "../../node/write-file.js";
import { byDepth } from "../../policy/profile/layout.js";
import type { Area, Profile } from "../../policy/profile/types.js";
import { makeAbsent } from "../absent.js";
import type { Job, Launch, Site, Terms } from "../backend.js";
import { droppedVariables, notRun, refuseNul } from "../commands.js";
import { cacheVariables } from "./caches.js";
import { ignoreText } from "./git.js";
import type { Library } from "./library.js";
import type { Starts } from "./starts.js";

export type Launcher = {
  site: Site;
  bash: string;
  /** A `PATH` that is safe to search. */
  path: string;
  library: Library;
  starts: Starts;
  env: Readonly<Record<string, string>>;
  configFor(profile: Profile, settings: SandboxSettings): SandboxRuntimeConfig;
};

/** The library points these at a SOCKS proxy, which ours is not. */
const FOR_SOCKS = ["GIT_SSH_COMMAND", "FTP_PROXY", "ftp_proxy"];

/** The library takes text, so other bytes are written as bash's escapes. */
const quoted = (word: Buffer): string =>
  isUtf8(word) ? quoteForShell(word.toString()) : `$'${word.toString("hex").replace(/../g, "\\x$&")}'`;

/** For bash, inside the sandbox. It comes after the library's own variables, and so has the last word. */
function commandFor(job: Job, { bash, site }: Launcher, env: Record<string, string>, ignored?: string): string {
  const variables = [
    ...Object.entries(env).map(([name, value]) => quoteForShell(`${name}=${value}`)),
    ...("variables" in job ? (job.variables ?? []) : []).map(quoted),
  ];
  const words = "words" in job ? job.words.map(quoted) : [job.shell ?? bash, "-c", job.script].map(quoteForShell);
  const ignoring = (file: string): string =>
    `export "GIT_CONFIG_KEY_$((GIT_CONFIG_COUNT))=core.excludesFile" "GIT_CONFIG_VALUE_$((GIT_CONFIG_COUNT))"=${quoteForShell(file)} GIT_CONFIG_COUNT=$((GIT_CONFIG_COUNT + 1))`;
  return [
    `export PATH="$PI_PERMIT_PATH" ${variables.join(" ")}`,
    `unset PI_PERMIT_PATH ${FOR_SOCKS.join(" ")}`,
    ...(ignored ? [ignoring(ignored)] : []),
    `cd ${quoteForShell(site.cwd)} && exec ${words.join(" ")}`,
  ].join("\n");
}

/** Gives the line that starts the sandbox. */
async function wrap(launcher: Launcher, folder: string, job: Job, terms: Terms, group: number): Promise<string> {
  const { site, library, bash } = launcher;
  const { platform } = site.machine;
  const { profile, settings } = terms();
  // Seatbelt guards a name whether or not it is there, so nothing has to stand in for git's files.
  const absent = profile.absent.filter(({ isExpected }) => isExpected || platform !== "darwin");
  makeAbsent(
    { ...profile, absent },
    { removeAtEnd: (path) => void library.ask({ kind: "removeAtEnd", path }).catch(() => {}) },
  );

  const text = ignoreText(profile, site.machine);
  const ignored = text && `${folder}/ignored`;
  if (ignored) writeFileSync(ignored, text);
  const own: Area[] = ignored ? [{ path: ignored, access: "read", why: "what git is to ignore" }] : [];
  const config = launcher.configFor({ ...profile, areas: [...profile.areas, ...own].sort(byDepth) }, settings);
  const caches = Object.entries(cacheVariables(profile, platform)).filter(
    ([name]) => !(settings.keepEnv.includes(name) && name in process.env),
  );
  const command = commandFor(job, launcher, { ...Object.fromEntries(caches), ...launcher.env }, ignored);
  const dropped = droppedVariables(settings).map((name) => `-u ${quoteForShell(name)}`);
  const wrapped = await library.ask({ kind: "wrap", config, command, shell: bash, group });
  // The library's line names a program without its folder, and that runs outside.
  return `exec /usr/bin/env ${dropped.join(" ")} PI_PERMIT_PATH="$PATH" PATH=${quoteForShell(launcher.path)} ${wrapped}`;
}

export function prepareLaunch(launcher: Launcher, job: Job, terms: Terms): Launch {
  if ("script" in job) refuseNul(job.script);
  const folder = mkdtempSync(`${launcher.site.folder}/`);
  const run = `${folder}/run`;
  // A disk that fills up meanwhile takes no other message.
  writeFileSync(run, notRun("it could not be set up."));
  let isWrapped = false;
  let starting: Promise<void> | undefined;

  async function start(pid: number): Promise<void> {
    let line: string;
    try {
      line = await wrap(launcher, folder, job, terms, pid);
      isWrapped = true;
    } catch (error) {
      line = notRun(messageOf(error));
    }
    replaceFile(run, line, { flush: false });
  }

  const { line, forget } = launcher.starts.expect(folder, (pid) => {
    // If nothing can be written, the first message stands.
    starting = start(pid).catch(() => {});
    return starting;
  });
  return {
    // With -p, bash loads no file and no function from the environment.
    command: `exec ${[launcher.bash, "--norc", "-p", "-c", `${line}; . ${quoteForShell(run)}`].map(quoteForShell).join(" ")}`,
    async finish() {
      forget();
      await starting;
      rmSync(folder, { recursive: true, force: true });
      if (isWrapped) await launcher.library.ask({ kind: "finish" }).catch(() => {});
      return {};
    },
  };
}
