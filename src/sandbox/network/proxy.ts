// The only way out of the sandbox: a proxy for HTTP, Upgrade and CONNECT. It holds a connection while the user is asked.
import type { LookupAddress } from "node:dns";
import { once } from "node:events";
import { type ClientRequest, createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { connect, type LookupFunction, type Socket } from "node:net";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../basics/errors.js";
import { hostsIn } from "../../policy/access/hosts.js";
import type { MayConnect } from "./judge.js";
import { endToEnd, headOf, ProxyRequest, upgradeOf } from "./messages.js";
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

/** A hang-up comes after all that was sent, so while a connection is held we read on, up to this many bytes. */
const MOST_HELD = 16 * 2 ** 20;

/** A client whose connection has been taken over from the HTTP server. `release` gives what it has sent meanwhile. */
function hold(client: Socket, head: Buffer): { release(): Buffer } {
  const chunks = [head];
  function collect(chunk: Buffer): void {
    chunks.push(chunk);
    if (client.bytesRead > MOST_HELD) client.pause();
  }
  client.on("data", collect);
  return {
    release() {
      client.off("data", collect).pause();
      return Buffer.concat(chunks);
    },
  };
}

/** Aborts the work's signal if the client hangs up meanwhile. */
async function whileThere<Result>(client: Socket, work: (hungUp: AbortSignal) => Promise<Result>): Promise<Result> {
  const hungUp = new AbortController();
  const abort = (): void => hungUp.abort();
  client.on("end", abort).on("close", abort);
  try {
    return await work(hungUp.signal);
  } finally {
    client.off("end", abort).off("close", abort);
  }
}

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
    const judge: MayConnect = (host, port) => whileThere(client, (hungUp) => mayConnect(host, port, hungUp));
    const addresses = await checkRoute(target, judge, resolve, upstream !== undefined);
    if (client.destroyed) throw new Error("the command has hung up");
    const socket = sockets.keep(upstream ? connectToUpstream(upstream) : connectTo(target, addresses));
    // What a client sent before it left is still delivered.
    const leave = (): unknown => (socket.connecting ? socket.destroy() : socket.destroySoon());
    client.on("close", leave);
    socket.on("close", () => client.off("close", leave));
    await once(socket, "connect");
    // This finds a host that has gone without a word.
    return socket.setKeepAlive(true, 60_000);
  }

  /** Opens the way for a request that names a whole URL, and starts it there with these headers of our own. */
  async function passOn(incoming: IncomingMessage, headers: string[]): Promise<[ClientRequest, Socket]> {
    const [, authority, rest = ""] = /^http:\/\/([^/?]*)\/?(.*)/i.exec(incoming.url ?? "") ?? [];
    if (authority === undefined) throw new BadRequest("it takes a whole http:// URL, or CONNECT");
    const target = targetOf(authority);
    const upstream = upstreamFor(target, "http", env);
    const host = target.port === 80 ? target.host : `${target.host}:${target.port}`;
    const own = Object.entries({ host, ...(upstream && credentialsFor(upstream)) }).flat();
    const socket = await open(incoming.socket, target, upstream);
    const outgoing = request({
      method: incoming.method,
      path: upstream ? `http://${host}/${rest}` : `/${rest}`,
      headers: [...own, ...headers, ...endToEnd(incoming)],
      createConnection: () => socket,
    });
    return [outgoing.on("error", () => {}), socket];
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

  function turnDown(client: Socket, error: unknown): void {
    const { status, text } = explain(error);
    const length = String(Buffer.byteLength(text));
    client.write(headOf(status, ["Content-Type", "text/plain", "Content-Length", length, "Connection", "close"]));
    client.resume().end(text);
  }

  async function tunnel({ url = "" }: IncomingMessage, client: Socket, head: Buffer): Promise<void> {
    const { release } = hold(client, head);
    let socket: Socket | undefined;
    try {
      const target = targetOf(url);
      const upstream = upstreamFor(target, target.port === 80 ? "http" : "https", env);
      socket = await open(client, target, upstream);
      if (upstream) await tunnelThrough(socket, upstream, target);
      client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      socket.write(release());
      join(client, socket);
    } catch (error) {
      socket?.destroy();
      release();
      turnDown(client, error);
    }
  }

  /** Nothing more of the client's passes unless the server agrees. It could be a request that is meant for another host. */
  async function upgrade(incoming: IncomingMessage, client: Socket, head: Buffer): Promise<void> {
    const { release } = hold(client, head);
    try {
      const [outgoing, socket] = await passOn(incoming, upgradeOf(incoming));
      const replied = Promise.race([once(outgoing, "upgrade"), once(outgoing.end(), "response")]);
      const [answer, , first] = (await replied) as [IncomingMessage, Socket?, Buffer?];
      const early = release();
      if (first) {
        client.write(Buffer.concat([headOf(101, [...upgradeOf(answer), ...endToEnd(answer)]), first]));
        socket.write(early);
        return join(client, socket);
      }
      // The body arrives decoded, so it ends where the connection does.
      const headers = [...endToEnd(answer, ["transfer-encoding"]), "Connection", "close"];
      client.resume().write(headOf(answer.statusCode ?? 502, headers));
      await pipeline(answer, client).catch(() => client.destroy());
      socket.destroy();
    } catch (error) {
      release();
      turnDown(client, error);
    }
  }

  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = incoming.pipe(new PassThrough({ writableHighWaterMark: MOST_HELD }));
    try {
      const [outgoing, socket] = await passOn(incoming, ["Connection", "close"]);
      response.on("close", () => socket.destroy());
      body.pipe(outgoing);
      const [answer] = (await once(outgoing, "response")) as [IncomingMessage];
      response.writeHead(answer.statusCode ?? 502, endToEnd(answer)).flushHeaders();
      await pipeline(answer, response);
    } catch (error) {
      body.unpipe().resume();
      const { status, text } = explain(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, { "content-type": "text/plain" }).end(text);
    }
  }

  const server = createServer({ IncomingMessage: ProxyRequest }, forward).on("connect", tunnel).on("upgrade", upgrade);
  return (client) => server.emit("connection", client);
}
