import { callFor } from "../../src/config/surfaces.js";
import {
  createPolicy,
  memoryFileSystem,
  type Platform,
  type PolicyOptions,
  type PolicySource,
} from "../../src/index.js";

export type World = {
  platform?: Platform;
  files?: string[];
  symlinks?: Record<string, string>;
  cwd?: string;
  tmpDir?: string;
  uid?: number;
  piPackageDir?: string;
  nodeModulesRoot?: string;
  /** Other top-level keys of the global config. */
  settings?: object;
  sources?: PolicySource[];
  options?: PolicyOptions;
};

export function environmentOf({
  platform = "linux",
  files,
  symlinks,
  cwd,
  tmpDir,
  uid,
  piPackageDir,
  nodeModulesRoot,
}: World = {}) {
  const [home, project] = platform === "win32" ? ["C:\\Users\\Kim", "C:\\Work\\App"] : ["/home/u", "/home/u/app"];
  const fs = memoryFileSystem({ platform, files, symlinks });
  return { platform, home, cwd: cwd ?? project, tmpDir, uid, fs, piPackageDir, nodeModulesRoot };
}

/** A policy on a pretend machine. Without `permission` there is no global config. */
export function policyOf(permission: object | undefined, world: World = {}) {
  const text = JSON.stringify({ ...world.settings, permission });
  const sources: PolicySource[] = [{ scope: "global", text }, ...(world.sources ?? [])];
  const policy = createPolicy(sources, environmentOf(world), world.options);
  const decide = (tool: string, input: string | object) =>
    policy.decide(typeof input === "string" ? callFor(tool, input) : { tool, input });
  /** An internal error denies, which must not pass for the right answer. */
  function action(tool: string, input: string | object) {
    const decision = decide(tool, input);
    const failure = decision.checks.find(({ cause }) => cause.kind === "error");
    if (failure) throw new Error(JSON.stringify(failure.cause));
    return decision.action;
  }
  return { policy, decide, action, bash: (command: string) => action("bash", command) };
}
