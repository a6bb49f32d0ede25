// Starts the process that holds sandbox-runtime, and gives it orders.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Unavailable } from "../unavailable.js";
import type { Order, Reply } from "./keeper.js";

export type Library = { ask(order: Order): Promise<string>; isAlive(): boolean; close(): Promise<void> };

const GONE = "sandbox-runtime's process has ended";

/** It lies beside the bundle. The second place is for these sources, when they are run as they are. */
export function findKeeper(): string {
  const path = ["./vendor", "../../../dist/vendor"]
    .map((folder) => fileURLToPath(new URL(`${folder}/sandbox-runtime.mjs`, import.meta.url)))
    .find(existsSync);
  if (!path) throw new Unavailable("Its file vendor/sandbox-runtime.mjs is missing. Install pi-permit again.");
  return path;
}

/**
 * The library keeps names of its own choice read-only below its working directory, such as `.vscode`, and git would do
 * half its job on them. So it works in `folder`, and the profile alone says what is kept in the project.
 */
export function startLibrary(keeper: string, folder: string, scratch: string, env: NodeJS.ProcessEnv): Library {
  const child = spawn(process.execPath, [keeper, folder, scratch], {
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    cwd: folder,
    env,
    // Ctrl+C in the terminal must not reach it.
    detached: true,
  });
  const waiting = new Map<number, (reply: Omit<Reply, "id">) => void>();
  let count = 0;
  let isClosing = false;
  const ended = once(child, "exit")
    .catch(() => {})
    .then(() => {
      for (const settle of waiting.values()) settle({ error: GONE });
    });
  child.on("message", (reply: Reply) => waiting.get(reply.id)?.(reply));

  return {
    ask: (order) =>
      new Promise((resolve, reject) => {
        const id = count++;
        waiting.set(id, ({ text, error }) => {
          waiting.delete(id);
          // Our process may exit whenever nobody waits for a reply.
          if (waiting.size === 0 && !isClosing) for (const each of [child, child.channel]) each?.unref();
          if (text === undefined) reject(new Error(error));
          else resolve(text);
        });
        for (const each of [child, child.channel]) each?.ref();
        child.send({ id, order }, (error) => error && waiting.get(id)?.({ error: GONE }));
      }),
    isAlive: () => child.connected,
    close() {
      isClosing = true;
      child.ref();
      if (child.connected) child.disconnect();
      return ended;
    },
  };
}
