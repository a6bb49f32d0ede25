// A session in a process of its own, which can be killed or can run out of room at any of its writes.
import childProcess from "node:child_process";
import fs from "node:fs";
import { compilePolicy } from "../../src/agents/compile.js";
import { messageOf } from "../../src/basics/errors.js";
import { thisMachine } from "../../src/node/environment.js";
import { openUndo } from "../../src/undo/undo.js";

export type Job = {
  /** Each is a turn with one script. */
  calls?: string[];
  undo?: number;
  prunes?: boolean;
  /** The number of the step at which it is killed, or from which on the disk is full. */
  killAt?: number;
  fullFrom?: number;
};

const { places, config, ...job } = JSON.parse(process.argv[2]);
const machine = thisMachine(places);
const policy = compilePolicy([{ name: "config.json", scope: "global", text: JSON.stringify(config) }], machine);
const steps: string[] = [];
let counts = !job.prunes;

const NEED_ROOM = ["writeFileSync", "mkdirSync", "linkSync", "symlinkSync", "copyFileSync"];

function step(name: string): void {
  if (!counts) return;
  if (steps.push(name) === job.killAt) process.kill(process.pid, "SIGKILL");
  if (steps.length >= job.fullFrom && NEED_ROOM.includes(name))
    throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
}

for (const name of [...NEED_ROOM, "renameSync", "rmSync", "unlinkSync", "rmdirSync", "chmodSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    step(name);
    return real(...args);
  };
}
const { spawn } = childProcess;
// A kill just after git has started leaves that git running.
childProcess.spawn = ((...args: Parameters<typeof spawn>) => {
  const child = spawn(...args);
  process.nextTick(step, "git");
  return child;
}) as typeof spawn;

async function work(): Promise<string[]> {
  const undo = openUndo({ root: machine.cwd, stores: policy.files.undo });
  for (const [at, call] of (job.calls ?? []).entries()) {
    const recording = await undo.record(policy, {
      session: `${process.pid}`,
      turn: `${process.pid} ${at}`,
      prompt: "",
    });
    recording.addCall(call);
    childProcess.execFileSync("bash", ["-ec", call]);
    step("call");
    await recording.finish(policy);
  }
  if (job.prunes) {
    await undo.snapshot(policy);
    counts = true;
    await undo.prune(policy);
  }
  if (!job.undo) return [];
  const { failed } = await undo.apply(policy, await undo.plan(policy, { number: job.undo }), "child");
  return failed.map(({ why }) => why);
}

work()
  .catch((error) => [messageOf(error)])
  .then((messages) => console.log(JSON.stringify({ steps, messages })));
