// The policy as the files on disk have it now. It is compiled again only when something that it depends on has changed.

import { PI } from "../agents/pi/agent.js";
import { piFiles } from "../agents/pi/files.js";
import { isRecord } from "../basics/records.js";
import type { PolicySource } from "../config/types.js";
import { isPathWithinDirectory } from "../engine/path.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { projectRepository, worktreesOf } from "../paths/repository.js";
import { childPath } from "../paths/syntax.js";
import type { Agent } from "../policy/agent.js";
import { type CompiledPolicy, compileFor } from "../policy/policy.js";
import type { FullOptions } from "../policy/types.js";
import { approvalsFor, parseApprovals, type SavedApprovals } from "./approvals-file.js";
import { INSTALL_DIR } from "./environment.js";
import { type Contents, jsonObjectIn } from "./read-file.js";
import { legacyWarnings, type SourceQuery, watchSources } from "./sources.js";
import { type LastGood, pathsOf } from "./watch-config.js";
import { watchFile } from "./watch-file.js";

export type PolicyQuery = SourceQuery & {
  /** Compared by identity, so pass a new object to change them. */
  options?: FullOptions;
  /** Only an MCP call depends on the list of servers, so other calls need not look at its files. */
  forMcp?: boolean;
};

export type LoadedPolicy = CompiledPolicy & { sources: readonly PolicySource[]; saved: SavedApprovals };

function serverNames(contents: Contents): string[] {
  const config = jsonObjectIn(contents);
  return [config?.mcpServers, config?.["mcp-servers"]].flatMap((servers) =>
    isRecord(servers) ? Object.keys(servers) : [],
  );
}

/** A command could remove the project's `.git`, so a repository further up is never taken on later. */
function watchWorktrees(machine: Machine): () => string[] {
  let repository = projectRepository(openDisk(machine));
  return () => {
    const disk = openDisk(machine);
    if (!repository && disk.kind(childPath(machine.cwd, ".git", machine.platform))) {
      const made = projectRepository(disk);
      if (made?.root === disk.resolve(machine.cwd).path) repository = made;
    }
    return worktreesOf(disk, repository);
  };
}

/** `decidedOn` is the machine that calls are decided for, if it is only pretend. */
export function livePolicy(
  machine: Machine,
  decidedOn = machine,
  { agent = PI, lastGood }: { agent?: Agent; lastGood?: LastGood } = {},
): (query: PolicyQuery) => LoadedPolicy {
  const files = piFiles(machine);
  const readSources = watchSources(machine, files, lastGood);
  const readServers = [files.global.mcp, files.project.mcp].map((path) => watchFile(path, serverNames));
  const readApprovals = watchFile(files.approvals, parseApprovals);
  const ownFiles = isPathWithinDirectory(machine.cwd, INSTALL_DIR, machine.platform) ? [] : [INSTALL_DIR];
  const readWorktrees = watchWorktrees(decidedOn);
  let servers: string[][] = [];
  let last: { inputs: unknown[]; policy: LoadedPolicy } | undefined;

  return (query) => {
    const { trusted, options = {}, forMcp = true } = query;
    const sources = readSources(query);
    if (forMcp) servers = readServers.slice(0, trusted ? 2 : 1).map((read) => read());
    const approvals = readApprovals();
    const worktrees = readWorktrees();
    const inputs = [query.options, approvals, worktrees.join("\0"), ...sources, ...servers];
    if (last?.inputs.length === inputs.length && last.inputs.every((input, index) => input === inputs[index]))
      return last.policy;

    const policyFiles = decidedOn === machine ? [...ownFiles, ...sources.flatMap(pathsOf)] : [];
    const saved = approvalsFor(approvals, machine);
    const withWorktrees: Machine = { ...decidedOn, worktrees };
    const compiled = compileFor(agent, sources, withWorktrees, {
      ...options,
      approvals: [...saved.everywhere, ...saved.project, ...(options.approvals ?? [])],
      mcpServers: [...servers.flat(), ...(options.mcpServers ?? [])],
      policyFiles: [...policyFiles, ...(options.policyFiles ?? [])],
    });
    const diagnostics = [...compiled.diagnostics, ...legacyWarnings(machine, files)];
    if (typeof approvals === "string") {
      const message = `Saved approvals are off until this file is mended or deleted: ${approvals}.`;
      diagnostics.push({
        severity: "warning",
        code: "damaged-approvals",
        message,
        source: files.approvals,
        line: 1,
        column: 1,
      });
    }
    // The old policy is left to the collector, since a prompt that is still open may hold it.
    last = { inputs, policy: { ...compiled, diagnostics, sources, saved } };
    return last.policy;
  };
}
