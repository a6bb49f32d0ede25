// Finds the sources on disk.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type PiFiles, piFiles, type ScopeFiles } from "../agents/pi/files.js";
import { withFields } from "../config/parse.js";
import type { ConfigText, Diagnostic, PolicySource } from "../config/types.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { repositoryOf } from "../paths/git.js";
import { type LastGood, watchConfigs } from "./watch-config.js";

export type SourceQuery = { trusted: boolean; agent?: string | undefined };

type Role = Omit<PolicySource, keyof ConfigText>;

/** Only an administrator can write here. */
function managedPath(): string {
  if (process.platform === "darwin") return "/Library/Application Support/pi-permit/config.json";
  if (process.platform !== "win32") return "/etc/pi-permit/config.json";
  return join(process.env.ProgramData ?? "C:\\ProgramData", "pi-permit", "config.json");
}

/** The folders above the project, from the root of its repository down. There are none outside a repository. */
function ancestorsOf(machine: Machine): string[] {
  const { cwd } = machine;
  const root = repositoryOf(openDisk(machine), cwd)?.root;
  const folders: string[] = [];
  for (let folder = cwd; root !== undefined && folder !== root; folder = dirname(folder))
    folders.unshift(dirname(folder));
  return folders;
}

/** A source keeps its identity until its files or its trust change. */
export function watchSources(
  machine: Machine,
  { global, project }: PiFiles,
  lastGood?: LastGood,
): (query: SourceQuery) => PolicySource[] {
  const readConfig = watchConfigs(machine, lastGood);
  const ancestors = ancestorsOf(machine).map((cwd) => ({
    directory: cwd,
    files: piFiles({ ...machine, cwd }).project,
  }));
  const [managed, named] = [managedPath(), process.env.PI_PERMIT_MANAGED && resolve(process.env.PI_PERMIT_MANAGED)];
  const made = new WeakMap<ConfigText, PolicySource[]>();

  function read(path: string, role: Role, mustExist = false): PolicySource[] {
    const config = readConfig(path, mustExist);
    if (!config) return [];
    const known = made.get(config) ?? [];
    const source = known.find(({ scope, trusted }) => scope === role.scope && trusted === role.trusted);
    if (source) return [source];
    const fresh = withFields(config, role);
    made.set(config, [fresh, ...known]);
    return [fresh];
  }

  return ({ trusted, agent }) => {
    // The name may come from a prompt, so it must not lead out of the folder.
    const agentFile = agent && !/[\\/\0]/.test(agent) ? `${agent}.md` : undefined;
    const filesIn = (files: ScopeFiles, role: Role): PolicySource[] => [
      ...read(files.config, role),
      ...read(files.localConfig, role),
      ...(agentFile
        ? read(join(files.agents, agentFile), { ...role, scope: role.scope === "global" ? "agent" : "project-agent" })
        : []),
    ];
    return [
      ...filesIn(global, { scope: "global", trusted: true }),
      ...(project.folder === global.folder ? [] : filesIn(project, { scope: "project", trusted })),
      ...ancestors.flatMap(({ directory, files }) => filesIn(files, { scope: "project", trusted: false, directory })),
      ...read(managed, { scope: "managed" }),
      ...(named ? read(named, { scope: "managed" }, true) : []),
    ];
  };
}

export function legacyWarnings({ agentDir, cwd }: Machine, { global, project }: PiFiles): Diagnostic[] {
  const legacy = [
    [join(agentDir, "pi-permissions.jsonc"), global.config],
    [join(cwd, ".pi", "agent", "pi-permissions.jsonc"), project.config],
  ] as const;
  return [...new Map(legacy.toReversed())]
    .filter(([source]) => existsSync(source))
    .map(([source, current]) => ({
      severity: "warning",
      code: "legacy-config",
      message: `This file is not read. Move its rules and settings to ${current}, then delete it.`,
      source,
      line: 1,
      column: 1,
    }));
}
