// Pi, as a decision knows it.
import type { Machine } from "../../paths/disk.js";
import { childPath } from "../../paths/syntax.js";
import type { Agent, AgentFiles } from "../../policy/agent.js";
import { HOOK_TELLTALES, hookSettingsOn } from "../hooked.js";
import { piFiles } from "./files.js";
import { guardedRunFiles, runFilesOn } from "./run-files.js";
import { accessesOf } from "./tools.js";

/** The parts of the agent directory that hold neither credentials nor conversations. */
const READABLE_PARTS =
  "agents extensions git npm prompts skills themes settings.json SYSTEM.md APPEND_SYSTEM.md AGENTS.md";

const POLICY_ENDS =
  /pi-permission-system|permission-forwarding|pi-permit\/undo|\.pi\/(agent\/)?(agents|pi-permit|settings\.json|trust\.json)/;

/** The start of `$dir/.pi/settings.json` is unknown, but its end still gives it away. */
const TELLTALES: AgentFiles["telltales"] = {
  policy: new RegExp(`(^|/)(${POLICY_ENDS.source}|${HOOK_TELLTALES.settings})(/|$)`, "i"),
  run: /\/\.pi\/((agent\/)?(extensions|npm|git|mcp\.json)|agent\/(bin|tools|tmp\/extensions|(models|auth)\.json))(\/|$)/i,
  holder: new RegExp(`/(\\.pi(/agent)?|${HOOK_TELLTALES.folders})/?$`, "i"),
};

function filesOn(machine: Machine): AgentFiles {
  const { platform, home, cwd, agentDir, piPackageDir, nodeModulesRoot, tmpDir = "/tmp" } = machine;
  const at = (directory: string, rest: string): string => childPath(directory, rest, platform);
  const { global, project, approvals, setup, trust, forwarding, launches, logs, own, undo } = piFiles(machine);
  // The files in a folder are listed beside it, since each may be a link to somewhere else.
  const scopes = [global, project].flatMap((scope) => [
    scope.folder,
    scope.config,
    scope.localConfig,
    scope.agents,
    scope.settings,
  ]);
  const runFiles = runFilesOn(machine);
  // `<cwd>/.pi/npm` and `<cwd>/.pi/git` need no entry: they are inside the project unless they are links, and a link
  // that a repository ships must not open up its target.
  const installs = [piPackageDir, nodeModulesRoot].flatMap((directory) => (directory ? [at(directory, ".")] : []));
  const readable = READABLE_PARTS.split(" ").map((part) => at(agentDir, part));
  return {
    policy: [...scopes, approvals, setup, trust, forwarding, launches, own, undo],
    hookSettings: hookSettingsOn(machine),
    run: (disk) => guardedRunFiles(disk, runFiles),
    telltales: TELLTALES,
    folders: [at(cwd, ".pi"), agentDir, ...(piPackageDir ? [piPackageDir] : [])],
    // Pi runs the extensions that it has compiled into `jiti`.
    caches: [`${tmpDir}/jiti`, `${tmpDir}/node-compile-cache`],
    infrastructure: [...installs, at(home, ".agents/skills"), ...readable],
    outputFile: /^pi-(bash|powershell|mcp|codemode)-[^\\/]*$/,
    logs,
    undo,
    records: [at(agentDir, "sessions")],
  };
}

export const PI: Agent = { name: "Pi", accessesOf, filesOn };
