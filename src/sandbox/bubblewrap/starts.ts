// Tells us the moment at which a command starts, which may be long after it was decided, and holds it until we are ready.
//
// Its shell writes to one named pipe and waits on another. It opens both through our own open files, so it cannot be
// left waiting for a process that has died.
import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Programs } from "./programs.js";

export type Starts = {
  /** `line` is for the shell, and ends once `onStart` has returned. That must not throw. */
  expect(id: string, onStart: () => void): { line: string; forget(): void };
  close(): void;
};

export function listenForStarts({ mkfifo }: Programs, folder: string): Starts {
  const waiting = new Map<string, () => void>();
  const spare: string[] = [];
  let count = 0;

  function newPipe(): string {
    const path = `${folder}/pipe-${count++}`;
    execFileSync(mkfifo, ["-m", "600", path], { env: {}, stdio: "pipe" });
    return path;
  }
  const open = (path: string): number => openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  const nameOf = (file: number): string => `/proc/${process.pid}/fd/${file}`;
  const requests = open(newPipe());
  const socket = new Socket({ fd: requests, readable: true, writable: false }).unref();
  createInterface({ input: socket }).on("line", (id) => waiting.get(id)?.());

  return {
    expect(id, onStart) {
      const pipe = spare.pop() ?? newPipe();
      const reply = open(pipe);
      waiting.set(id, () => {
        onStart();
        writeSync(reply, "\n");
      });
      return {
        line: `{ echo ${id} >${nameOf(requests)} && read -r _; } <${nameOf(reply)}`,
        forget() {
          if (!waiting.delete(id)) return;
          closeSync(reply);
          spare.push(pipe);
        },
      };
    },
    close: () => void socket.destroy(),
  };
}
