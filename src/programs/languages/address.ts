// The ways in which a program's arguments name another machine. What an address means is left to the policy.
import { UNKNOWN } from "../../basics/unknown.js";
import type { Given, Meaning } from "../spec.js";
import { fileInUrl } from "../usage.js";

/** The machine in `user@host:path`, as scp, rsync and git write it. An IPv6 address is in brackets. */
export const hostBeforePath = (text: string): string | undefined =>
  /^(?:[^/:[]*@)?(\[[^\]/]+\]|[^/:@]+):/.exec(text)?.[1];

/** The path in `host:path`, `[::1]:path`, `host::module/path` or `scheme://host/path`. */
export const pathAfterHost = (text: string): string => text.replace(/^(\w+:\/\/[^/]*|[^:[]*(\[[^\]]*\])?:+)/, "");

/** What scp and rsync do with an operand on another machine. */
export const remotePlace = (text: string, host: string, isSource: boolean): Meaning =>
  isSource
    ? { hosts: [host], effect: "remote-read", remoteSources: [pathAfterHost(text)] }
    : { hosts: [host], effect: "remote-write" };

/** The machine in `user@host` or `ssh://user@host:port/path`. To ssh, a `#` or a `?` is part of the user's name. */
export function loginHost(text: string): string {
  const login = /^\w+:\/\/([^/]*)/.exec(text)?.[1] ?? text;
  return login.slice(login.lastIndexOf("@") + 1);
}

/** Where a folder or a remote's name may stand too, only what has a colon or is not known is an address. */
export const addressOrName = (text: string): Meaning | undefined =>
  fileInUrl(text) ?? (/^[^/\\]{2,}:/.test(text) || text === UNKNOWN ? { hosts: [text] } : undefined);

/** For a program whose operands are files, except those that are written as a web address. */
export const webAddresses = ({ operands }: Given): Meaning => ({
  hosts: operands.filter((text) => /^https?:\/\//i.test(text)),
});

/** A file that lists the addresses to fetch, so that any host may be among them. */
export const addressList = (name: string): Meaning => ({
  hosts: [UNKNOWN],
  files: name === "-" ? [] : [{ name, use: "read" }],
});

/** The parts between colons, where an IPv6 address in brackets is one part. */
export const colonParts = (text: string): string[] => text.split(/:(?![^[]*\])/);

/** Browsers and curl forgive any number of slashes after a web scheme. */
export const SCHEME = /^(?:view-source:)?(?:(https?|wss?|ftp):(?!\d+(?:\/|$))[\\/]*|([a-z\0][\w+.\0-]*):\/+|\/\/)/i;

/** To curl, `@name` is a file that lists URLs. */
export const namesAList = (address: string): boolean => address.startsWith("@");

const MOST_CHOICES = 100;

/** curl fetches each choice of `{a,b}`. Only those that come before the path matter here. */
export function choicesOf(address: string): string[] {
  const done: string[] = [];
  const open = [address.replace(/\{\{\w[\w:]*\}\}|\[\w+-\w+(:\d+)?\]/g, UNKNOWN)];
  for (const [count, text] of open.entries()) {
    if (count > MOST_CHOICES) return [...done, UNKNOWN];
    const { 0: whole = "", 1: list, index = 0 } = /\{([^{}]*)\}/.exec(text) ?? ({} as Partial<RegExpExecArray>);
    const before = text.slice(0, index);
    if (list === undefined || /[/?#]/.test(before.replace(SCHEME, ""))) done.push(text);
    else
      for (const choice of list.split(",", MOST_CHOICES + 1))
        open.push(before + choice + text.slice(index + whole.length));
  }
  return done;
}
