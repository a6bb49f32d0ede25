// What a confined command may see and change. Nothing here names a sandboxing program. All paths are real paths.
import type { Rule } from "../../config/types.js";
import type { WorkTree } from "../../paths/environment.js";
import type { Repository } from "../../paths/repository.js";

/** A file, or a folder with all that it holds. The innermost area decides. */
export type Area = {
  path: string;
  /** `private` is a folder that starts empty, and does not last. */
  access: "read" | "write" | "hidden" | "private";
  /** For people, as in "the project". */
  why: string;
  /** For a cache: the folder that is shown in its place. */
  from?: string;
  /** How far it is searched for files that a rule starting with `*` denies. Without this, not at all. */
  search?: "whole" | "top";
};

export type Mask = {
  path: string;
  isDirectory: boolean;
  /** No rule denies it, but it could not be searched. */
  isShut?: boolean;
  /** The `lend` pattern that would take the mask off, if one would. */
  lendAs?: string;
};

/** A path that is writable or read-only, and does not exist yet. */
export type Absent = {
  path: string;
  isFile: boolean;
  /** The call or the agent is about to make it. */
  isExpected: boolean;
};

/** Some rules or files that the kernel does not hold a command to. */
export type Gap = { why: string; rules: readonly Rule[]; paths: readonly string[] };

export type Profile = {
  /** Outermost first. */
  areas: Area[];
  /** Links in a hidden area, by which the user knows something that is shown. */
  links: { path: string; target: string }[];
  /** Opening these fails. */
  masks: Mask[];
  readOnly: string[];
  /** Denied files that have no mask, so that programs can load them. None is writable. */
  lent: string[];
  absent: Absent[];
  repository: Repository | undefined;
  notEnforced: Gap[];
  /** Why a call under this profile does not count as confined. */
  problem: string | undefined;
  /** Why this call may not start in the sandbox, where it would do only half its job. A sentence for the model. */
  refusal?: string | undefined;
  /** The call has a git command that may set, rename or remove a branch's settings. */
  editsBranches?: boolean;
};

export type { Repository };

/** What the profile needs to know beyond the policy and the disk. */
export type Surroundings = {
  /** The folders on `PATH`. */
  programFolders: readonly string[];
  /** Holds this project's own copies of the caches. */
  caches?: string;
  /** Found before any command has run, since a command could plant another. */
  repository: Repository | undefined;
  /** Whether git can show this very content, so that a mask would hide nothing. For a folder: whether it may track a file there. */
  isInGit(path: string, repository: WorkTree): boolean;
  /** Whether git tracks this denied path, and has to be free to change it in this call. `isUnread` is for a file that is not lent. */
  isLeftToGit?(path: string, repository: WorkTree, isUnread: boolean): boolean;
};

/** The part of a profile that holds some paths back. */
export type Restrictions = Pick<Profile, "masks" | "readOnly" | "absent" | "notEnforced" | "problem"> &
  Partial<Pick<Profile, "lent">>;
