// Native peers are timed inside a small C++ program, which is built on first use and spoken to through pipes.
import { spawn, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { createInterface } from "node:readline";

const ANSWER_SECONDS = 180;

/** `ask` sends text, and gives the numbers of the line that answers it. */
export type Driver = { ask(text: string): Promise<number[]>; dispose(): void };

/** Whether the program is up to date, or could be built. */
export function buildDriver(source: string, program: string, flags: readonly string[]): boolean {
  const current = (statSync(program, { throwIfNoEntry: false })?.mtimeMs ?? 0) > statSync(source).mtimeMs;
  return current || spawnSync("g++", ["-std=c++17", "-O3", source, "-o", program, ...flags]).status === 0;
}

export function startDriver(program: string, args: string[] = []): Driver {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  // A driver that has died shows as a missing reply.
  child.stdin.on("error", () => {});
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask(text) {
      const timer = setTimeout(() => child.kill(), ANSWER_SECONDS * 1000);
      child.stdin.write(text);
      const reply: string | undefined = (await replies.next()).value;
      clearTimeout(timer);
      if (reply === undefined) throw new Error(`${program} crashed, or took over ${ANSWER_SECONDS} s`);
      if (reply.startsWith("failed")) throw new Error(`${program} ${reply}`);
      return reply.split(" ").map(Number);
    },
    dispose: () => child.kill(),
  };
}
