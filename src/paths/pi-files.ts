// Where Pi and the policy keep their files.
import type { Machine } from "./disk.js";
import { childPath } from "./syntax.js";

/** The incumbent's folder, so that its files are read where they are. */
const POLICY_FOLDER = "extensions/pi-permission-system";

/** The parts of the agent directory that hold neither credentials nor conversations. */
const READABLE_PARTS =
  "agents extensions git npm prompts skills themes settings.json SYSTEM.md APPEND_SYSTEM.md AGENTS.md";

export type ScopeFiles = {
  folder: string;
  config: string;
  localConfig: string;
  agents: string;
  settings: string;
  mcp: string;
};

export type PiFiles = {
  global: ScopeFiles;
  project: ScopeFiles;
  approvals: string;
  logs: string;
  trust: string;
  forwarding: string;
  /** What the read tools may read although it is outside the project. */
  infrastructure: string[];
};

export function piFiles({ platform, cwd, agentDir, piPackageDir, nodeModulesRoot }: Machine): PiFiles {
  const at = (directory: string, rest: string): string => childPath(directory, rest, platform);
  const scope = (root: string): ScopeFiles => ({
    folder: at(root, POLICY_FOLDER),
    config: at(root, `${POLICY_FOLDER}/config.json`),
    localConfig: at(root, `${POLICY_FOLDER}/config.local.json`),
    agents: at(root, "agents"),
    settings: at(root, "settings.json"),
    mcp: at(root, "mcp.json"),
  });
  // `<cwd>/.pi/npm` and `<cwd>/.pi/git` need no entry: they are inside the project unless they are links, and a link
  // that a repository ships must not open up its target.
  const installs = [piPackageDir, nodeModulesRoot].flatMap((directory) => (directory ? [at(directory, ".")] : []));
  return {
    global: scope(agentDir),
    project: scope(at(cwd, ".pi")),
    approvals: at(agentDir, `${POLICY_FOLDER}/approvals.json`),
    logs: at(agentDir, `${POLICY_FOLDER}/logs`),
    trust: at(agentDir, "trust.json"),
    forwarding: at(agentDir, "sessions/permission-forwarding"),
    infrastructure: [...installs, ...READABLE_PARTS.split(" ").map((part) => at(agentDir, part))],
  };
}
