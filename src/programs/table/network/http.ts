// What the programs that fetch URLs have in common.
import type { Meaning } from "../../spec.js";
import { fileInUrl } from "../../usage.js";

export const isSafeMethod = (method: string): boolean => /^(GET|HEAD|OPTIONS|PROPFIND)$/i.test(method);

/** Some web frameworks take the method from a parameter. */
export const overridesMethod = (query: string): boolean => /(^|[?&])_method=/i.test(query);

/** A cloud machine gets its credentials by asking these. */
const CREDENTIALS = /169\.254\.(169\.254|170\.2)|metadata\.google\.internal|fd00:ec2::254|\/v1\/secret\//i;

/** What follows from the addresses and headers of a request that would otherwise only read. */
export function fetching(urls: readonly string[], headers: readonly string[]): Meaning | undefined {
  if (urls.some(overridesMethod) || headers.some((header) => /^x-(http-)?method/i.test(header)))
    return { instead: "remote-write" };
  // With gopher, dict or telnet, the URL is any bytes for any server. curl guesses some of them from the host's name.
  const isRaw = (url: string): boolean =>
    /^[^/]*:\/|^(dict|smtp|imap|pop3|ldap)\./i.test(url) && !/^(https?|ftps?|sftp|file):/i.test(url);
  if (urls.some(isRaw)) return { effect: "unknown" };
  return urls.some((url) => CREDENTIALS.test(url)) ? { effect: "secret" } : undefined;
}

export const UPLOADS: Meaning = { instead: "remote-write" };

/** A URL that is saved under its last part. */
export function download(url: string): Meaning {
  const [address = ""] = url.split(/[?#]/, 1);
  const name = address.slice(address.lastIndexOf("/") + 1) || ".";
  return { hosts: [url], files: [...(fileInUrl(url)?.files ?? []), { name, use: "write" }] };
}
