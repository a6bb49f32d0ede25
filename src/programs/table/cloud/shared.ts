// The rows and builders that the cloud programs share.
import { UNKNOWN } from "../../../basics/unknown.js";
import { pathAfterHost } from "../../languages/address.js";
import type { Command, Family, Meaning, Option } from "../../spec.js";
import { isBucket } from "../../walks/uploads.js";
import { plain, WRITES } from "../common.js";
import { spaced } from "../lists.js";

/** The same under one key, for long lists. The first name must hold `*`: only then is no name an alias of another. */
export const matching = (names: string, row: Command): Family => ({ [spaced(names).join(" ")]: row });

export const SECRET = plain(["remote-read", "secret"]);
export const DOWNLOAD: Command = { ...WRITES, effect: ["remote-read", "write"] };
export const CHANGE: Command = { effect: "remote-write", operands: ["maybe-read"], otherOptions: "harmless" };
export const DEPLOY: Command = { ...CHANGE, effect: ["run", "remote-write"] };
export const DELETE = plain(["remote-write", "destructive"], { harm: "deletes remote resources or their data" });

export const SHOWS_SECRETS: Option = { effect: "secret" };

/** Comes before other wildcards, so that `get-$x` does not pass for `get-*`. */
export const NOT_KNOWN: Family = { [`*${UNKNOWN}*`]: {} };

/** A group with the usual verbs and some exceptions. The first wildcard that fits wins, and so does the last name. */
export function withVerbs(verbs: Family, own: Family = {}): Command {
  const wildcards = Object.entries(own).filter(([name]) => name.includes("*"));
  return { subcommands: { ...NOT_KNOWN, ...Object.fromEntries(wildcards), ...verbs, ...own } };
}

/** For `cp`, `mv` and `sync` between buckets and this machine. The last operand is where the files go. */
export function transfer(operands: readonly string[], moves: boolean): Meaning | undefined {
  const [sources, target] = [operands.slice(0, -1), operands.at(-1)];
  if (target === undefined || sources.length === 0) return { effect: "unknown" };
  const files = [
    ...sources.map((name) => ({ name, use: moves ? "move" : "read" }) as const),
    { name: target, use: "destination" } as const,
  ].filter(({ name }) => !isBucket(name) && name !== "-");
  const remoteSources = sources.filter(isBucket).map(pathAfterHost);
  return { files, remoteSources, instead: isBucket(target) || moves ? "remote-write" : "remote-read" };
}
