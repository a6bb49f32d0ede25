// The format of approvals.json. It lives beside the global config, so that a repository cannot ship approvals.

import { messageOf } from "../basics/errors.js";
import { isRecord } from "../basics/records.js";
import { isPathSurface } from "../config/surfaces.js";
import { relativeWithin } from "../engine/path.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { mainWorktree, projectRepository } from "../paths/repository.js";
import { isAbsolute } from "../paths/syntax.js";
import type { Approval } from "../policy/types.js";
import type { Contents } from "./read-file.js";

const VERSION = 1;

export const WRONG_ENCODING = "it is not UTF-8 text. Save it as UTF-8";

/** Fields that we do not know are carried along. */
export type ApprovalsFile = { version: number; everywhere: Approval[]; projects: Record<string, Approval[]> };

export type SavedApprovals = { project: Approval[]; everywhere: Approval[] };

export const isApproval = (value: unknown): value is Approval =>
  isRecord(value) &&
  [value.surface, value.pattern].every((text) => typeof text === "string" && text !== "") &&
  (value.exact === undefined || typeof value.exact === "boolean");

const isList = (value: unknown): boolean => Array.isArray(value) && value.every(isApproval);

/** The file, or what is wrong with it. */
export function parseApprovals(contents: Contents): ApprovalsFile | string {
  if (contents?.unreadable) return contents.unreadable;
  if (contents?.text.includes("\0")) return WRONG_ENCODING;
  try {
    const value: unknown = contents ? JSON.parse(contents.text) : { version: VERSION };
    if (!isRecord(value) || typeof value.version !== "number") return 'it has no "version"';
    if (value.version !== VERSION)
      return `it has version ${value.version}, and this pi-permit knows version ${VERSION}`;
    const { everywhere = [], projects = {} } = value;
    if (isList(everywhere) && isRecord(projects) && Object.values(projects).every(isList)) {
      return { ...value, everywhere, projects } as ApprovalsFile;
    }
    return 'each approval must be {"surface": "…", "pattern": "…"}, in a list';
  } catch (error) {
    return messageOf(error);
  }
}

/** Such a pattern means other files in another folder. */
function isRelative({ surface, pattern, exact }: Approval, { platform }: Machine): boolean {
  if (!isPathSurface(surface) || isAbsolute(pattern, platform)) return false;
  return !(exact ? /^~[\\/]/ : /^(\*|\/|~[\\/]|\$[A-Z]|\{repo\})/).test(pattern) || pattern.includes("{cwd}");
}

/** The keys under which the file has this folder and its repository, or would. They may be the same. */
function keysOf(file: ApprovalsFile, machine: Machine): { folder: string; repository: string } {
  const disk = openDisk(machine);
  const keyOf = (real: string): string =>
    Object.keys(file.projects).find((key) => relativeWithin(real, key, machine.platform) === "") ?? real;
  const folder = keyOf(disk.resolve(machine.cwd).path);
  const found = projectRepository(disk);
  return { folder, repository: found ? keyOf(mainWorktree(disk, found) ?? found.commonDirectory) : folder };
}

function projectApprovals(file: ApprovalsFile, machine: Machine): Approval[] {
  const { folder, repository } = keysOf(file, machine);
  const shared = folder === repository ? [] : (file.projects[repository] ?? []);
  return [...shared.filter((approval) => !isRelative(approval, machine)), ...(file.projects[folder] ?? [])];
}

/** What stays is left where it was saved. What is new goes to the repository, unless its path is relative. */
export function changeProjectApprovals(
  file: ApprovalsFile,
  machine: Machine,
  change: (list: readonly Approval[]) => Approval[],
): void {
  const { folder, repository } = keysOf(file, machine);
  const before = new Set(projectApprovals(file, machine));
  const after = new Set(change([...before]));
  const added = [...after].filter((approval) => !before.has(approval));
  for (const key of new Set([repository, folder])) {
    const list = [
      ...(file.projects[key] ?? []).filter((approval) => after.has(approval) || !before.has(approval)),
      ...added.filter((approval) => key === (isRelative(approval, machine) ? folder : repository)),
    ];
    if (list.length > 0) file.projects[key] = list;
    else delete file.projects[key];
  }
}

export function approvalsFor(file: ApprovalsFile | string, machine: Machine): SavedApprovals {
  if (typeof file === "string") return { project: [], everywhere: [] };
  return { project: projectApprovals(file, machine), everywhere: file.everywhere };
}
