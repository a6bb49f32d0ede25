// The entry of a new process, for what needs one: a first call, or a peer that must see a scratch home.
// It reads a job's name and input as JSON, and prints the result as JSON.
import { json } from "node:stream/consumers";
import { timeDecisions } from "./decisions.js";
import { timeFirstDecision } from "./loading.js";
import { timeSandboxes } from "./sandbox.js";

const JOBS = { decisions: timeDecisions, firstDecision: timeFirstDecision, sandboxes: timeSandboxes };

export type Jobs = typeof JOBS;

const { job, input } = (await json(process.stdin)) as { job: keyof Jobs; input: never };
console.log(JSON.stringify(await JOBS[job](input)));
