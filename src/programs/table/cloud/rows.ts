// The rows and builders that the cloud programs share.
import { UNKNOWN } from "../../../basics/unknown.js";
import { type Command, type Effects, each, type Family, type Meaning, type Option } from "../../spec.js";

export const list = (names: string): string[] => names.trim().split(/\s+/);

/** One row for each of several different commands. */
export const all = (names: string, row: Command): Family => each(list(names), row);

/** The same under one key, for long lists. The first name must hold `*`: only then is no name an alias of another. */
export const matching = (names: string, row: Command): Family => ({ [list(names).join(" ")]: row });

/** A command that names no local file, and whose other options do not matter. */
export const open = (effect: Effects, more: Command = {}): Command =>
  ({ effect, operands: ["text"], otherOptions: "harmless", ...more });

export const READ = open("read");
export const FETCH = open("remote-read");
export const SECRET = open(["remote-read", "secret"]);
export const LOCAL_SECRET = open("secret");
export const WRITE: Command = { effect: "write", otherOptions: "harmless" };
export const DOWNLOAD: Command = { ...WRITE, effect: ["remote-read", "write"] };
export const RUN: Command = { effect: "run", otherOptions: "harmless" };
export const CHANGE: Command = { effect: "remote-write", operands: ["peek"], otherOptions: "harmless" };
export const DEPLOY: Command = { ...CHANGE, effect: ["run", "remote-write"] };
export const DELETE = open(["remote-write", "destructive"], { harm: "deletes remote resources or their data" });

export const INPUT: Option = { value: "read" };
export const OUTPUT: Option = { value: "write" };
export const REVEALS: Option = { effect: "secret" };
export const OPENS: Option = { effect: "run" };

/** Comes before other wildcards, so that `get-$x` does not pass for `get-*`. */
export const NOT_KNOWN: Family = { [`*${UNKNOWN}*`]: {} };

/** A group with the usual verbs and some exceptions. The first wildcard that fits wins, and so does the last name. */
export function withVerbs(verbs: Family, own: Family = {}): Command {
  const wildcards = Object.entries(own).filter(([name]) => name.includes("*"));
  return { subcommands: { ...NOT_KNOWN, ...Object.fromEntries(wildcards), ...verbs, ...own } };
}

const isRemote = (name: string): boolean => /^(s3|gs):\/\//.test(name);

/** For `cp`, `mv` and `sync` between buckets and this machine. The last operand is where the files go. */
export function transfer(operands: readonly string[], moves: boolean): Meaning | undefined {
  const [sources, target] = [operands.slice(0, -1), operands.at(-1)];
  if (target === undefined || sources.length === 0) return { effect: "unknown" };
  const files = [
    ...sources.map((name) => ({ name, use: moves ? "move" : "read" }) as const),
    { name: target, use: "write" } as const,
  ].filter(({ name }) => !isRemote(name) && name !== "-");
  return { files, instead: isRemote(target) || moves ? "remote-write" : "remote-read" };
}
