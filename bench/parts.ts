// The parts of the benchmark, in the order that they run.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { measureAccents } from "./accents.js";
import { measureContainment } from "./containment.js";
import { IN_PROCESS } from "./contenders.js";
import { measureDecisions } from "./decisions.js";
import { firstRelease } from "./first-release.js";
import { measureGitGrep } from "./git.js";
import { measureHook } from "./hook.js";
import { measureHookInPi } from "./hook-in-pi.js";
import type { Command } from "./inputs.js";
import { measureLoading } from "./loading.js";
import { type Matching, measureMatching } from "./matching.js";
import { nativeContenders } from "./native.js";
import type { Parts } from "./results.js";
import { measureSandbox } from "./sandbox.js";
import { measureStartup } from "./startup.js";
import { measureWalk } from "./walk.js";
import type { Shape } from "./workloads.js";

export type Plan = { sets: { shape: Shape; rules: number }[]; commands: Command[]; full: boolean; notes: Set<string> };

export const MEASURES: { [Part in keyof Parts]: (plan: Plan) => Parts[Part] | Promise<Parts[Part]> } = {
  match: (plan) => measureSets(plan, false),
  fold: (plan) => measureSets(plan, true),
  accents: measureAccents,
  memory: ({ sets }) => sets.map((set) => ({ ...set, megabytes: probeMemory(set.shape, set.rules) / 2 ** 20 })),
  containment: ({ full }) => [measureContainment("linux", full), measureContainment("win32", full)],
  load: ({ full }) => measureLoading(full),
  decide: ({ commands, notes }) => measureDecisions(commands, { release: firstRelease(notes) }),
  hook: ({ full }) => measureHook(full),
  pi: ({ full }) => measureHookInPi(full),
  startup: ({ full, notes }) => measureStartup(firstRelease(notes), full),
  walk: ({ full }) => measureWalk(full),
  git: ({ full }) => measureGitGrep(full),
  sandbox: ({ full }) => measureSandbox(full),
};

export const PARTS = Object.keys(MEASURES) as (keyof Parts)[];

export function progress(step: string): void {
  console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${step}`);
}

async function measureSets({ sets, full, notes }: Plan, fold: boolean): Promise<Matching[]> {
  const contenders = [...IN_PROCESS, ...nativeContenders((note) => notes.add(note))];
  // Lets the JavaScript and WASM optimisers finish before the first row.
  await measureMatching({ shape: "paths", rules: 300, fold }, IN_PROCESS, false);
  const rows: Matching[] = [];
  for (const set of sets) {
    progress(`  ${set.shape}, ${set.rules} rules`);
    rows.push(await measureMatching({ ...set, fold }, contenders, full));
  }
  return rows;
}

function probeMemory(shape: Shape, rules: number): number {
  const probe = fileURLToPath(new URL("bench-memory.js", import.meta.url));
  return Number(execFileSync(process.execPath, [probe, shape, String(rules)], { encoding: "utf8" }));
}
