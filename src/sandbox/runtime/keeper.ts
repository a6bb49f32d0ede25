// A program of its own, one for each sandbox, and the only place where sandbox-runtime is loaded.
//
// The library keeps one config for a whole process, takes over its signals, and runs programs from its `PATH`. So it stays
// out of ours. However our process ends, the channel closes, and this ends what commands have left running and tidies up.
import { rmSync } from "node:fs";
import { SandboxManager, type SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import { messageOf } from "../../basics/errors.js";

export type Order =
  | { kind: "start"; config: SandboxRuntimeConfig }
  /** `group` is the process group in which the command will run. */
  | { kind: "wrap"; config: SandboxRuntimeConfig; command: string; shell: string; group: number }
  | { kind: "finish" }
  | { kind: "removeAtEnd"; path: string };

export type Reply = { id: number; text?: string; error?: string };

const FORGET_EVERY_MS = 250;

const groups = new Set<number>();
const leftovers = new Set(process.argv.slice(2));
let queue: Promise<unknown> = Promise.resolve();

function signal(group: number, name: NodeJS.Signals | 0): void {
  try {
    process.kill(-group, name);
  } catch {
    groups.delete(group);
  }
}

async function follow(order: Order): Promise<string> {
  switch (order.kind) {
    case "start":
      await SandboxManager.initialize(order.config);
      return "";
    case "wrap":
      groups.add(order.group);
      SandboxManager.updateConfig(order.config);
      return SandboxManager.wrapWithSandbox(order.command, order.shell);
    case "finish":
      SandboxManager.cleanupAfterCommand();
      return "";
    case "removeAtEnd":
      leftovers.add(order.path);
      return "";
  }
}

// The number of a group that has ended may be given to another.
setInterval(() => {
  for (const group of groups) signal(group, 0);
}, FORGET_EVERY_MS);

// They take turns, or one command would get another's config.
process.on("message", ({ id, order }: { id: number; order: Order }) => {
  queue = queue
    .then(() => follow(order))
    .then(
      (text): Reply => ({ id, text }),
      (error): Reply => ({ id, error: messageOf(error) }),
    )
    .then((reply) => process.send?.(reply, () => {}));
});

async function end(): Promise<void> {
  try {
    await queue;
    for (const group of groups) signal(group, "SIGKILL");
    await SandboxManager.reset();
    for (const path of leftovers) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } finally {
    process.exit();
  }
}

if (process.connected) process.on("disconnect", end);
else void end();
