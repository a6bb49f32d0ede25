// Whose settings a JSON file holds.
import { isRecord } from "../basics/records.js";
import { SETTING_KEYS } from "../config/settings.js";
import { BUILT_IN_SURFACES, isCrossTool } from "../config/surfaces.js";
import { splitEffect } from "../policy/rules/effect-rules.js";

export type ImportFormat = "claude" | "opencode";

export type Format = ImportFormat | "pi-permit";

export const FORMAT_NAMES: Record<Format, string> = {
  claude: "Claude Code",
  opencode: "OpenCode",
  "pi-permit": "pi-permit",
};

const words = (text: string): string[] => text.split(/\s+/);

const CLAUDE_PERMISSIONS = words(`allow ask deny additionalDirectories defaultMode disableBypassPermissionsMode
  disableAutoMode blockReadsOutsideWorkingDirectories`);

/** Keys that no other program is likely to have. */
const CLAUDE_KEYS = words(`disabledMcpjsonServers enabledMcpjsonServers enableAllProjectMcpServers deniedMcpServers
  allowedMcpServers disableAutoMode disableAllHooks enabledPlugins extraKnownMarketplaces statusLine includeCoAuthoredBy
  alwaysThinkingEnabled cleanupPeriodDays apiKeyHelper outputStyle skillOverrides`);

const CLAUDE_SANDBOX_KEYS = words(`enabled network filesystem credentials excludedCommands autoAllowBashIfSandboxed
  allowUnsandboxedCommands failIfUnavailable`);

/** Other programs have some of these too, so they only count where they are most of a file. */
const OPENCODE_KEYS = words(`permissions policies
  tools agent agents mode mcp experimental provider providers plugin plugins instructions model
  small_model default_agent command commands formatter lsp share autoupdate theme keybinds watcher compaction skills`);

const OUR_KEYS = [...SETTING_KEYS, "permission", "extends", "tests", "$schema"];

/** Claude Code has a `sandbox` too. Only `enabled` is in both. */
const OUR_SANDBOX_KEYS = words("required backend keepEnv ports allowUnixSockets devices outside");

const OUR_SURFACES = BUILT_IN_SURFACES.filter((name) => isCrossTool(name) && name !== "external_directory");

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
    hasSome(sandbox, CLAUDE_SANDBOX_KEYS)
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

/** OpenCode's rules are plain words, and know no effects. */
const hasOurRule = (rules: unknown): boolean =>
  isRecord(rules) &&
  (("action" in rules && hasSome(rules, ["locked", "reason"])) ||
    Object.entries(rules).some(([pattern, rule]) => isRecord(rule) || splitEffect(pattern).effect));

function hasOurMarks(settings: Record<string, unknown>, name: string): boolean {
  const { permission, sandbox, $schema } = settings;
  // Many programs have `extends`, so alone it only counts where no key is another's.
  if (!("permission" in settings) && !Object.keys(settings).every((key) => OUR_KEYS.includes(key) || key[0] === "_"))
    return false;
  return (
    /pi-permi(t|ssion-system)/.test(String($schema)) ||
    /pi-permission-system[\\/][^\\/]+$/.test(name) ||
    Object.keys(settings).some(
      (key) => OUR_KEYS.includes(key) && !["permission", "sandbox", "$schema"].includes(key),
    ) ||
    hasSome(sandbox, OUR_SANDBOX_KEYS) ||
    (isRecord(sandbox) && (sandbox.enabled === "auto" || "permission" in settings)) ||
    hasSome(permission, OUR_SURFACES) ||
    (isRecord(permission) && Object.values(permission).some(hasOurRule))
  );
}

/** Whether a file that fits the format has something that no config of ours would. */
const IS_MARKED: Record<ImportFormat, (settings: Record<string, unknown>, name: string) => boolean> = {
  claude: (settings, name) =>
    /(^|[\\/])(managed-)?settings(\.local)?\.json$/.test(name) ||
    Object.keys(settings).some((key) => !OUR_KEYS.includes(key) && key[0] !== "_") ||
    Object.keys(settings.sandbox ?? {}).some((key) => key !== "enabled" && !OUR_SANDBOX_KEYS.includes(key)),
  // The name of a tool is no mark, since an extension of Pi may call its own `webfetch` or `task`.
  opencode: (settings, name) =>
    /(^|[\\/])(\.?opencode[\\/][^\\/]+|opencode[^\\/]*)$/i.test(name) ||
    !isRecord(settings.permission) ||
    hasSome(settings, OPENCODE_KEYS),
};

/**
 * The formats that a file may be in. Two mean that only its user knows: a bare `permission` map is valid both for us
 * and for OpenCode, which allows what we would ask about.
 */
export function formatsOf(settings: unknown, name: string): Format[] {
  if (!isRecord(settings)) return [];
  const schema = String(settings.$schema);
  if (schema.includes("claude-code")) return ["claude"];
  if (schema.includes("opencode")) return ["opencode"];
  const isOurs = hasOurMarks(settings, name);
  const isClaude = !("permission" in settings) && isClaudes(settings);
  if (!isClaude && !isOpenCodes(settings)) return isOurs ? ["pi-permit"] : [];
  const other = isClaude ? "claude" : "opencode";
  if (isOurs === IS_MARKED[other](settings, name)) return [other, "pi-permit"];
  return [isOurs ? "pi-permit" : other];
}
