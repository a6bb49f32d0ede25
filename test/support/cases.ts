// The case tables in test/cases/. Their expectations are model-labelled. This file also runs in the browser.
import {
  type Action,
  createPolicy,
  memoryFileSystem,
  type Platform,
  type PolicyOptions,
  type PolicySource,
  type ToolCall,
} from "../../src/index.js";

export type Case = {
  id: string;
  why: string;
  platform: Platform;
  home: string;
  cwd: string;
  files: string[];
  symlinks: Record<string, string>;
  /** Without it, the starter policy applies. */
  config?: unknown;
  projectConfig?: unknown;
  projectTrusted?: boolean;
  managedConfig?: unknown;
  piPackageDir?: string;
  tmpDir?: string;
  options?: PolicyOptions;
  call: ToolCall;
  expect: Action | "not-allow";
};

export function decideCase({
  platform,
  home,
  cwd,
  files,
  symlinks,
  piPackageDir,
  tmpDir,
  call,
  ...given
}: Case): Action {
  const sources: PolicySource[] = given.config ? [{ scope: "global", text: JSON.stringify(given.config) }] : [];
  if (given.projectConfig)
    sources.push({ scope: "project", text: JSON.stringify(given.projectConfig), trusted: given.projectTrusted });
  if (given.managedConfig) sources.push({ scope: "managed", text: JSON.stringify(given.managedConfig) });
  const fs = memoryFileSystem({ platform, files, symlinks });
  const policy = createPolicy(sources, { platform, home, cwd, fs, piPackageDir, tmpDir }, given.options);
  const { action, checks } = policy.decide(call);
  const failure = checks.find(({ cause }) => cause.kind === "error");
  if (failure) throw new Error(JSON.stringify(failure.cause));
  return action;
}

export const acceptedBy = ({ expect }: Case): Action[] => (expect === "not-allow" ? ["ask", "deny"] : [expect]);
