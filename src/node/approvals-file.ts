// The format of approvals.json. It lives beside the global config, so that a repository cannot ship approvals.

import { messageOf } from "../basics/errors.js";
import { isRecord } from "../basics/records.js";
import { relativeWithin } from "../engine/path.js";
import { type Machine, openDisk } from "../paths/disk.js";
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

/** The key under which the file has this project, or would. */
export function projectKey(file: ApprovalsFile, machine: Machine): string {
  const real = openDisk(machine).resolve(machine.cwd).path;
  return Object.keys(file.projects).find((key) => relativeWithin(real, key, machine.platform) === "") ?? real;
}

export function approvalsFor(file: ApprovalsFile | string, machine: Machine): SavedApprovals {
  if (typeof file === "string") return { project: [], everywhere: [] };
  return { project: file.projects[projectKey(file, machine)] ?? [], everywhere: file.everywhere };
}
