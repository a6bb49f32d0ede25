// Tells us the moment at which a command starts, and holds it until we are ready. It needs nothing but bash.
//
// Its shell calls a port of ours and waits for the hang-up, which also comes if our process dies. Anyone on the machine
// can call there, so a call counts only once the shell has left its process id in a folder that no command can write to.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename } from "node:path";
import { quoteForShell } from "../../basics/shell-quote.js";
import { trackSockets } from "../network/sockets.js";

export type Starts = {
  /** `line` is for bash, and ends once `onStart` has resolved. That is called once at most, and must not reject. */
  expect(folder: string, onStart: (pid: number) => Promise<void>): { line: string; forget(): void };
  close(): void;
};

export async function listenForStarts(): Promise<Starts> {
  const waiting = new Map<string, () => Promise<void> | undefined>();
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const sockets = trackSockets();
  sockets.serve(server, (socket) =>
    socket.once("data", async (data) => {
      await waiting.get(String(data).trim())?.();
      socket.destroy();
    }),
  );

  return {
    expect(folder, onStart) {
      const [id, file] = [basename(folder), `${folder}/pid`];
      let started: Promise<void> | undefined;
      waiting.set(id, () => {
        const pid = existsSync(file) ? Number(readFileSync(file, "utf8")) : 0;
        if (pid > 1) started ??= onStart(pid);
        return started;
      });
      return {
        line: `echo $$ >${quoteForShell(file)} && { echo ${id} >&0; read -r _; } <>/dev/tcp/127.0.0.1/${port}`,
        forget: () => void waiting.delete(id),
      };
    },
    close: sockets.close,
  };
}
