// Gives the line that starts one confined command. Bubblewrap's input files are written only when that line runs.
import { mkdtempSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { messageOf } from "../../basics/errors.js";
import { quoteForShell } from "../../basics/shell-quote.js";
import type { SandboxSettings } from "../../config/settings.js";
import { compileMatcher } from "../../engine/wildcard.js";
import { replaceFile } from "../../node/write-file.js";
import { type Machine, openDisk } from "../../paths/disk.js";
import { areaAt, folderOf, isShown } from "../../policy/profile/layout.js";
import type { Mask } from "../../policy/profile/types.js";
import { isOurPointer, makeAbsent } from "../absent.js";
import type { Job, Launch, Terms } from "../backend.js";
import { droppedVariables, notRun, refuseNul } from "../commands.js";
import { carryOverBranches, readPlainFile } from "../git-settings.js";
import { ignoringMasks, settingsOf } from "../mounts.js";
import { isThere } from "../set-aside.js";
import { argumentsFor } from "./arguments.js";
import { between, copySettings, linkingSettings, maskingSockets, socketTable } from "./between.js";
import type { Guards } from "./guards.js";
import type { Holder } from "./holder.js";
import { hostSockets } from "./host-sockets.js";
import type { Programs } from "./programs.js";
import { systemCallFilter } from "./seccomp.js";
import type { Starts } from "./starts.js";

export type Launcher = {
  machine: Machine;
  programs: Programs;
  holder: Holder;
  starts: Starts;
  guards: Guards;
  /** For bubblewrap's input files. No confined command can write there. */
  folder: string;
  cwd: string;
  env: Readonly<Record<string, string>>;
};

/** The number under which the starting shell opens each input. */
const FILES = { filter: 3, outer: 4, inner: 5, replaced: 6, script: 7, sockets: 8 };

const environmentFor = (settings: SandboxSettings, own: Launcher["env"]): Record<string, string | undefined> => ({
  ...Object.fromEntries(droppedVariables(settings).map((name) => [name, undefined])),
  ...own,
});

/** A wildcard counts in the last name, as in `/dev/nvidia*`. */
const devicesFor = ({ devices }: SandboxSettings): string[] =>
  devices.flatMap((pattern) => {
    const [folder, matcher] = [folderOf(pattern), compileMatcher([pattern], {})];
    const paths = isThere(folder) ? readdirSync(folder).map((name) => `${folder}/${name}`) : [];
    const found = paths.filter((path) => matcher.lastMatch(path) >= 0);
    matcher.dispose();
    return found;
  });

const asArgumentFile = (words: readonly string[]): string => words.map((word) => `${refuseNul(word)}\0`).join("");

/** The line is put together with one character for each byte. */
const quoted = (word: string | Buffer): string => quoteForShell(Buffer.from(word).toString("latin1"));

/** A script comes from a file. An argument has a limit, and would make `pkill -f` find the sandbox's own processes. */
const wordsOf = (job: Job, { bash }: Programs): readonly (string | Buffer)[] =>
  "words" in job ? job.words : [job.shell ?? bash, "-c", `eval "exec ${FILES.script}<&-; $(cat <&${FILES.script})"`];

/** Writes the inputs and the line that starts bubblewrap, and gives what there is to do at the end. */
function start(launcher: Launcher, folder: string, job: Job, terms: ReturnType<Terms>): Launch["finish"] {
  const { machine, programs, holder, cwd } = launcher;
  const id = basename(folder);
  const reserved = makeAbsent(terms.profile, holder);
  const sockets = (): Mask[] => (terms.settings.allowUnixSockets ? [] : hostSockets(terms.profile, cwd));
  const readOnly = terms.profile.readOnly.filter((path) => !reserved.includes(path));
  const profile = { ...terms.profile, readOnly };
  const masked = sockets().map(({ path }) => path);

  const path = settingsOf(profile);
  const text = path && readPlainFile(path);
  const settings = path && text !== undefined ? { path, text } : undefined;
  const mayCopy = profile.editsBranches && isShown(areaAt(profile.areas, realpathSync(process.execPath)));
  // It stays until the sandbox ends, for what the command leaves running.
  const ownSettings = settings && mayCopy ? copySettings(`${folder}-git`, settings.text) : undefined;

  const replaced = ignoringMasks(openDisk(machine), profile).map((each) => ({ ...each, file: FILES.replaced }));
  const { outer, inner } = argumentsFor(profile, {
    ...{ id, cwd, ownSettings, sockets: masked, replaced, filter: FILES.filter, devices: devicesFor(terms.settings) },
    env: environmentFor(terms.settings, launcher.env),
    uid: process.getuid?.() ?? 0,
    gid: process.getgid?.() ?? 0,
  });
  const inputs = new Map<number, string | Buffer>([
    [FILES.filter, systemCallFilter()],
    [FILES.outer, asArgumentFile(outer)],
    [FILES.inner, asArgumentFile(inner)],
    ...replaced.map(({ file, content }) => [file, content] as const),
    ...(masked.length > 0 ? [[FILES.sockets, socketTable(masked)] as const] : []),
    ...("script" in job ? [[FILES.script, job.script] as const] : []),
  ]);
  for (const [file, content] of inputs) writeFileSync(`${folder}/${file}`, content);
  const words = [
    ...[...holder.enter(), programs.bwrap, "--args", String(FILES.outer)],
    ...between(programs, [
      ...(masked.length > 0 ? [maskingSockets(programs, FILES.sockets)] : []),
      ...(settings && ownSettings ? [linkingSettings(programs, settings.path)] : []),
    ]),
    ...[programs.bwrap, "--dev-bind", "/", "/", "--args", String(FILES.inner), "--", ...wordsOf(job, programs)],
  ];
  const exports = ("variables" in job ? (job.variables ?? []) : []).map((each) => `export ${quoted(each)}; `);
  const redirects = [...inputs.keys()].map((file) => `${file}<${quoted(`${folder}/${file}`)}`);
  // Half a line could start less than the whole sandbox.
  writeFileSync(`${folder}/draft`, [...exports, "exec", ...words.map(quoted), ...redirects].join(" "), "latin1");
  renameSync(`${folder}/draft`, `${folder}/run`);

  // Another session may remove the pointer just as we take it up.
  const watched = [...reserved, ...readOnly.filter((each) => each.endsWith("/commondir") && isOurPointer(each))];
  const gitLock = profile.repository && `${profile.repository.gitDirectory}/index.lock`;
  const end = launcher.guards.begin({
    id,
    masks: terms.profile.masks,
    readOnly,
    reserved: watched,
    sockets,
    settings,
    gitLock,
  });
  return async () => {
    // The news of the command's last changes may still be on its way.
    await setImmediate();
    const { triedSettings } = end();
    if (!settings) return {};
    if (!ownSettings)
      return triedSettings && readPlainFile(settings.path) === settings.text ? { refusedSettings: [] } : {};
    const left = carryOverBranches(settings.path, settings.text, readPlainFile(`${ownSettings}/config`), cwd);
    launcher.guards.check();
    return left.length > 0 ? { refusedSettings: left } : {};
  };
}

export function prepareLaunch(launcher: Launcher, job: Job, terms: Terms): Launch {
  if ("script" in job) refuseNul(job.script);
  const folder = mkdtempSync(`${launcher.folder}/`);
  // A disk that fills up meanwhile takes no other message.
  writeFileSync(`${folder}/run`, notRun("it could not be set up."));
  let end: Launch["finish"] | undefined;
  const { line, forget } = launcher.starts.expect(basename(folder), () => {
    try {
      launcher.guards.check();
      end = start(launcher, folder, job, terms());
    } catch (error) {
      try {
        replaceFile(`${folder}/run`, notRun(messageOf(error)), { flush: false });
      } catch {
        // The first message stands.
      }
    }
  });
  return {
    command: `${line} && . ${quoteForShell(`${folder}/run`)}`,
    finish() {
      forget();
      rmSync(folder, { recursive: true, force: true });
      return end?.() ?? Promise.resolve({});
    },
  };
}
