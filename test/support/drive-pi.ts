// Runs a scripted session of the real Pi in rpc, json or print mode.
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { type LaunchOptions, type LaunchReport, prepareLaunch } from "./launch.js";
import { connect, type PiEvent, type RpcClient, type RpcCommand } from "./rpc-client.js";
import type { Dialog, RunningPi } from "./script.js";
import { scriptedUser, type UserOptions } from "./scripted-user.js";

/** It comes only on a machine that has bubblewrap, which must not change what other tests see. */
export const SANDBOX_SUGGESTION = /With the sandbox on, this command/;

const isNotification = ({ method, type, message }: PiEvent) =>
  type === "extension_error" || (method === "notify" && !SANDBOX_SUGGESTION.test(String(message)));

export interface DriveOptions extends LaunchOptions, UserOptions {
  /** Default: rpc, the only one with dialogs. Print mode reports neither `nested` nor `isError`. */
  mode?: "rpc" | "json" | "print";
  /** In rpc mode, prompts or commands to send first, for example `"/my-command"` or `{type: "bash", command: "ls"}`. */
  before?: (string | RpcCommand)[];
  /** The prompt that starts the script. */
  prompt?: string;
  /** Called as soon as the process exists. */
  onStart?: (pi: RunningPi) => unknown;
  timeoutMs?: number;
}

export interface DriveResult extends LaunchReport {
  dialogs: Dialog[];
  /** What extensions notified, and their errors. `SANDBOX_SUGGESTION` is only in `events`. */
  notifications: PiEvent[];
  /** One for each step of `before`, then one for the prompt; undefined once Pi has exited. */
  responses: (PiEvent | undefined)[];
  events: PiEvent[];
  stdout: string;
  stderr: string;
  exitCode: number | null;
  timedOut: boolean;
  ms: number;
}

/** Reports what became of each scripted call. Rejects if an answer does not fit its dialog, or a callback throws. */
export async function drivePi(options: DriveOptions): Promise<DriveResult> {
  const { mode = "rpc", prompt = "go", timeoutMs = 60_000 } = options;
  const modeArgs = { rpc: ["--mode", "rpc"], json: ["--mode", "json", prompt], print: ["-p", prompt] }[mode];
  const launch = await prepareLaunch(options);
  const started = performance.now();
  const child = spawn(launch.program, [...launch.args, ...modeArgs], { cwd: options.cwd, env: launch.env });
  const exited = new Promise<number | null>((resolve) => child.on("close", resolve));

  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (data: string) => {
      output[stream] += data;
    });
  }

  let failure: unknown;
  const fail = (error: unknown) => {
    failure ??= error;
    child.kill("SIGKILL");
  };
  child.on("error", fail);

  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    child.kill("SIGKILL");
  }, timeoutMs);

  const events: PiEvent[] = [];
  const user = scriptedUser(launch.script, options);
  const client = connect(child, (event) => {
    events.push(event);
    user.onEvent(event, pi).catch(fail);
  });
  // A process that failed to start has no pid, and NaN is one that process.kill refuses.
  const pi: RunningPi = { ...client, pid: child.pid ?? Number.NaN };
  Promise.resolve(pi).then(options.onStart).catch(fail);

  try {
    const responses = [];
    if (mode === "rpc") {
      launch.model.armed = false;
      for (const step of options.before ?? []) responses.push(await runStep(client, step));
      launch.model.armed = true;
      responses.push(await runStep(client, prompt));
    }
    child.stdin.end();
    const exitCode = await exited;
    if (failure) throw failure;
    return {
      ...launch.report(events, user.dialogs),
      ...output,
      dialogs: user.dialogs,
      notifications: events.filter(isNotification),
      responses,
      events,
      exitCode,
      timedOut,
      ms: Math.round(performance.now() - started),
    };
  } finally {
    clearTimeout(timer);
    launch.dispose();
  }
}

async function runStep({ rpc }: RpcClient, step: string | RpcCommand): Promise<PiEvent | undefined> {
  const response = await rpc(typeof step === "string" ? { type: "prompt", message: step } : step);
  // Polling works on Pi versions without agent_settled, and for prompts that start no run.
  do await sleep(50);
  while ((await rpc({ type: "get_state" }))?.data?.isStreaming);
  return response;
}
