// What setting up a hook has to know of an agent's own program.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { programsOnPath } from "../../node/find-program.js";
import type { Machine } from "../../paths/disk.js";
import type { Entry } from "./entries.js";
import type { Format } from "./hooks-file.js";

/** Why a hook would not run, and what to do. With `isDoubt`, why that cannot be told. */
export type Obstacle = { text: string; isDoubt?: boolean };

export type Client = Format & {
  /** Whether a hook may be a program and a list of arguments. */
  takesList: boolean;
  /** How the user trusts a hook, if it needs that. */
  howToTrust?: string;
  /** What keeps it from running these entries of its file, apart from the entries themselves. */
  obstacles(machine: Machine, path: string, ours: readonly Entry[]): Promise<Obstacle[]>;
};

const PATIENCE_MS = 20_000;

/** Undefined if it is not on `PATH`. One that fails to start only closes its output. */
export function startClient(
  { cwd, platform }: Machine,
  name: string,
  argument: string,
  env: Record<string, string> = {},
): ChildProcessWithoutNullStreams | undefined {
  const program = programsOnPath(platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name], [cwd]).next().value;
  if (program === undefined) return undefined;
  const options = { cwd, env: { ...process.env, ...env }, timeout: PATIENCE_MS };
  const child = program.endsWith(".cmd")
    ? spawn(`"${program}" ${argument}`, { ...options, shell: true })
    : spawn(program, [argument], options);
  for (const emitter of [child, child.stdin]) emitter.on("error", () => {});
  child.stderr.resume();
  return child;
}
