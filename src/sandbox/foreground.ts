// Runs one confined program in the caller's place: with its input and output, its signals and its exit code.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import type { Backend, Launch } from "./backend.js";
import { Unavailable } from "./unavailable.js";

const ENDING = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"] as const;
const FORWARDED = [...ENDING, "SIGWINCH", "SIGCONT"] as const;

/** The open file on which the program says that it has started. Those below it are the launch's. */
const STARTED = 9;

/** `signal` is the one that we passed on, if it ended the program. */
export type Ending = { code: number; signal: NodeJS.Signals | undefined };

/** `launch` is given the words that go before the program's own. */
export async function runInForeground(
  { bash, staysBetween }: Backend,
  launch: (words: readonly string[]) => Launch,
): Promise<Ending> {
  // nsenter and bubblewrap would die of a signal at once, before the program's own handler has finished. So they ignore
  // these, and `env` gives the program the usual handling back.
  const start = [
    ...(staysBetween ? ["/usr/bin/env", `--default-signal=${ENDING.join(",")}`] : []),
    bash,
    "--norc",
    "-c",
  ];
  const script = `echo >&${STARTED}; exec -- "$@" ${STARTED}>&-`;
  const { command, finish } = launch([...start, script, "pi-permit"]);
  // In a session of its own, `kill 0` does not reach the caller.
  const child = spawn(bash, ["--norc", "-c", staysBetween ? `trap '' ${ENDING.join(" ")}; ${command}` : command], {
    stdio: Array.from({ length: STARTED + 1 }, (_, at) => (at <= 2 ? "inherit" : at === STARTED ? "pipe" : "ignore")),
    detached: true,
  });
  const news = child.stdio.at(STARTED) as Readable;
  const started = Promise.race([once(news, "data").then(() => true), once(news, "end").then(() => false)]);
  const sent = new Set<NodeJS.Signals>();

  async function forward(signal: NodeJS.Signals): Promise<void> {
    sent.add(signal);
    // Until the program has started, a signal would be lost.
    if ((await started) && child.exitCode === null && child.signalCode === null)
      process.kill(-Number(child.pid), signal);
  }
  let waking: NodeJS.Timeout | undefined;
  /** The kernel drops Ctrl+Z for a session that has no terminal, so it is stopped outright. */
  async function suspend(): Promise<void> {
    await forward("SIGSTOP");
    process.kill(process.pid, "SIGSTOP");
    // nsenter stops itself when it sees its child stopped, and may get to that only after both have been continued.
    waking ??= setInterval(() => child.kill("SIGCONT"), 200).unref();
  }
  for (const signal of FORWARDED) process.on(signal, forward);
  process.on("SIGTSTP", suspend);
  try {
    const [status, killedBy] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    if (!(await started)) throw new Unavailable("It could not be set up, so the command has not run.");
    const code = status ?? 128 + constants.signals[killedBy];
    return { code, signal: ENDING.find((signal) => sent.has(signal) && code === 128 + constants.signals[signal]) };
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
    process.off("SIGTSTP", suspend);
    clearInterval(waking);
    news.destroy();
    await finish();
  }
}
