// The whole `tool_call` hook, freshness check included, beside the incumbent's, behind one stand-in for Pi and on real
// files. Half the rules are `bash` rules and half are `path` rules. Each call names another file, and is allowed.
// The two take turns, and the figure is the median of their rounds. "First hundred" is the mean of the first hundred
// calls on a fresh copy of our bundle, before the JIT is warm and with the rules still to compile.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { loadIncumbent, PI_DIR } from "./incumbent.js";
import { median } from "./median.js";
import { workload } from "./workloads.js";

export type HookResult = {
  call: "read" | "chain";
  rules: number;
  ownNs: number;
  incumbentNs: number;
  firstHundredNs: number;
};

type Call = { toolName: string; toolCallId: string; input: object };
type Handler = (event: object, ctx: object) => unknown;
type Hook = { blocks(call: Call): Promise<boolean>; close(): unknown };

const FILES = 2000;
const ROUNDS = 7;

const CALLS: Record<HookResult["call"], (file: string, n: number) => Call> = {
  read: (path, n) => ({ toolName: "read", toolCallId: `c${n}`, input: { path } }),
  chain: (file, n) => ({
    toolName: "bash",
    toolCallId: `c${n}`,
    input: { command: `git status --short && cat ${file} | grep -n word${n} | head -${n % 90}` },
  }),
};

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function configOf(rules: number): string {
  const surface = (shape: "commands" | "paths", last: string): object =>
    Object.fromEntries([
      ...workload(shape, rules / 2 - 1).patterns.map((pattern, i) => [pattern, i % 2 ? "deny" : "allow"]),
      [last, "deny"],
    ]);
  const permission = {
    "*": "allow",
    external_directory: "ask",
    bash: surface("commands", "rm *"),
    path: surface("paths", "*.env"),
  };
  return JSON.stringify({ permission }, null, 2);
}

/** `install` returns the `tool_call` handler, unless the extension registers it. */
async function openHook(cwd: string, install: (pi: object) => unknown): Promise<Hook> {
  const handlers = new Map<string, Handler>();
  const tools = ["read", "bash"];
  const ignore = (): void => {};
  const returned = install({
    on: (name: string, handler: Handler) => handlers.set(name, handler),
    events: { on: () => ignore, emit: ignore },
    getAllTools: () => tools.map((name) => ({ name })),
    getActiveTools: () => tools,
    getCommands: () => [],
    ...{ registerCommand: ignore, registerFlag: ignore, getFlag: ignore, setActiveTools: ignore },
  });
  const sessionManager = {
    getEntries: () => [],
    getSessionId: () => "bench",
    getSessionDir: () => join(cwd, "..", "sessions"),
  };
  const ui = { select: ignore, setStatus: ignore, notify: ignore };
  const ctx = {
    cwd,
    hasUI: true,
    mode: "rpc",
    ui,
    sessionManager,
    isProjectTrusted: () => true,
    getSystemPrompt: () => "",
  };
  const toolCall = (returned ?? handlers.get("tool_call")) as Handler;
  await handlers.get("session_start")?.({ type: "session_start", reason: "startup" }, ctx);
  return {
    blocks: async (call) => Boolean(((await toolCall(call, ctx)) as { block?: boolean } | undefined)?.block),
    close: () => handlers.get("session_shutdown")?.({ type: "session_shutdown" }, ctx),
  };
}

let issued = 0;

/** Nanoseconds a call, over at least `least` calls and `ms` milliseconds. */
async function time(hook: Hook, kind: HookResult["call"], least: number, ms: number): Promise<number> {
  let [count, spent] = [0, 0];
  while (count < least || spent < ms) {
    // The JSON round trip flattens the strings, as in a real tool call.
    const call: Call = JSON.parse(JSON.stringify(CALLS[kind](`src/file${++issued % FILES}.ts`, issued)));
    const start = performance.now();
    const blocked = await hook.blocks(call);
    spent += performance.now() - start;
    count++;
    if (blocked) throw new Error(`Blocked: ${JSON.stringify(call)}`);
  }
  return (spent / count) * 1e6;
}

export async function measureHook(full: boolean): Promise<HookResult[]> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "pi-permit-bench-")));
  const [cwd, agentDir] = [join(home, "app"), join(home, ".pi", "agent")];
  const savedAgentDir = process.env.PI_CODING_AGENT_DIR;
  process.env.PI_CODING_AGENT_DIR = agentDir;
  const results: HookResult[] = [];
  try {
    for (let n = 0; n < FILES; n++) write(join(cwd, `src/file${n}.ts`), "");
    const incumbent = await loadIncumbent();
    for (const rules of full ? [30, 100, 1000, 10_000] : [30, 1000, 10_000]) {
      write(join(agentDir, "extensions/pi-permission-system/config.json"), configOf(rules));
      // A config is seldom milliseconds old.
      await sleep(100);
      for (const call of ["read", "chain"] as const) {
        const { start } = await import(`${pathToFileURL(resolve("dist/pi.js"))}?${rules}${call}`);
        const own = await openHook(cwd, (pi) => start(pi, { agentDir, packageDir: PI_DIR }));
        const theirs = await openHook(cwd, incumbent);
        const firstHundredNs = await time(own, call, 100, 0);
        for (const hook of [own, theirs]) {
          if (!(await hook.blocks(CALLS[call]("src/.env", 0)))) throw new Error("A denied call was not blocked");
          await time(hook, call, 1, rules === 30 ? 1500 : 400);
        }
        const [ownNs, incumbentNs]: [number[], number[]] = [[], []];
        for (let round = 0; round < (full ? 3 * ROUNDS : ROUNDS); round++) {
          ownNs.push(await time(own, call, 1, 50));
          incumbentNs.push(await time(theirs, call, 1, 50));
        }
        await Promise.all([own.close(), theirs.close()]);
        results.push({ call, rules, ownNs: median(ownNs), incumbentNs: median(incumbentNs), firstHundredNs });
      }
    }
  } finally {
    if (savedAgentDir === undefined) delete process.env.PI_CODING_AGENT_DIR;
    else process.env.PI_CODING_AGENT_DIR = savedAgentDir;
    rmSync(home, { recursive: true, force: true });
  }
  return results;
}
