// The keys beside `permissions` and `sandbox` that bear on what may run.
import { isRecord } from "../../basics/records.js";
import { addRules, type Draft, type Verdict } from "../draft.js";
import { serverPatterns } from "../names.js";
import { mapAt, NO_SUCH_SETTING } from "./values.js";

/** The events whose hooks have no say on a tool call. Any other, a misspelt one included, may be meant to stop one. */
const WATCHING_HOOKS =
  /^(Post|Stop|Subagent|Session|Setup|Notification|UserPrompt|PreCompact|Task|Teammate|Worktree|Instructions|Elicitation|Message|PermissionDenied)|Changed?$/;

const HANDLED = [
  ...["permissions", "sandbox", "hooks", "disableAllHooks", "disableAutoMode", "disableBypassPermissionsMode"],
  ...["disabledMcpjsonServers", "disabledMcpServers", "deniedMcpServers", "allowedMcpServers", "skillOverrides"],
];

/** New keys come often, and people misplace old ones, so the rest are told by their names. */
const MAY_BEAR =
  /permission|allow|^ask$|deny|denied|block|sandbox|ignorePatterns|Directories|^(default|auto)Mode$|Tools$|^(disable|strict|isolate)|Wrapper$|^agent$|pendPlugins$/i;

/** Those that only spare a notice. */
const SKIPS_NOTICE = /^skip\w+Prompt$/;

/** The variables in `env` that hold a command back, as `CLAUDE_CODE_SUBPROCESS_ENV_SCRUB` does. */
const GUARDING_VARIABLE = /^CLAUDE_\w*(SCRUB|SANDBOX|SHELL_PREFIX|SCRIPT_CAPS)/;

const denyFrom = (from: string): Verdict => ({ action: "deny", locked: true, from });

/** The servers that a list names. It may also match them by their command or URL, which rules do not see. */
function serversIn(settings: Record<string, unknown>, key: string, draft: Draft, outcome: string): string[] {
  const list = settings[key] ?? [];
  if (!Array.isArray(list)) throw new Error(`"${key}" must be a list`);
  return list.flatMap((item) => {
    const name = isRecord(item) ? item.serverName : item;
    if (typeof name === "string") return [name];
    draft.notes.push(`${key} ${JSON.stringify(item)}: rules know a server only by its name, so it is ${outcome}`);
    return [];
  });
}

/** The only MCP servers that may be used, if the file says. */
export const permittedServers = (settings: Record<string, unknown>, draft: Draft): string[] | undefined =>
  settings.allowedMcpServers === undefined ? undefined : serversIn(settings, "allowedMcpServers", draft, "denied");

/** Goes after the allows and asks. */
export function addDisabled(settings: Record<string, unknown>, draft: Draft): void {
  for (const key of ["disabledMcpjsonServers", "disabledMcpServers", "deniedMcpServers"]) {
    for (const server of serversIn(settings, key, draft, "NOT enforced"))
      addRules(draft, ["mcp"], serverPatterns(server), denyFrom(key));
  }
  for (const [name, state] of Object.entries(mapAt(settings.skillOverrides, "skillOverrides"))) {
    if (state === "off" || state === "user-invocable-only")
      addRules(draft, ["skill"], [name], denyFrom("skillOverrides"));
  }
}

export function noteOtherKeys(settings: Record<string, unknown>, draft: Draft): void {
  const hooks = settings.disableAllHooks === true || !settings.hooks ? [] : Object.entries(settings.hooks);
  for (const [event, groups] of hooks) {
    if (WATCHING_HOOKS.test(event)) continue;
    for (const group of [groups].flat()) {
      const tools = (isRecord(group) && group.matcher) || "every tool";
      draft.notes.push(`hooks.${event} on ${tools}: hooks do not run in Pi, so what this one blocks is NOT blocked`);
    }
  }
  if (isRecord(settings.enabledPlugins) && Object.values(settings.enabledPlugins).some(Boolean))
    draft.hints.push("Plugins may have hooks that block calls. Those do not run in Pi.");
  const keys = Object.keys(settings).filter(
    (key) => !HANDLED.includes(key) && MAY_BEAR.test(key) && !SKIPS_NOTICE.test(key),
  );
  const variables = Object.keys(settings.env ?? {}).filter((name) => GUARDING_VARIABLE.test(name));
  for (const key of [...keys, ...variables.map((name) => `env.${name}`)])
    draft.notes.push(`${key}: ${NO_SUCH_SETTING}`);
}
