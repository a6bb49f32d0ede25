// Sockets on the sandbox's loopback, for our own process to use.
//
// A socket stays in the network namespace that it was made in. So a small Node child joins that namespace, makes each
// socket, and hands it over. It stays outside the PID namespace, where no command can see or signal it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Server, Socket } from "node:net";
import type { Holder } from "../bubblewrap/holder.js";
import { Unavailable } from "../unavailable.js";

/** It ends when the channel closes. A socket is paused so that the child reads none of what the server says first. */
const SCRIPT = `const net = require("node:net");
process.on("disconnect", () => process.exit());
process.on("message", ({ id, host, port, listens }) => {
  const made = listens ? net.createServer().listen(port, host) : net.connect(port, host).pause();
  made.on("error", (error) => process.send({ id, error: error.message }));
  made.on(listens ? "listening" : "connect", () => process.send({ id }, made, () => listens && made.close()));
});`;

/** One side's loopback. */
export type Loopback = {
  listen(port: number): Promise<Server>;
  connect(host: string, port: number): Promise<Socket>;
};

export type Bridge = Loopback & { isAlive(): boolean; close(): Promise<void> };

type Reply = { id: number; error?: string };

export function startBridge(holder: Holder): Bridge {
  if (process.versions.bun)
    throw new Unavailable("Its network needs Node, and this program runs on Bun. Install Pi with npm instead.");
  const [nsenter = "", ...words] = [...holder.enter(["user", "net"]), process.execPath, "-e", SCRIPT];
  const child = spawn(nsenter, words, { stdio: ["ignore", "ignore", "ignore", "ipc"], env: {}, detached: true });
  const waiting = new Map<number, (error: string | undefined, handle?: unknown) => void>();
  const gone = "the sandbox's network bridge has ended";
  let count = 0;
  const ended = once(child, "exit")
    .catch(() => {})
    .then(() => {
      for (const settle of waiting.values()) settle(gone);
    });
  child.on("message", ({ id, error }: Reply, handle) => waiting.get(id)?.(error, handle));
  child.unref();

  function make<Made>(request: { host: string; port: number; listens: boolean }): Promise<Made> {
    const id = count++;
    return new Promise((resolve, reject) => {
      waiting.set(id, (error, handle) => {
        waiting.delete(id);
        // Our process may exit whenever nobody waits for a socket.
        if (waiting.size === 0) for (const each of [child, child.channel]) each?.unref();
        if (handle) resolve(handle as Made);
        else reject(new Error(error ?? gone));
      });
      for (const each of [child, child.channel]) each?.ref();
      child.send({ id, ...request }, (error) => error && waiting.get(id)?.(gone));
    });
  }

  return {
    listen: (port) => make({ host: "127.0.0.1", port, listens: true }),
    connect: (host, port) => make({ host, port, listens: false }),
    isAlive: () => child.connected,
    close() {
      child.ref();
      child.kill("SIGKILL");
      return ended;
    },
  };
}
