// The entry of a new process, for what needs one: a first call, or a peer that must see a scratch home.
// It reads a job's name and input as JSON, and prints the result as JSON.
import { json } from "node:stream/consumers";
import type { Job } from "./harness/section.js";
import { timeFirstDecision } from "./own-config.js";
import { SECTIONS } from "./sections/index.js";

const JOBS: Job[] = [timeFirstDecision, ...SECTIONS.flatMap(({ jobs = [] }) => jobs)];

const { name, input } = (await json(process.stdin)) as { name: string; input: never };
const job = JOBS.find((each) => each.name === name);
if (!job) throw new Error(`No section lists ${name} among its jobs`);
console.log(JSON.stringify(await job(input)));
