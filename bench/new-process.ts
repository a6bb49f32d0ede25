import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Jobs } from "./probe.js";
import { environmentOf, type Scratch } from "./scratch.js";

/** Runs a job of probe.ts, with the scratch home as its own. */
export function inNewProcess<Job extends keyof Jobs>(
  scratch: Scratch,
  job: Job,
  input: Parameters<Jobs[Job]>[0],
  node = process.execPath,
): Awaited<ReturnType<Jobs[Job]>> {
  const output = execFileSync(node, [fileURLToPath(new URL("bench-probe.js", import.meta.url))], {
    input: JSON.stringify({ job, input }),
    env: environmentOf(scratch),
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    timeout: 600_000,
  });
  return JSON.parse(output);
}
