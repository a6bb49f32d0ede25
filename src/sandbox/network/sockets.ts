// The open sockets of one sandbox. None keeps our process from exiting, and none can crash it with an error.
import type { Server, Socket } from "node:net";

export type Sockets = {
  keep<Kept extends Socket>(socket: Kept): Kept;
  serve(server: Server, onConnection: (socket: Socket) => void): Server;
  close(): void;
};

/** A peer that has gone looks like one that has only finished sending. So either is given up after this much silence. */
const HALF_CLOSED_MS = 60_000;

export function trackSockets(halfClosedMs = HALF_CLOSED_MS): Sockets {
  const open = new Set<Socket | Server>();
  const end = (each: Socket | Server): unknown => ("destroy" in each ? each.destroy() : each.close());
  let isClosed = false;

  function track<Kept extends Socket | Server>(each: Kept): Kept {
    open.add(each);
    each.on("error", () => {});
    each.on("close", () => open.delete(each));
    each.unref();
    if (isClosed) end(each);
    return each;
  }

  function keep<Kept extends Socket>(socket: Kept): Kept {
    // A client may finish sending and still wait for the answer.
    socket.allowHalfOpen = true;
    socket.once("end", () => socket.setTimeout(halfClosedMs, () => socket.destroySoon()));
    return track(socket);
  }

  return {
    keep,
    serve: (server, onConnection) => track(server).on("connection", (socket) => onConnection(keep(socket))),
    close() {
      isClosed = true;
      for (const each of open) end(each);
    },
  };
}

/** Passes bytes both ways, until both have finished or one breaks. */
export function join(one: Socket, other: Socket): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    if (from.destroyed) to.destroy();
    from.on("close", () => to.destroySoon()).pipe(to);
  }
}
