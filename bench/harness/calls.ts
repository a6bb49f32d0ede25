// The config and the tool calls that the hook and loading are timed on.
import { join } from "node:path";
import { workload } from "../workloads.js";
import { write } from "./scratch.js";

export type Call = { tool: string; input: Record<string, string> };

export const CALLS: Record<"read" | "chain", (path: string, n: number) => Call> = {
  read: (path) => ({ tool: "read", input: { path } }),
  chain: (path, n) => ({
    tool: "bash",
    input: { command: `git status --short && cat ${path} | grep -n word${n} | head -${1 + (n % 90)}` },
  }),
};

export const sourceFile = (n: number): string => `src/file${n}.ts`;

export function plantSources(cwd: string, count: number): void {
  for (let n = 0; n < count; n++) write(join(cwd, sourceFile(n)), "");
}

/** Half are `bash` rules and half are `path` rules. It allows the calls above, unless they name a `.env`. */
export function configOf(rules: number, seed = 1): string {
  const surface = (shape: "commands" | "paths", last: string): object =>
    Object.fromEntries([
      ...workload(shape, rules / 2 - 1, seed).patterns.map((pattern, i) => [pattern, i % 2 ? "deny" : "allow"]),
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
