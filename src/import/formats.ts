// Whose settings a JSON file holds.
import { isRecord } from "../basics/records.js";

export type ImportFormat = "claude" | "opencode";

const words = (text: string): string[] => text.split(/\s+/);

const CLAUDE_PERMISSIONS = words(`allow ask deny additionalDirectories defaultMode disableBypassPermissionsMode
  disableAutoMode blockReadsOutsideWorkingDirectories`);

/** Keys that no other program is likely to have. */
const CLAUDE_KEYS = words(`disabledMcpjsonServers enabledMcpjsonServers enableAllProjectMcpServers deniedMcpServers
  allowedMcpServers disableAutoMode disableAllHooks enabledPlugins extraKnownMarketplaces statusLine includeCoAuthoredBy
  alwaysThinkingEnabled cleanupPeriodDays apiKeyHelper outputStyle skillOverrides`);

/** Other programs have some of these too, so they only count where they are most of a file. */
const OPENCODE_KEYS = words(`permissions policies
  tools agent agents mode mcp experimental provider providers plugin plugins instructions model
  small_model default_agent command commands formatter lsp share autoupdate theme keybinds watcher compaction skills`);

const hasItemWith = (value: unknown, key: string): boolean =>
  Array.isArray(value) && value.some((item) => isRecord(item) && key in item);

const isMapOf = (value: unknown, test: (item: unknown, key: string) => boolean): boolean =>
  isRecord(value) && Object.keys(value).length > 0 && Object.entries(value).every(([key, item]) => test(item, key));

const hasSome = (value: unknown, keys: readonly string[]): boolean =>
  isRecord(value) && keys.some((key) => key in value);

function isClaudes(settings: Record<string, unknown>): boolean {
  const { permissions, hooks, sandbox } = settings;
  return (
    hasSome(permissions, CLAUDE_PERMISSIONS) ||
    (isRecord(permissions) && Object.keys(permissions).length === 0) ||
    hasSome(settings, CLAUDE_KEYS) ||
    isMapOf(hooks, (_, event) => /^[A-Z]/.test(event)) ||
    hasSome(sandbox, ["enabled", "network", "filesystem", "excludedCommands", "autoAllowBashIfSandboxed"])
  );
}

function isOpenCodes(settings: Record<string, unknown>): boolean {
  const { permission, permissions, policies, experimental, tools, mcp, agent, agents, provider } = settings;
  if (isRecord(permission) || ["allow", "ask", "deny"].includes(String(permission))) return true;
  if (
    [permissions, policies, isRecord(experimental) && experimental.policies].some((list) => hasItemWith(list, "effect"))
  )
    return true;
  const keys = Object.keys(settings);
  const hasEmptyList = Array.isArray(permissions) && permissions.length === 0;
  return (
    keys.filter((key) => OPENCODE_KEYS.includes(key)).length > keys.length / 2 &&
    (hasEmptyList ||
      isMapOf(tools, (on) => typeof on === "boolean") ||
      [mcp, agent, agents, provider].some((map) => isMapOf(map, isRecord)))
  );
}

export function formatOf(settings: unknown): ImportFormat | undefined {
  if (!isRecord(settings)) return undefined;
  const schema = String(settings.$schema);
  if (schema.includes("claude-code")) return "claude";
  if (schema.includes("opencode")) return "opencode";
  if (!("permission" in settings) && isClaudes(settings)) return "claude";
  return isOpenCodes(settings) ? "opencode" : undefined;
}

/** Ours and OpenCode's both have a `permission` map, but these keys are ours alone. */
export const isOurs = (settings: Record<string, unknown>): boolean =>
  !String(settings.$schema).includes("opencode") &&
  (hasSome(settings, ["extends", "yoloMode", "tests", "shellTools", "permissionReviewLog"]) ||
    hasSome(settings.permission, ["path", "path_read", "path_write", "network"]));
