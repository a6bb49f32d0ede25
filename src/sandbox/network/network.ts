// The way into this folder: a sandbox's proxy and shared ports.
import { lookup } from "node:dns/promises";
import type { AddressInfo } from "node:net";
import { messageOf } from "../../basics/errors.js";
import type { Holder } from "../bubblewrap/holder.js";
import { Unavailable } from "../unavailable.js";
import { startBridge } from "./bridge.js";
import type { MayConnect } from "./judge.js";
import { sharePorts } from "./ports.js";
import { createProxy } from "./proxy.js";
import type { Resolve } from "./route.js";
import { trackSockets } from "./sockets.js";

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

export async function openNetwork(holder: Holder, { mayConnect = refuseAll }: NetworkOptions): Promise<Network> {
  const bridge = startBridge(holder);
  const server = await bridge.listen(0).catch(async (error) => {
    await bridge.close();
    throw new Unavailable(`Its proxy could not start: ${messageOf(error)}.`);
  });
  const sockets = trackSockets();
  /** When each was last given, oldest first. */
  const refusals = new Map<string, number>();

  function onRefusal(message: string): void {
    refusals.delete(message);
    refusals.set(message, Date.now());
    for (const old of [...refusals.keys()].slice(0, -MOST_REFUSALS)) refusals.delete(old);
  }

  sockets.serve(server, createProxy({ mayConnect, resolve, env: process.env, sockets, onRefusal }));
  const share = sharePorts({ ...bridge, pid: holder.pid }, sockets);
  return {
    port: (server.address() as AddressInfo).port,
    isAlive: bridge.isAlive,
    sharePorts: share,
    refusalsSince: (time) => [...refusals].flatMap(([message, at]) => (at >= time ? [message] : [])),
    async close() {
      await share([]);
      sockets.close();
      await bridge.close();
    },
  };
}
