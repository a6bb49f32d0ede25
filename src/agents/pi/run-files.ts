// The files that Pi runs, as the disk has them now. Code there runs outside the gate, and could switch it off.

import { flatMap } from "../../basics/lists.js";
import { isRecord } from "../../basics/records.js";
import { UNKNOWN } from "../../basics/unknown.js";
import { relativeWithin } from "../../engine/path.js";
import type { Disk, Machine } from "../../paths/disk.js";
import type { Platform } from "../../paths/environment.js";
import { baseName, childPath, isWithin, joinPath, parentPath, splitPath } from "../../paths/syntax.js";
import type { GuardedPath } from "../../policy/agent.js";
import { absoluteToolPath, withPlainSpaces } from "./tool-path.js";

/** A file that Pi runs or takes commands from, or a folder of them. */
type RunFile = {
  path: string;
  /** Takes a path below the folder, and matches the part that names one extension. */
  extension?: RegExp;
  /** Pi loads what each link in the folder leads to. */
  followsLinks?: boolean;
  /** It is a `settings.json`, and Pi loads the extensions and packages that it names. */
  namesMore?: boolean;
};

/** In the agent directory, and in the project's `.pi`. */
const RUN_IN_BOTH: RunFile[] = [
  { path: "extensions", extension: /^[^/]+/, followsLinks: true },
  { path: "npm", extension: /^node_modules\/(@[^/]+\/[^/]+|[^@][^/]*)/ },
  { path: "git", extension: /^[^/]+\/[^/]+\/[^/]+/ },
  { path: "mcp.json" },
  { path: "settings.json", namesMore: true },
];

/**
 * Pi moves programs from `tools` to `bin`, and installs the packages of `pi -e` in `tmp/extensions`. In the two JSON
 * files, a key that starts with `!` is a command.
 */
const RUN_IN_AGENT_DIR: RunFile[] = ["bin", "tools", "tmp/extensions", "models.json", "auth.json"].map((path) => ({
  path,
}));

/** In `extensions`, these only choose among the files that other entries name. */
const FILTER = /^[!+-]|[*?]/;
const NOT_LOCAL = /^\s*(npm|git|github|https?|ssh|builtin):/;
/** npm links to such a folder, or installs such a tarball again. */
const LOCAL_TO_NPM = /^npm:.+?@file:(?:\/\/)?(.+)/s;

/** Pi loads nothing from a file that it cannot parse. */
function settingsIn(text: string | undefined): Record<string, unknown> {
  try {
    const settings: unknown = JSON.parse(text ?? "{}");
    return isRecord(settings) ? settings : {};
  } catch {
    return {};
  }
}

const textsOf = (list: unknown): string[] =>
  (Array.isArray(list) ? list : [])
    .map((entry) => (isRecord(entry) ? entry.source : entry))
    .filter((entry) => typeof entry === "string" && !entry.includes(UNKNOWN));

/** The files and folders on this machine that a `settings.json` has Pi load code from. */
function localExtensions(disk: Disk, settingsFile: string): { extensions: string[]; packages: string[] } {
  const { extensions, packages } = settingsIn(disk.read(settingsFile));
  const folder = parentPath(settingsFile, disk.platform);
  // Up to 1.10, Pi makes Unicode spaces plain here too.
  const from = (base: string, entry: string): string[] =>
    [...new Set([entry, withPlainSpaces(entry)])].map((text) => absoluteToolPath(text.trim(), { ...disk, cwd: base }));
  return {
    extensions: textsOf(extensions).flatMap((entry) => (FILTER.test(entry) ? [] : from(folder, entry))),
    packages: textsOf(packages).flatMap((entry) => {
      const linked = LOCAL_TO_NPM.exec(entry)?.[1];
      if (linked !== undefined) return from(childPath(folder, "npm", disk.platform), linked);
      return NOT_LOCAL.test(entry) ? [] : from(folder, entry);
    }),
  };
}

/** The extension that holds the working directory, as a path below the folder that holds it. */
function workedIn(folder: string, cwd: string, extension: RegExp | undefined, platform: Platform): string | undefined {
  const rest = extension && relativeWithin(cwd, folder, platform);
  return rest ? extension.exec(splitPath(rest, platform).join("/"))?.[0] : undefined;
}

/** An extension is often a link to a checkout, which can be changed by its own path too. */
function linkedFrom(disk: Disk, folder: string, cwd: string): GuardedPath[] {
  const { platform } = disk;
  return flatMap(disk.listByKind(folder).links, (name) => {
    const { path, kind } = disk.resolve(joinPath(folder, name, platform));
    const isWorkedIn = kind === "file" ? parentPath(path, platform) === cwd : isWithin(cwd, path, platform);
    return isWorkedIn ? [] : [{ path }];
  });
}

function namedIn(disk: Disk, settingsFile: string, cwd: string): GuardedPath[] {
  const { platform } = disk;
  const { extensions, packages } = localExtensions(disk, settingsFile);
  return flatMap([...extensions, ...packages], (path) => {
    const { path: real, kind } = disk.resolve(path);
    // An `index.ts` stands for its folder. Any other file is an extension by itself, even at the top of the project.
    const isOwnIndex = parentPath(real, platform) === cwd && baseName(real, platform).startsWith("index.");
    if (isOwnIndex || isWithin(cwd, real, platform)) return [];
    return [{ path }, ...(kind === "directory" && extensions.includes(path) ? linkedFrom(disk, real, cwd) : [])];
  });
}

export function runFilesOn({ agentDir, cwd, platform }: Machine): RunFile[] {
  const runIn = (root: string, files: RunFile[]): RunFile[] =>
    files.map((file) => ({ ...file, path: childPath(root, file.path, platform) }));
  const project = childPath(cwd, ".pi", platform);
  return [...runIn(agentDir, [...RUN_IN_BOTH, ...RUN_IN_AGENT_DIR]), ...runIn(project, RUN_IN_BOTH)];
}

export function guardedRunFiles(disk: Disk, files: readonly RunFile[]): GuardedPath[] {
  const { platform } = disk;
  const cwd = disk.resolve(disk.cwd).path;
  return flatMap(files, ({ path, extension, followsLinks, namesMore }) => {
    const { path: real, kind } = disk.resolve(path);
    if (namesMore) return kind === "file" ? namedIn(disk, path, cwd) : [];
    if (kind !== "directory") return [{ path }];
    const own = workedIn(real, cwd, extension, platform) ?? workedIn(path, disk.cwd, extension, platform);
    const exempt = own === undefined ? [] : [path, real].map((folder) => childPath(folder, own, platform));
    return [{ path, exempt }, ...(followsLinks ? linkedFrom(disk, real, cwd) : [])];
  });
}
