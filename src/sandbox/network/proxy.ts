// The only way out of the sandbox: a proxy for HTTP and CONNECT. It holds a connection while the user is asked.
import type { LookupAddress } from "node:dns";
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse, STATUS_CODES } from "node:http";
import { connect, type LookupFunction, type Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../basics/errors.js";
import { hostsIn } from "../../policy/access/hosts.js";
import type { MayConnect } from "./judge.js";
import { checkRoute, Refused, type Resolve, type Target, withoutBrackets } from "./route.js";
import { join, type Sockets } from "./sockets.js";
import { connectToUpstream, credentialsFor, tunnelThrough, upstreamFor, type Variables } from "./upstream.js";

export type ProxyParts = {
  mayConnect: MayConnect;
  resolve: Resolve;
  /** The user's own, which may name another proxy. */
  env: Variables;
  sockets: Sockets;
  onRefusal(message: string): void;
};

class BadRequest extends Error {}

/** These speak of one connection, so a proxy does not pass them on. */
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|upgrade|expect|host)$/i;

const endToEnd = ({ rawHeaders }: IncomingMessage): string[] =>
  rawHeaders.filter((_, at) => !HOP_BY_HOP.test(rawHeaders[at - (at % 2)] ?? ""));

/** In the spelling that the rules see, so that the host which is judged is the one that is reached. */
function targetOf(authority: string): Target {
  const [host] = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i.test(authority) ? hostsIn(`http://${authority}`) : [];
  const port = Number(host?.port);
  if (!host || !/^[\w[]/.test(host.name) || !(port > 0 && port < 65_536))
    throw new BadRequest("it names no valid host and port");
  return { host: host.name, port };
}

function connectTo({ host, port }: Target, addresses: LookupAddress[]): Socket {
  const lookup: LookupFunction = (_name, _options, found) => process.nextTick(found, null, addresses);
  return connect({ host: withoutBrackets(host), port, lookup, autoSelectFamily: true });
}

/** Gives the function that serves one client. */
export function createProxy({ mayConnect, resolve, env, sockets, onRefusal }: ProxyParts): (client: Socket) => void {
  async function open(client: Socket, target: Target, upstream: URL | undefined): Promise<Socket> {
    const addresses = await checkRoute(target, mayConnect, resolve, upstream !== undefined);
    if (client.destroyed) throw new Error("the command has hung up");
    const socket = sockets.keep(upstream ? connectToUpstream(upstream) : connectTo(target, addresses));
    await once(socket, "connect");
    return socket;
  }

  function explain(error: unknown): { status: number; text: string } {
    if (error instanceof Refused) {
      onRefusal(error.message);
      return { status: 403, text: `${error.message}\n` };
    }
    // When each of several addresses fails, the error that holds them has no message.
    const cause = error instanceof AggregateError ? error.errors.map(messageOf).join(", ") : messageOf(error);
    const text = `The sandbox's proxy could not pass this request on: ${cause}.\n`;
    return { status: error instanceof BadRequest ? 400 : 502, text };
  }

  async function tunnel({ url = "" }: IncomingMessage, client: Socket, head: Buffer): Promise<void> {
    let socket: Socket | undefined;
    try {
      const target = targetOf(url);
      const upstream = upstreamFor(target, target.port === 80 ? "http" : "https", env);
      socket = await open(client, target, upstream);
      if (upstream) await tunnelThrough(socket, upstream, target);
      client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      socket.write(head);
      join(client, socket);
    } catch (error) {
      socket?.destroy();
      const { status, text } = explain(error);
      const headers = `Content-Type: text/plain\r\nContent-Length: ${Buffer.byteLength(text)}\r\nConnection: close`;
      client.resume().end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${text}`);
    }
  }

  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    let socket: Socket | undefined;
    try {
      const [, authority, rest = ""] = /^http:\/\/([^/?]*)\/?(.*)/i.exec(incoming.url ?? "") ?? [];
      if (authority === undefined) throw new BadRequest("it takes a whole http:// URL, or CONNECT");
      const target = targetOf(authority);
      const upstream = upstreamFor(target, "http", env);
      const opened = await open(incoming.socket, target, upstream);
      socket = opened;
      response.on("close", () => opened.destroy());
      const host = target.port === 80 ? target.host : `${target.host}:${target.port}`;
      const own = { host, connection: "close", ...(upstream && credentialsFor(upstream)) };
      const outgoing = request({
        method: incoming.method,
        path: upstream ? `http://${host}/${rest}` : `/${rest}`,
        headers: [...Object.entries(own).flat(), ...endToEnd(incoming)],
        createConnection: () => opened,
      });
      incoming.pipe(outgoing).on("error", () => {});
      const [answer] = (await once(outgoing, "response")) as [IncomingMessage];
      response.writeHead(answer.statusCode ?? 502, endToEnd(answer)).flushHeaders();
      await pipeline(answer, response);
    } catch (error) {
      socket?.destroy();
      const { status, text } = explain(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, { "content-type": "text/plain" }).end(text);
    }
  }

  const server = createServer(forward).on("connect", tunnel);
  return (client) => server.emit("connection", client);
}
