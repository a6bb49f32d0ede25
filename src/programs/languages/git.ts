// The small languages in git's arguments.
import { UNKNOWN } from "../../basics/unknown.js";
import type { Meaning } from "../spec.js";

/** `HEAD:path` and `:(top)path` name a file. Anything else may be a revision or a file. */
export function revision(text: string): Meaning {
  const path = /^(?::\([^)]*\)|:\d:|(?:[^:]{2,}|@|):(?![(/!^]))(.+)/s.exec(text)?.[1];
  const isExcluded = /^:\([^)]*exclude/.test(text);
  return { files: [path && !isExcluded ? { name: path, use: "read" } : { name: text, use: "peek" }] };
}

/** As in `-L 1,5:path`. */
export const lineRange = (text: string): Meaning => ({
  files: text.includes(":") ? [{ name: text.slice(text.lastIndexOf(":") + 1), use: "read" }] : [],
});

/** The settings whose value is a command, by their last part. */
const COMMAND_KEYS =
  /^pager\.|\.(pager|editor|sshcommand|fsmonitor|askpass|external|textconv|command|cmd|clean|smudge|program)$/i;

/** The values that switch such a command off. */
export const RUNS_NOTHING = /^(|cat|true|false|:)$/;

/** As in `-c key=value`. */
export function setting(text: string): Meaning | undefined {
  const [key = ""] = text.split("=", 1);
  const value = text.slice(key.length + 1);
  if (value.startsWith("!")) return { scripts: [value.slice(1)] };
  if (/^alias\./i.test(key)) return { scripts: [`git ${value}`] };
  if (key.includes(UNKNOWN)) return { doubt: "a setting that it gives to git is computed" };
  return COMMAND_KEYS.test(key) && !RUNS_NOTHING.test(value) ? { scripts: [value] } : undefined;
}
