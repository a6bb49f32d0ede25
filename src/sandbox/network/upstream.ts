// The proxy that the user's own environment names, which ours has to go through.
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { connect as connectSecurely } from "node:tls";
import ipaddr from "ipaddr.js";
import { type Target, withoutBrackets } from "./route.js";

export type Variables = Readonly<Record<string, string | undefined>>;

/** An entry of NO_PROXY: `*`, a domain with all below it, an address or a range. A port may follow. */
function covers(entry: string, { host, port }: Target): boolean {
  const name = withoutBrackets(host);
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return isIP(name) !== 0 && ipaddr.parse(name).kind() === range[0].kind() && ipaddr.parse(name).match(range);
  }
  const domain = entry.toLowerCase().replace(/^\*?\./, "");
  return ["*", name, host, `${host}:${port}`].some((own) => own === domain || own.endsWith(`.${domain}`));
}

export function upstreamFor(target: Target, scheme: "http" | "https", env: Variables): URL | undefined {
  const read = (name: string): string => env[name] || env[name.toUpperCase()] || "";
  const written = read(`${scheme}_proxy`);
  const exceptions = read("no_proxy").match(/[^\s,]+/g) ?? [];
  if (!written || exceptions.some((entry) => covers(entry, target))) return undefined;
  const url = written.includes("://") ? written : `http://${written}`;
  // The value may hold a password, so the message leaves it out.
  if (!/^https?:/i.test(url) || !URL.canParse(url))
    throw new Error(`${scheme.toUpperCase()}_PROXY is not the URL of an HTTP or HTTPS proxy`);
  return new URL(url);
}

export function connectToUpstream({ protocol, hostname, port }: URL): Socket {
  const host = withoutBrackets(hostname);
  if (protocol === "http:") return connect(Number(port || 80), host);
  return connectSecurely({ host, port: Number(port || 443), servername: isIP(host) ? undefined : host });
}

export function credentialsFor({ username, password }: URL): Record<string, string> {
  const pair = Buffer.from(decodeURIComponent(`${username}:${password}`));
  return username ? { "proxy-authorization": `Basic ${pair.toString("base64")}` } : {};
}

/** Resolves once the socket, which leads to the user's proxy, is a tunnel to the target. */
export async function tunnelThrough(socket: Socket, upstream: URL, { host, port }: Target): Promise<void> {
  const path = `${host}:${port}`;
  const headers = { host: path, ...credentialsFor(upstream) };
  const asked = request({ method: "CONNECT", path, headers, createConnection: () => socket }).end();
  const [{ statusCode }, , head] = (await once(asked, "connect")) as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) throw new Error(`the proxy at ${upstream.host} answered ${statusCode}`);
  socket.unshift(head);
}
