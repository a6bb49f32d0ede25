// Both sandboxes deny the same files and allow no host. Ours goes through the extension's own handlers: decision,
// profile, launch, run and result. The peer wraps the command, runs it and cleans up. Both stay started, on Pi's Node.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { importFile } from "../harness/modules.js";
import { findPi } from "../harness/pi.js";
import { inNewProcess, inScratch, plantTree, type Scratch, write } from "../harness/scratch.js";
import { atLeast, type Outcome, type Section, Skipped } from "../harness/section.js";
import { openHook } from "../harness/stand-in.js";
import { median } from "../harness/statistics.js";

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

/** The rounds span several seconds, so that one busy moment of the machine does not decide the figure. */
const PROJECTS = [
  { name: "small project", files: 60, denied: [".env"], rounds: 61, bound: 1.5 },
  { name: "100,000 files", files: 100_000, denied: GLOBS, rounds: 9, bound: 6 },
];

/** The listing of a directory that changed within the last two seconds is not kept, and the project is brand new. */
const SETTLING_MS = 2100;

async function runInBash(command: string): Promise<number> {
  const [status] = await once(spawn("bash", ["-c", command], { stdio: "ignore" }), "close");
  return status;
}

async function openOwn({ scratch, denied }: Job): Promise<Runner> {
  const path = Object.fromEntries(denied.map((pattern) => [pattern, "deny"]));
  const permission = { "*": "allow", external_directory: "ask", network: "deny", path };
  write(scratch.config, JSON.stringify({ permission, sandbox: { required: true } }));
  const hook = await openHook(scratch);
  process.chdir(scratch.cwd);
  let calls = 0;
  return {
    async run(command) {
      const event = { toolName: "bash", toolCallId: `call-${++calls}`, input: { command } };
      if (await hook.blocks(event)) throw new Error(`pi-permit blocked ${command}. See \`pi-permit sandbox status\`.`);
      const status = await runInBash(event.input.command);
      await hook.emit("tool_result", { ...event, content: [], isError: status !== 0 });
      return status;
    },
    close: () => hook.emit("session_shutdown", { reason: "quit" }),
  };
}

/** It starts a loopback proxy, which no command here uses. Its files go to `TMPDIR` and the project. */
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

async function checkMask({ run }: Runner): Promise<void> {
  if ((await run("sh sees-no-secret.sh")) !== 0) throw new Error("A sandbox did not start, or showed a denied file");
}

async function timeSandboxes(job: Job): Promise<{ ownMs: number; peerMs: number }> {
  const { SandboxManager } = await importFile<{ SandboxManager: Manager }>(
    "bench/node_modules/@anthropic-ai/sandbox-runtime/dist/index.js",
  );
  const [own, peer] = [await openOwn(job), await openPeer(SandboxManager, job)];
  const times: Record<"own" | "peer", number[]> = { own: [], peer: [] };
  try {
    await sleep(SETTLING_MS);
    for (const runner of [own, peer]) await checkMask(runner);
    for (let round = 0; round < job.rounds; round++) {
      change(job.scratch, round);
      times.own.push(await timeTrue(own));
      times.peer.push(await timeTrue(peer));
    }
    await checkMask(own);
  } finally {
    for (const { close } of [own, peer]) await close();
  }
  return { ownMs: median(times.own), peerMs: median(times.peer) };
}

export const sandbox: Section = {
  name: "sandbox",
  method: "Deciding, confining and running `true`, each time after a new file and a saved `.env`",
  inReadme: true,
  jobs: [timeSandboxes],
  async measure(quick) {
    const missing = ["bwrap", "socat", "rg"].filter((program) => spawnSync(program, ["--help"]).error);
    if (missing.length > 0) throw new Skipped(`it needs Linux, with ${missing.join(" and ")}.`);
    const { node } = findPi();
    const outcome: Outcome = { figures: [], targets: [] };
    for (const { name, files, denied, rounds, bound } of PROJECTS) {
      const { ownMs, peerMs } = await inScratch((scratch) => {
        plantTree(scratch.cwd, quick ? 60 : files);
        write(join(scratch.cwd, ".env"), "SECRET");
        write(join(scratch.cwd, "sees-no-secret.sh"), "! grep -q SECRET .env");
        return inNewProcess(scratch, timeSandboxes, { scratch, denied, rounds: quick ? 1 : rounds }, node);
      });
      const peer = { name: "`sandbox-runtime`", ms: peerMs };
      outcome.figures.push({ what: `A sandboxed \`true\`, ${name}`, ownMs, peer });
      outcome.targets.push(atLeast("Speed-up over `sandbox-runtime`", bound, { [name]: peerMs / ownMs }));
    }
    return outcome;
  },
};
