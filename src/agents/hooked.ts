// The agents that run us as a hook, and their files that are guarded from every agent.
import type { Machine } from "../paths/disk.js";
import { childPath } from "../paths/syntax.js";
import { CLAUDE } from "./claude.js";
import { CODEX } from "./codex.js";
import { type HookedAgent, userPath } from "./hook-protocol.js";

export const HOOKED_AGENTS: readonly HookedAgent[] = [CLAUDE, CODEX];

export function hookSettingsOn(machine: Machine): string[] {
  const { cwd, platform } = machine;
  return HOOKED_AGENTS.flatMap((agent) => [
    ...agent.settings.map((name) => userPath(agent, machine, name)),
    ...agent.settings.map((name) => childPath(cwd, `${agent.folder}/${name}`, platform)),
    ...agent.moreSettings(machine),
  ]);
}

const anyOf = (names: readonly string[]): string => names.map((name) => name.replaceAll(".", "\\.")).join("|");

/** Parts of regular expressions, which know the same files and their folders by the end of a path. */
export const HOOK_TELLTALES = {
  settings: anyOf(HOOKED_AGENTS.flatMap(({ folder, settings }) => settings.map((name) => `${folder}/${name}`))),
  folders: anyOf(HOOKED_AGENTS.map(({ folder }) => folder)),
};
