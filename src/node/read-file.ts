import { isAscii } from "node:buffer";
import { closeSync, constants, existsSync, fstatSync, lstatSync, openSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { codeOf, messageOf } from "../basics/errors.js";
import { isRecord } from "../basics/records.js";
import { CONFIG_LIMITS, TOO_LARGE } from "../config/limits.js";

/** Undefined for a file that does not exist. */
export type Contents = { text: string; unreadable?: string } | undefined;

const REASONS: Record<string, string> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ELOOP: "its links go round in a circle",
  ENOENT: "it is a link to a file that does not exist",
};

/** Whether anything has this name, even a dangling link. */
function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** The first name on the way to a path that is not there, or else the path itself. */
export function firstMissing(path: string): string {
  const parent = dirname(path);
  return parent === path || isPresent(parent) ? path : firstMissing(parent);
}

/** A file behind a dangling link is not known to be absent: it may only have moved. */
export function whyUnreachable(path: string): string | undefined {
  const last = dirname(firstMissing(path));
  return !existsSync(last) && isPresent(last) ? `${last} is a link to a folder that does not exist` : undefined;
}

/** Reads regular files only, so that a pipe or a device in a file's place cannot hang the caller. */
export function readTextFile(path: string): Contents {
  const refuse = (unreadable: string): Contents => ({ text: "", unreadable });
  let descriptor: number | undefined;
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) {
      const reason = whyUnreachable(path);
      return reason === undefined ? undefined : refuse(reason);
    }
    let stats = statSync(path);
    if (stats.isFile()) {
      // It may be swapped for a pipe before it is opened.
      descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
      stats = fstatSync(descriptor);
    }
    if (descriptor === undefined || !stats.isFile())
      return refuse(stats.isDirectory() ? "it is a directory" : "it is not a regular file");
    if (stats.size > CONFIG_LIMITS.bytes) return refuse(TOO_LARGE);
    const bytes = readFileSync(descriptor);
    // The decoder is slow to load, and ASCII has no byte order mark.
    return { text: isAscii(bytes) ? bytes.toString() : legacyHookDecode(bytes) };
  } catch (error) {
    return codeOf(error) === "ENOTDIR" ? undefined : refuse(REASONS[codeOf(error)] ?? messageOf(error));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** For another program's JSON, which that program will complain about if it is damaged. */
export function jsonObjectIn(contents: Contents): Record<string, unknown> | undefined {
  try {
    const value: unknown = contents && JSON.parse(contents.text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
