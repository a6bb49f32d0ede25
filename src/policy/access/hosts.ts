// From an address to the host and port that it names, and from a `network` pattern to the same spelling.

import { UNKNOWN } from "../../basics/unknown.js";
import { choicesOf, namesAList, SCHEME } from "../../programs/languages/address.js";
import type { Span } from "../../shell/types.js";

/** Either part may hold UNKNOWN. The port is empty where there is none, as for `ping`. */
export type Host = { name: string; port: string };

/** A connection. `span` is for a host that a shell command names. `isConfined` if the sandbox's proxy would make it. */
export type HostAccess = { kind: "host"; host: Host; span?: Span; isNetworkTool?: boolean; isConfined?: boolean };

const ANY_HOST: Host = { name: UNKNOWN, port: UNKNOWN };

/** The schemes that are known to reach a machine, with their usual ports. */
const PORTS: ReadonlyMap<string, string> = new Map(
  `http:80 https:443 ws:80 wss:443 ftp:21 ftps:990 ssh:22 sftp:22 scp:22 git:9418 rsync:873 svn:3690 telnet:23 gopher:70
  smtp:25 smtps:465 imap:143 imaps:993 pop3:110 pop3s:995 ldap:389 ldaps:636 smb:445 mqtt:1883 amqp:5672 oci:443
  socks4:1080 socks4a:1080 socks5:1080 socks5h:1080 postgres:5432 postgresql:5432 mysql:3306 redis:6379 rediss:6379
  mongodb:27017`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

/** A path or a socket. `//host` is neither, and to curl `~@host` and `file:x@host` hold a user's name. */
const LOCAL = /^(\/(?!\/)|(\.\.?|~[^@/]*)(\/|$)|(\.\.?|[a-z]:)\\[^@]*$|(file|unix|npipe|fd):\/)/i;
/** A browser connects to nothing for these. */
const NO_CONNECTION = /^\s*(file|data|about|blob|javascript|mailto|urn):(?!\d+(\/|$))/i;
const BARE_IPV6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*(%\w+)?$/i;

/** `git+ssh` is `ssh`, and `mongodb+srv` is `mongodb`. */
const usualPort = (scheme: string): string | undefined =>
  PORTS.get(
    scheme
      .toLowerCase()
      .split("+")
      .findLast((part) => PORTS.has(part)) ?? "",
  );

/** As `URL` spells it: lower case, Punycode, and one form for each IP address. Undefined if it is no host name. */
function canonicalName(written: string): string | undefined {
  const url = `http://${written.replace(/%[^\]]*\]$/, "]")}`;
  if (!URL.canParse(url)) return undefined;
  const name = new URL(url).hostname.replace(/(?<!\.)\.+$/, "");
  // `[::ffff:a00:1]` is the IPv4 address 10.0.0.1.
  const [, high, low] = /^\[::ffff:(\w+):(\w+)\]$/.exec(name) ?? [];
  return high && low ? canonicalName(`0x${high}${low.padStart(4, "0")}`) : name;
}

function splitPort(text: string): [name: string, port: string | undefined] {
  if (BARE_IPV6.test(text)) return [`[${text}]`, undefined];
  const colon = text.indexOf(":", text.startsWith("[") ? text.indexOf("]") : 0);
  return colon < 0 ? [text, undefined] : [text.slice(0, colon), text.slice(colon + 1) || undefined];
}

const plainNumber = (port: string): string => port.replace(/^0+(?=\d)/, "");

function hostOfAuthority(authority: string, otherwise: string): Host {
  const [written, port = otherwise] = splitPort(authority.slice(authority.lastIndexOf("@") + 1));
  const name = written.includes(UNKNOWN) ? written.toLowerCase().replace(/\.$/, "") : canonicalName(written);
  // What follows the colon may also be a path, a range or the name of a service.
  return { name: name ?? UNKNOWN, port: /^\d*$/.test(port) ? plainNumber(port) : UNKNOWN };
}

function hostsOfChoice(address: string, defaultPort: string): Host[] {
  if (LOCAL.test(address)) return [];
  const [prefix = "", web, other] = SCHEME.exec(address) ?? [];
  const scheme = web ?? other;
  const port = scheme === undefined ? defaultPort : (usualPort(scheme) ?? UNKNOWN);
  // Programs disagree on where the host ends. In `https://a\@b` a browser sees a, and curl sees b.
  const ends = other ? [/[/?#]/, /\/|[?#](?![^/]*@)/] : [/[/?#\\]/, /[/?#]|\\(?![^/?#]*@)/];
  const authorities = ends.map((end) => address.slice(prefix.length).split(end, 1)[0] ?? "");
  return [...new Set(authorities)].filter(Boolean).map((authority) => hostOfAuthority(authority, port));
}

/** What rules are matched against. */
export const hostKey = ({ name, port }: Host): string => `${name}:${port}`;

/** Every host that a URL, or an address without a scheme, may reach. `defaultPort` is for the latter. */
export function hostsIn(address: string, defaultPort: string = UNKNOWN): Host[] {
  // `URL` drops these too. UNKNOWN is a control character, and stays.
  const tidy = address
    .replace(/[\t\n\r]/g, "")
    .replace(/^[^\0!-\uffff]+/, "")
    .trim();
  if (namesAList(tidy)) return [ANY_HOST];
  const hosts = choicesOf(tidy).flatMap((choice) => hostsOfChoice(choice, defaultPort));
  return [...new Map(hosts.map((host) => [hostKey(host), host])).values()];
}

/** The same for a field of a tool's input, which may also hold a server's own kind of name, such as `note://1`. */
export function hostsInField(text: string, needsScheme: boolean): Host[] {
  if (NO_CONNECTION.test(text)) return [];
  // Nothing in a tool's input is filled in later, and `URL` drops a NUL at the start.
  const address = text.replaceAll(UNKNOWN, " ");
  const [prefix, web, other] = SCHEME.exec(address.replace(/[^!-\uffff]/g, "")) ?? [];
  if (prefix !== undefined) return web || !other || usualPort(other) ? hostsIn(address, "443") : [];
  return needsScheme ? [] : hostsIn(address, "443").filter(({ name }) => name !== UNKNOWN);
}

/** For people. The port of HTTPS goes without saying. */
export function showHost({ name, port }: Host): string {
  return (["", "443", UNKNOWN].includes(port) ? name : `${name}:${port}`).replaceAll(UNKNOWN, "…");
}

/** A pattern as it is matched against a `hostKey`. One without a port matches every port. */
export function hostPattern(pattern: string): string {
  const [written, port = "*"] = splitPort(pattern.trim());
  if (/[/@]/.test(pattern)) return pattern;
  // `URL` would read a label that is a number as an IP address, and would encode a wildcard beside other letters.
  const spellLabel = (label: string): string => (/^[ -~]*$|[*?]/.test(label) ? label : (canonicalName(label) ?? label));
  const name = /[*?]/.test(written)
    ? written.replace(/\.$/, "").split(".").map(spellLabel).join(".")
    : (canonicalName(written) ?? written);
  return name === "*" && port === "*" ? "*" : `${name.toLowerCase()}:${plainNumber(port)}`;
}

/** The reverse of `hostKey` for a text that a search has made up, whose port may be no number. */
export const withoutMadeUpPort = (key: string): string => key.replace(/:[^\d:\]]*$/, "");
