// The way into this folder: a sandbox's proxy and shared ports.
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { type AddressInfo, createServer, type Server } from "node:net";
import { messageOf } from "../../basics/errors.js";
import type { Holder } from "../bubblewrap/holder.js";
import { Unavailable } from "../unavailable.js";
import { startBridge } from "./bridge.js";
import type { MayConnect } from "./judge.js";
import { sharePorts } from "./ports.js";
import { createProxy } from "./proxy.js";
import type { Resolve } from "./route.js";
import { type Sockets, trackSockets } from "./sockets.js";

export type NetworkOptions = {
  /** `judgeHosts` makes one from a policy. Without it every host is refused. */
  mayConnect?: MayConnect;
};

export type Network = {
  /** The proxy's, on the sandbox's loopback. */
  port: number;
  isAlive(): boolean;
  sharePorts(ports: readonly number[]): Promise<void>;
  refusalsSince(time: number): string[];
  close(): Promise<void>;
};

const MOST_REFUSALS = 100;

const refuseAll: MayConnect = async () => ({ isAllowed: false, reason: "It has no rules for hosts." });

const resolve: Resolve = (name) => lookup(name, { all: true });

type Serving = Pick<Network, "port" | "refusalsSince">;

function serveProxy(server: Server, sockets: Sockets, { mayConnect = refuseAll }: NetworkOptions): Serving {
  /** When each was last given, oldest first. */
  const refusals = new Map<string, number>();

  function onRefusal(message: string): void {
    refusals.delete(message);
    refusals.set(message, Date.now());
    for (const old of [...refusals.keys()].slice(0, -MOST_REFUSALS)) refusals.delete(old);
  }

  sockets.serve(server, createProxy({ mayConnect, resolve, env: process.env, sockets, onRefusal }));
  return {
    port: (server.address() as AddressInfo).port,
    refusalsSince: (time) => [...refusals].flatMap(([message, at]) => (at >= time ? [message] : [])),
  };
}

/** The proxy alone, on the host's loopback. */
export async function openHostProxy(options: NetworkOptions): Promise<Serving & { close(): void }> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const sockets = trackSockets();
  return { ...serveProxy(server, sockets, options), close: sockets.close };
}

export async function openNetwork(holder: Holder, options: NetworkOptions): Promise<Network> {
  const bridge = startBridge(holder);
  const server = await bridge.listen(0).catch(async (error) => {
    await bridge.close();
    throw new Unavailable(`Its proxy could not start: ${messageOf(error)}.`);
  });
  const sockets = trackSockets();
  const share = sharePorts({ ...bridge, pid: holder.pid }, sockets);
  return {
    ...serveProxy(server, sockets, options),
    isAlive: bridge.isAlive,
    sharePorts: share,
    async close() {
      await share([]);
      sockets.close();
      await bridge.close();
    },
  };
}
