// Finds the six sources on disk and keeps them current.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseSource } from "../config/parse.js";
import type { Diagnostic, PolicySource, Scope } from "../config/types.js";
import type { Machine } from "../paths/disk.js";
import type { PiFiles } from "../paths/pi-files.js";
import { watchFile } from "./watch-file.js";

/** A source keeps its identity until its file or its trust changes. */
export type WatchedSource = (trusted: boolean) => PolicySource | undefined;

/** An editor empties a file before it writes it, and what is left may well be valid. */
function isCutShort(source: PolicySource, lastGood: PolicySource | undefined): boolean {
  if (!lastGood || parseSource(source).hasPermission || parseSource(lastGood).rules.length === 0) return false;
  return lastGood.text.trimStart().startsWith(source.text.replace(/\ufffd$/, "").trim());
}

function watchSource(name: string, scope: Scope): WatchedSource {
  let lastGood: PolicySource | undefined;
  let wasDeleted = false;
  const read = watchFile(name, (contents): { trusted?: PolicySource; untrusted?: PolicySource } => {
    // Some editors move a file away before they write it anew, so its last good version outlives its absence.
    wasDeleted ||= !contents;
    if (!contents) return {};
    let source: PolicySource = { scope, name, trusted: true, ...contents };
    if (!wasDeleted && !parseSource(source).broken && isCutShort(source, lastGood)) {
      source = { ...source, unreadable: "it was emptied or cut short. To drop its rules, delete the file" };
    }
    if (parseSource(source).broken) source.lastGoodText = lastGood?.text;
    else [lastGood, wasDeleted] = [source, false];
    return { trusted: source, untrusted: { ...source, trusted: false } };
  });
  return (trusted) => (trusted ? read().trusted : read().untrusted);
}

export type SourceQuery = { trusted: boolean; agent?: string | undefined };

export function watchSources({ global, project }: PiFiles): (query: SourceQuery) => PolicySource[] {
  const watched = new Map<string, WatchedSource>();
  function read(path: string, scope: Scope, trusted: boolean): PolicySource | undefined {
    const source = watched.get(path) ?? watchSource(path, scope);
    watched.set(path, source);
    return source(trusted);
  }
  return ({ trusted, agent }) => {
    // The name may come from a prompt, so it must not lead out of the folder.
    const agentFile = agent && !/[\\/\0]/.test(agent) ? `${agent}.md` : undefined;
    const hasProject = project.folder !== global.folder;
    return [
      read(global.config, "global", true),
      read(global.localConfig, "global", true),
      hasProject && read(project.config, "project", trusted),
      hasProject && read(project.localConfig, "project", trusted),
      agentFile && read(join(global.agents, agentFile), "agent", true),
      agentFile && hasProject && read(join(project.agents, agentFile), "project-agent", trusted),
    ].filter((source) => typeof source === "object");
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
