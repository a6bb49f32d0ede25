// Where Pi and the policy keep their files.
import type { Machine } from "../../paths/disk.js";
import { childPath } from "../../paths/syntax.js";

/** The incumbent's folder, so that its files are read where they are. */
const POLICY_FOLDER = "extensions/pi-permission-system";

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
  /** Says that the user has declined the set-up. */
  setup: string;
  logs: string;
  /** Holds `undo`, and what a hook keeps from one process to the next. */
  own: string;
  undo: string;
  trust: string;
  forwarding: string;
  /** Holds the scripts that start confined commands. */
  launches: string;
};

export function piFiles({ platform, cwd, agentDir }: Machine): PiFiles {
  const at = (directory: string, rest: string): string => childPath(directory, rest, platform);
  const scope = (root: string): ScopeFiles => ({
    folder: at(root, POLICY_FOLDER),
    config: at(root, `${POLICY_FOLDER}/config.json`),
    localConfig: at(root, `${POLICY_FOLDER}/config.local.json`),
    agents: at(root, "agents"),
    settings: at(root, "settings.json"),
    mcp: at(root, "mcp.json"),
  });
  return {
    global: scope(agentDir),
    project: scope(at(cwd, ".pi")),
    approvals: at(agentDir, `${POLICY_FOLDER}/approvals.json`),
    setup: at(agentDir, `${POLICY_FOLDER}/setup.json`),
    logs: at(agentDir, `${POLICY_FOLDER}/logs`),
    own: at(agentDir, "pi-permit"),
    undo: at(agentDir, "pi-permit/undo"),
    trust: at(agentDir, "trust.json"),
    forwarding: at(agentDir, "sessions/permission-forwarding"),
    launches: at(agentDir, "tmp/pi-permit"),
  };
}
