// Where Pi and the policy keep their files.
import type { Machine } from "../../paths/disk.js";
import { childPath } from "../../paths/syntax.js";

/** The incumbent's folder, so that its files are read where they are. */
const POLICY_FOLDER = "extensions/pi-permission-system";

/** The parts of the agent directory that hold neither credentials nor conversations. */
const READABLE_PARTS =
  "agents extensions git npm prompts skills themes settings.json SYSTEM.md APPEND_SYSTEM.md AGENTS.md";

/** A file that Pi runs or takes commands from, or a folder of them. */
export type RunFile = {
  path: string;
  /** Takes a path below the folder, and matches the part that names one extension. */
  extension?: RegExp;
  /** Pi loads what each link in the folder leads to. */
  followsLinks?: boolean;
  /** It is a `settings.json`, and Pi loads the extensions and packages that it names. */
  namesMore?: boolean;
};

/** In the agent directory, and in the project's `.pi`. */
const RUN_IN_BOTH: RunFile[] = [
  { path: "extensions", extension: /^[^/]+/, followsLinks: true },
  { path: "npm", extension: /^node_modules\/(@[^/]+\/[^/]+|[^@][^/]*)/ },
  { path: "git", extension: /^[^/]+\/[^/]+\/[^/]+/ },
  { path: "mcp.json" },
  { path: "settings.json", namesMore: true },
];

/**
 * Pi moves programs from `tools` to `bin`, and installs the packages of `pi -e` in `tmp/extensions`. In the two JSON
 * files, a key that starts with `!` is a command.
 */
const RUN_IN_AGENT_DIR: RunFile[] = ["bin", "tools", "tmp/extensions", "models.json", "auth.json"].map((path) => ({
  path,
}));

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
  /** Holds the scripts that start confined commands. */
  launches: string;
  run: RunFile[];
  /** What the read tools may read although it is outside the project. */
  infrastructure: string[];
};

export function piFiles({ platform, home, cwd, agentDir, piPackageDir, nodeModulesRoot }: Machine): PiFiles {
  const at = (directory: string, rest: string): string => childPath(directory, rest, platform);
  const scope = (root: string): ScopeFiles => ({
    folder: at(root, POLICY_FOLDER),
    config: at(root, `${POLICY_FOLDER}/config.json`),
    localConfig: at(root, `${POLICY_FOLDER}/config.local.json`),
    agents: at(root, "agents"),
    settings: at(root, "settings.json"),
    mcp: at(root, "mcp.json"),
  });
  const runIn = (root: string, files: RunFile[]): RunFile[] =>
    files.map((file) => ({ ...file, path: at(root, file.path) }));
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
    launches: at(agentDir, "tmp/pi-permit"),
    run: [...runIn(agentDir, [...RUN_IN_BOTH, ...RUN_IN_AGENT_DIR]), ...runIn(at(cwd, ".pi"), RUN_IN_BOTH)],
    infrastructure: [
      ...installs,
      at(home, ".agents/skills"),
      ...READABLE_PARTS.split(" ").map((part) => at(agentDir, part)),
    ],
  };
}
