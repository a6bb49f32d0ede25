// A confined `true`, repeated, beside @anthropic-ai/sandbox-runtime, with the same files denied and no host allowed.
// Ours goes through the extension's own handlers: decision, profile, launch, run and result. The peer wraps the command,
// runs it and cleans up. Both stay started on Pi's Node and take turns, and the figure is the median time on the clock.
// Then ours is timed with a change before each call, after which neither its profile nor its mounts can be used again.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { plantSources } from "./calls.js";
import { inNewProcess } from "./new-process.js";
import { importPeer } from "./peers.js";
import { findPi } from "./pi.js";
import { inScratch, type Scratch, write } from "./scratch.js";
import { Skipped } from "./skipped.js";
import { eventOf, openOwnHook } from "./stand-in.js";
import { median } from "./statistics.js";
import { plantTree, SETTLING_MS } from "./walk.js";

export type Confined = { project: "small" | "large"; ownMs: number; changedMs: number; peerMs: number };

type Job = { scratch: Scratch; denied: string[]; rounds: number };
/** Gives the exit status. */
type Runner = { run(command: string): Promise<number>; close(): unknown };
type Manager = {
  initialize(config: object): Promise<void>;
  wrapWithSandbox(command: string): Promise<string>;
  cleanupAfterCommand(): void;
  reset(): Promise<void>;
};

const GLOBS = ["env", "pem", "key", "p12", "pfx", "jks", "kdbx", "secret", "token", "tfstate"].map((end) => `*.${end}`);

/** Long enough for what a call prepares in the background for the next. */
const PAUSE_MS = 50;

async function runInBash(command: string): Promise<number> {
  const [status] = await once(spawn("bash", ["-c", command], { stdio: "ignore" }), "close");
  return status;
}

async function openOwn({ scratch, denied }: Job): Promise<Runner> {
  const path = Object.fromEntries(denied.map((pattern) => [pattern, "deny"]));
  const permission = { "*": "allow", external_directory: "ask", network: "deny", path };
  write(scratch.config, JSON.stringify({ permission, sandbox: { required: true } }));
  const hook = await openOwnHook(scratch);
  process.chdir(scratch.cwd);
  return {
    async run(command) {
      const event = eventOf({ tool: "bash", input: { command } });
      if (await hook.blocks(event)) throw new Error(`pi-permit blocked ${command}. See \`pi-permit sandbox status\`.`);
      const status = await runInBash(event.input.command as string);
      await hook.emit("tool_result", { ...event, content: [], isError: status !== 0 });
      return status;
    },
    close: () => hook.emit("session_shutdown", { reason: "quit" }),
  };
}

/** It starts a proxy on the loopback interface, which no command here uses. Its files go to `TMPDIR` and the project. */
async function openPeer(manager: Manager, { scratch: { cwd }, denied }: Job): Promise<Runner> {
  const denyRead = denied.map((pattern) => join(cwd, GLOBS.includes(pattern) ? "**" : "", pattern));
  await manager.initialize({
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: { denyRead, allowWrite: [cwd], denyWrite: [] },
  });
  return {
    async run(command) {
      const status = await runInBash(await manager.wrapWithSandbox(command));
      manager.cleanupAfterCommand();
      return status;
    },
    close: () => manager.reset(),
  };
}

async function timeTrue({ run }: Runner): Promise<number> {
  const start = performance.now();
  if ((await run("true")) !== 0) throw new Error("A confined `true` failed");
  return performance.now() - start;
}

/** Adds a source file, and saves the denied one as an editor does. */
function change({ cwd }: Scratch, round: number): void {
  write(join(cwd, `added-${round}.ts`), "");
  write(join(cwd, "saving"), "SECRET");
  renameSync(join(cwd, "saving"), join(cwd, ".env"));
}

export async function timeSandboxes(job: Job): Promise<Omit<Confined, "project">> {
  const { SandboxManager } = await importPeer<{ SandboxManager: Manager }>(
    "@anthropic-ai/sandbox-runtime/dist/index.js",
  );
  const [own, peer] = [await openOwn(job), await openPeer(SandboxManager, job)];
  const times: Record<"own" | "peer" | "changed", number[]> = { own: [], peer: [], changed: [] };
  async function checkMask({ run }: Runner): Promise<void> {
    if ((await run("sh sees-no-secret.sh")) !== 0) throw new Error("A sandbox did not start, or showed a denied file");
  }
  try {
    for (const runner of [own, peer]) await checkMask(runner);
    // The first call of a session makes its placeholders, and so changes the project.
    await sleep(SETTLING_MS);
    for (let round = 0; round < job.rounds; round++) {
      times.own.push(await timeTrue(own));
      times.peer.push(await timeTrue(peer));
    }
    for (let round = 0; round < job.rounds; round++) {
      await sleep(PAUSE_MS);
      change(job.scratch, round);
      times.changed.push(await timeTrue(own));
    }
    await checkMask(own);
  } finally {
    for (const { close } of [own, peer]) await close();
  }
  return { ownMs: median(times.own), changedMs: median(times.changed), peerMs: median(times.peer) };
}

export async function measureSandbox(full: boolean): Promise<Confined[]> {
  const missing = ["bwrap", "socat", "rg"].filter((program) => spawnSync(program, ["--help"]).error);
  if (missing.length > 0) throw new Skipped(`it needs Linux, with ${missing.join(" and ")}.`);
  const { node } = findPi();
  const measure = (project: Confined["project"], denied: string[], rounds: number): Promise<Confined> =>
    inScratch((scratch) => {
      if (project === "large") plantTree(scratch.cwd);
      else plantSources(scratch.cwd, 50);
      write(join(scratch.cwd, ".env"), "SECRET");
      write(join(scratch.cwd, "sees-no-secret.sh"), "! grep -q SECRET .env");
      const job = { scratch, denied, rounds: rounds * (full ? 3 : 1) };
      return { project, ...inNewProcess(scratch, "sandboxes", job, node) };
    });
  // The rounds span several seconds, so that one busy moment of the machine does not decide the figure.
  return [await measure("small", [".env"], 101), await measure("large", GLOBS, 9)];
}
