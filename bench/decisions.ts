// `decide` on a list of commands, beside the first release and cc-safety-net's `checkCommand`, each with its default
// policy, in one small project on the real disk. No command is run. A process warms up on one half of the list and then
// times each command of the other half once. A second process swaps the halves.
import { join } from "node:path";
import type { PolicySource } from "../src/index.js";
import { plantSources } from "./calls.js";
import type { Command } from "./inputs.js";
import { importLibrary, type Place } from "./library.js";
import { inNewProcess } from "./new-process.js";
import { importPeer } from "./peers.js";
import { inScratch, write } from "./scratch.js";
import { mean, median, percentile } from "./statistics.js";

export type Decider = "own" | "release" | "safetyNet";
export type Spread = { meanMs: number; medianMs: number; p99Ms: number };
export type Decisions = { count: number } & Partial<Record<Decider, Spread>>;

/** With a config of the user's, only pi-permit is timed. */
type Setting = { release?: string; config?: { source: PolicySource; home: string } };
type Job = Setting & { place: Place; warmUp: string[]; timed: string[] };
type Decide = (command: string) => unknown;
type SafetyNet = { checkCommand(input: { command: string; cwd: string }): unknown };

const WARM_UP_CALLS = 2000;
const COMMANDS_PER_TURN = 50;

async function openDeciders({ release, config, place }: Job): Promise<Map<Decider, Decide>> {
  async function library(folder: string): Promise<Decide> {
    const open = await importLibrary(folder);
    const policy = open(config ? [config.source] : [], { ...place, home: config?.home ?? place.home });
    return (command) => policy.decide({ tool: "bash", input: { command } });
  }
  const deciders = new Map<Decider, Decide>([["own", await library(".")]]);
  if (release) deciders.set("release", await library(release));
  if (config) return deciders;
  // Its library entry keeps no audit log and opens no connection. It looks for its settings on every call.
  const { checkCommand } = await importPeer<SafetyNet>("cc-safety-net/dist/api.js");
  return deciders.set("safetyNet", (command) => checkCommand({ command, cwd: place.cwd }));
}

export async function timeDecisions(job: Job): Promise<{ name: Decider; times: number[] }[]> {
  const entries = [...(await openDeciders(job))].map(([name, decide]) => ({ name, decide, times: [] as number[] }));
  for (const { decide } of entries)
    for (let n = 0; n < WARM_UP_CALLS; n++) decide(job.warmUp[n % job.warmUp.length] as string);
  for (let at = 0; at < job.timed.length; at += COMMANDS_PER_TURN) {
    for (const { decide, times } of entries) {
      for (const command of job.timed.slice(at, at + COMMANDS_PER_TURN)) {
        const start = performance.now();
        decide(command);
        times.push(performance.now() - start);
      }
    }
  }
  return entries.map(({ name, times }) => ({ name, times }));
}

export function measureDecisions(commands: Command[], setting: Setting): Promise<Decisions> {
  return inScratch((place) => {
    plantSources(place.cwd, 20);
    for (const name of [".env", "README.md"]) write(join(place.cwd, name), "");
    // A command's own project is not on this machine, so the scratch one takes its place.
    const moved = commands.map(({ command, cwd = "" }) =>
      cwd.length > 1 ? command.split(cwd).join(place.cwd) : command,
    );
    const half = (side: number): string[] => moved.filter((_, i) => i % 2 === side);
    const runs = [0, 1].flatMap((side) =>
      inNewProcess(place, "decisions", { ...setting, place, warmUp: half(side), timed: half(1 - side) }),
    );
    const result: Decisions = { count: commands.length };
    for (const { name } of runs) {
      const times = runs.flatMap((run) => (run.name === name ? run.times : []));
      result[name] = { meanMs: mean(times), medianMs: median(times), p99Ms: percentile(times, 99) };
    }
    return result;
  });
}
