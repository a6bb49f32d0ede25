// `sandbox.ports`: while one side has a server on such a port, we listen there on the other side and pass bytes on.
// We hold a port only for that long, because until then either side's own server may want it.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { connect, createServer, type Server, type Socket } from "node:net";
import type { Loopback } from "./bridge.js";
import { join, type Sockets } from "./sockets.js";

const LOOK_EVERY_MS = 250;

/** As /proc/net writes the addresses that loopback reaches, with the address to connect to. */
const REACHABLE: Readonly<Record<string, string>> = {
  "00000000": "127.0.0.1",
  "0100007F": "127.0.0.1",
  "0000000000000000FFFF00000100007F": "127.0.0.1",
  "00000000000000000000000000000000": "::1",
  "00000000000000000000000001000000": "::1",
};

type Side = Loopback & { /** A process on this side. */ pid: number };

/** The address of the server on each port. A machine without IPv6 has no `tcp6`. */
function serversOn({ pid }: Side): Map<number, string> {
  const tables = ["tcp6", "tcp"].map((name) => `/proc/${pid}/net/${name}`).filter(existsSync);
  const rows = tables.flatMap((table) => [...readFileSync(table, "utf8").matchAll(/: (\w+):(\w+) \w+:\w+ 0A /g)]);
  return new Map(
    rows.flatMap(([, at = "", port = ""]) => (REACHABLE[at] ? [[Number.parseInt(port, 16), REACHABLE[at]]] : [])),
  );
}

const OUTSIDE: Side = {
  pid: process.pid,
  async listen(port) {
    const server = createServer().listen(port, "127.0.0.1");
    await once(server, "listening");
    return server;
  },
  async connect(host, port) {
    const socket = connect(port, host).unref();
    await once(socket, "connect");
    return socket;
  },
};

/** Our stand-in for the server that listens at `address` on the side `home`. */
type Relay = { home: Side; address: string; server?: Server };

/** Gives the function that sets the list, and looks at both sides at once. It never rejects. */
export function sharePorts(inside: Side, sockets: Sockets): (ports: readonly number[]) => Promise<void> {
  const relays = new Map<number, Relay>();
  let timer: NodeJS.Timeout | undefined;

  async function startRelay(port: number, relay: Relay): Promise<void> {
    const pass = (client: Socket): unknown =>
      relay.home.connect(relay.address, port).then(
        (socket) => join(client, sockets.keep(socket)),
        () => client.destroy(),
      );
    relays.set(port, relay);
    try {
      relay.server = sockets.serve(await (relay.home === inside ? OUTSIDE : inside).listen(port), pass);
      if (relays.get(port) !== relay) relay.server.close();
    } catch {
      // A server has just taken the port, or it is one that only root may use. The next look tries again.
      if (relays.get(port) === relay) relays.delete(port);
    }
  }

  async function look(ports: readonly number[]): Promise<void> {
    const servers = new Map((ports.length > 0 ? [inside, OUTSIDE] : []).map((side) => [side, serversOn(side)]));
    // What was read shows our own relays too, so a port that had one is left to the next look.
    const free = [...new Set(ports)].filter((port) => !relays.has(port));
    for (const [port, { home, address, server }] of relays) {
      if (ports.includes(port) && servers.get(home)?.get(port) === address) continue;
      server?.close();
      relays.delete(port);
    }
    const started = free.map((port) => {
      const [found, other] = [...servers].flatMap(([home, on]) => {
        const address = on.get(port);
        return address ? [{ home, address }] : [];
      });
      return found && !other ? startRelay(port, found) : undefined;
    });
    await Promise.all(started);
  }

  return (ports) => {
    // Reading fails if the sandbox ends meanwhile, and then there is nothing to share.
    const lookNow = (): Promise<void> => look(ports).catch(() => {});
    clearInterval(timer);
    timer = ports.length > 0 ? setInterval(lookNow, LOOK_EVERY_MS).unref() : undefined;
    return lookNow();
  };
}
