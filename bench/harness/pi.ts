// Runs the installed Pi with a stopwatch around an extension.
import { execFile, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { toTurns } from "../../test/support/script.js";
import { startModel } from "../../test/support/scripted-model.js";
import type { Call } from "./calls.js";
import { environmentOf, type Scratch, write } from "./scratch.js";
import { Skipped } from "./section.js";

export const PI_DIR = resolve("node_modules/@earendil-works/pi-coding-agent");
export const EXTENSIONS = {
  own: resolve("."),
  incumbent: resolve("bench/node_modules/@gotgenes/pi-permission-system"),
};

/** Milliseconds, for each time that it happened. A call that the extension blocked leaves none. */
export type Spans = Record<"load" | "session_start" | "tool_call", number[]>;

/** The last is where the tests install one. */
const NODES = [process.execPath, process.env.PI_NODE, resolve(".cache/node22/bin/node")];

// Pi loads extensions, and calls their handlers, in order. So one before and one after see all that the third spends.
const BEFORE = `export default (pi) => {
  const start = () => { globalThis.stopwatch = performance.now(); };
  for (const event of ["session_start", "tool_call"]) pi.on(event, start);
  start();
};`;
const AFTER = `export default (pi) => {
  const spans = { load: [performance.now() - globalThis.stopwatch], session_start: [], tool_call: [] };
  for (const event of ["session_start", "tool_call"])
    pi.on(event, () => { spans[event].push(performance.now() - globalThis.stopwatch); });
  process.on("exit", () => console.error("spans=" + JSON.stringify(spans)));
};`;

function runsPi(node: string | undefined): boolean {
  const version = node && spawnSync(node, ["-p", "process.versions.node"], { encoding: "utf8" }).stdout;
  const [major = 0, minor = 0] = (version ?? "").split(".").map(Number);
  return major > 22 || (major === 22 && minor >= 19);
}

export function findPi(): { node: string; cli: string } {
  const node = NODES.find(runsPi);
  if (!node) throw new Skipped("Pi needs Node 22.19 or later: run the benchmark on one, or point PI_NODE at one.");
  return { node, cli: join(PI_DIR, JSON.parse(readFileSync(join(PI_DIR, "package.json"), "utf8")).bin.pi) };
}

/** Pi's arguments that load `extension` and time it. */
export function withStopwatch({ tmp }: Scratch, extension: string): string[] {
  const [before, after] = [join(tmp, "before.mjs"), join(tmp, "after.mjs")];
  write(before, BEFORE);
  write(after, AFTER);
  return [before, extension, after].flatMap((path) => ["-e", path]);
}

export function readSpans(stderr: string): Spans {
  const spans = /^spans=(.*)$/m.exec(stderr)?.[1];
  if (!spans) throw new Error(`Pi did not run as expected: ${stderr}`);
  return JSON.parse(spans);
}

/**
 * The milliseconds that the extension spent on each call that it let through. A scripted model makes one call a turn,
 * and Pi runs it, so the hook meets cold caches and code that the JIT has not seen, as it does for a user.
 */
export async function timeInPi(scratch: Scratch, extension: string, calls: Call[]): Promise<number[]> {
  const { node, cli } = findPi();
  const model = await startModel(toTurns(calls));
  try {
    const provider = { baseUrl: model.url, api: "openai-completions", apiKey: "none", models: [{ id: "scripted" }] };
    write(join(scratch.agentDir, "models.json"), JSON.stringify({ providers: { scripted: provider } }));
    const args = ["--no-session", "--model", "scripted/scripted", ...withStopwatch(scratch, extension), "-p", "Go"];
    const options = { cwd: scratch.cwd, env: environmentOf(scratch), timeout: 300_000 };
    const run = promisify(execFile)(node, [cli, ...args], options);
    run.child.stdin?.end();
    return readSpans((await run).stderr).tool_call;
  } finally {
    model.close();
  }
}
