// Claude Code's settings.json. There any deny wins, then any ask, whichever file it is in. So allows are written first
// and denies last, and both asks and denies are locked.
import { FALLBACK } from "../../config/rules.js";
import { quote } from "../../config/tree.js";
import type { Action } from "../../config/types.js";
import { sanitised } from "../../policy/access/mcp.js";
import {
  addRules,
  type Draft,
  type DraftRule,
  emptyDraft,
  isSandboxed,
  noteOn,
  rulesOn,
  type Verdict,
} from "../draft.js";
import { serverPatterns } from "../names.js";
import { addEditing, addFindLimits, addProtections, addReading, DIFFERENCES, takeBackEditing } from "./built-in.js";
import { type Entry, parseEntry, type Target } from "./entry.js";
import { addDisabled, noteOtherKeys, permittedServers } from "./other-keys.js";
import { exceptionLength } from "./paths.js";
import { readSandbox } from "./sandbox.js";
import { addEntry, mcpNameIn } from "./tools.js";
import { mapAt, NO_SUCH_SETTING, stringsAt } from "./values.js";

type Values = Record<string, unknown>;

const KEYS = [
  ...["allow", "ask", "deny", "additionalDirectories", "defaultMode"],
  ...["disableBypassPermissionsMode", "disableAutoMode", "blockReadsOutsideWorkingDirectories"],
];

const ASKING = { defaultMode: "ask", yoloMode: false };

/**
 * Our settings for each mode, which replace those of an earlier file. `dontAsk` also turns each ask into a deny,
 * until a later file brings its own fallback. A command that cannot be read still asks.
 */
const MODES: Record<string, Values> = {
  default: ASKING,
  manual: ASKING,
  dontAsk: ASKING,
  acceptEdits: { ...ASKING, defaultMode: "edits" },
  plan: { ...ASKING, defaultMode: "plan" },
  bypassPermissions: { ...ASKING, yoloMode: true },
};

function setMode(settings: Values, permissions: Values, { draft, root }: Target): void {
  const mode = String(permissions.defaultMode ?? "");
  const isDisabled = (key: string): boolean => Boolean(permissions[key] ?? settings[key]);
  if (mode === "bypassPermissions" && root === ".")
    draft.notes.push(
      `defaultMode ${mode}: Claude Code ignores it in a project, so it is left out. For user settings, add "yoloMode": true`,
    );
  else if (Object.hasOwn(MODES, mode)) Object.assign(draft.settings, MODES[mode]);
  else if (mode !== "") {
    Object.assign(draft.settings, ASKING);
    draft.notes.push(`defaultMode ${mode}: what it would decide is asked about`);
  }
  if (isDisabled("disableBypassPermissionsMode"))
    Object.assign(draft.settings, { yoloMode: false, allowAutoMode: false });
  if (isDisabled("disableAutoMode")) draft.settings.allowAutoMode = false;
  if (draft.settings.allowAutoMode === false)
    draft.hints.push('A later file can undo "allowAutoMode" and "yoloMode", unless they are in a managed file.');
}

function entriesOf(permissions: Values, key: string, action: Action, draft: Draft): Entry[] {
  return stringsAt(permissions[key], `permissions.${key}`).flatMap((from) => {
    const verdict = { action, locked: key !== "allow", from, owner: "" };
    const entry = parseEntry(verdict);
    if (entry) return [entry];
    if (key !== "allow") throw new Error(`the rule ${quote(from)} has no closing bracket`);
    noteOn(draft, verdict)("it has no closing bracket, so it is left out");
    return [];
  });
}

function addAllows(allows: readonly Entry[], target: Target): void {
  const { draft, root, byDefault } = target;
  // An allow with an exception goes first, the shallowest foremost, so that the exception cancels no other allow.
  const rank = (entry: Entry): number => exceptionLength(entry, root) ?? Number.MAX_VALUE;
  const isAfterFindLimits = ({ tool, spec }: Entry): boolean =>
    tool === "Bash" && (spec === undefined || (spec.startsWith("find ") && !spec.includes("*")));
  const sorted = allows.toSorted((a, b) => rank(a) - rank(b));
  for (const entry of sorted.filter((each) => !isAfterFindLimits(each))) addEntry(entry, target);
  addFindLimits(draft, byDefault);
  for (const entry of sorted.filter(isAfterFindLimits)) addEntry(entry, target);
}

/** Each ends in a separator. */
function directoriesIn(permissions: Values, draft: Draft): string[] {
  return stringsAt(permissions.additionalDirectories, "permissions.additionalDirectories").flatMap((directory) => {
    const leftOut = (why: string): string[] => {
      draft.notes.push(`additionalDirectories ${directory}: ${why}, so it is left out`);
      return [];
    };
    if (/[*?]/.test(directory)) return leftOut("its name would become a wildcard");
    if (directory.startsWith("//")) return leftOut('Claude Code does not read "//" as the root here');
    const path = /^([~/\\]|\.\.?([\\/]|$)|[a-z]:)/i.test(directory) ? directory : `./${directory}`;
    return [`${path.replace(/[\\/]+$/, "")}/`];
  });
}

function addOutside(permissions: Values, allows: readonly Entry[], { draft, directories }: Target): void {
  // Only a tool's bare name holds outside the project: `Read(*)` does not.
  const bare = (tool: string): Entry | undefined => allows.find(({ from }) => from.trim() === tool);
  const [read, edit] = [bare("Read"), bare("Edit")];
  if (read) addRules(draft, ["external_directory_read"], ["*"], read);
  // Our one surface opens a place to both tools.
  if (edit && bare("Write")) addRules(draft, ["external_directory_write"], ["*"], edit);
  if (permissions.blockReadsOutsideWorkingDirectories === true)
    addRules(draft, ["external_directory_read"], ["*"], {
      action: "deny",
      from: "blockReadsOutsideWorkingDirectories",
    });
  addRules(
    draft,
    ["external_directory_read", "external_directory_write"],
    directories.map((directory) => `${directory}*`),
    { action: "allow", from: "additionalDirectories" },
  );
  if (directories.length > 0)
    draft.notes.push(
      "additionalDirectories: a relative ask or deny from another file, such as Read(.env), is NOT enforced there",
    );
}

/** The allows that `allowedMcpServers` leaves. It also denies the servers that are not on that list. */
function limitServers(allows: Entry[], servers: string[] | undefined, { draft, byDefault }: Target): Entry[] {
  if (!servers) return allows;
  addRules(draft, ["mcp"], ["*"], { action: "deny", from: "allowedMcpServers" });
  const patterns = servers.flatMap((server) => serverPatterns(server).slice(1));
  addRules(draft, ["mcp"], patterns, { ...byDefault, from: "allowedMcpServers" });
  return allows.filter(({ tool }) => {
    const server = mcpNameIn(tool)?.server;
    return server === undefined || servers.map(sanitised).includes(sanitised(server));
  });
}

/** Some of our surfaces would otherwise get more from the allows than Claude Code gives. */
function closeOff(draft: Draft, byDefault: Verdict): void {
  const first = (surface: string, from: string): void => {
    const at = draft.rules.findIndex((rule) => rule.surface === surface);
    draft.rules.splice(at < 0 ? draft.rules.length : at, 0, ...rulesOn([surface], ["*"], { ...byDefault, from }));
  };
  first("powershell", "Bash allows do not cover PowerShell");
  // With no catch-all of its own, an allow would imply listing and connecting.
  if (draft.rules.some(({ surface, action }) => surface === "mcp" && action === "allow")) first("mcp", "the default");
}

/**
 * Our rules on hosts hold for commands too, so an ask on the other hosts would stop a `git clone` that is allowed there.
 * That choice is left to the user. Nothing is wider for it, since no fetch tool is allowed either.
 */
function leaveHostsOpen(draft: Draft, allows: readonly Entry[]): void {
  const isHostAllow = ({ surface, action }: DraftRule): boolean => surface === "network" && action === "allow";
  const fetches = allows.filter(({ tool }) => tool === "WebFetch");
  const hosts = draft.rules.filter((rule) => isHostAllow(rule) && fetches.some(({ from }) => from === rule.from));
  // The sandbox asks about other hosts by itself. Without it, an allow on a host means nothing.
  if (!isSandboxed(draft)) draft.rules = draft.rules.filter((rule) => !isHostAllow(rule));
  if (hosts.length === 0 || fetches.some(({ spec }) => spec === undefined)) return;
  const rules = JSON.stringify({ "*": "ask", ...Object.fromEntries(hosts.map(({ pattern }) => [pattern, "allow"])) });
  draft.notes.push(
    `allow WebFetch(domain:…): Pi has no such tool, and an extension's is not allowed. To let one reach these hosts, allow it by name and start "network" with ${rules}. Commands such as git clone and ssh then ask about other hosts too`,
  );
}

/** `root` is what a path that starts with one `/` is relative to. */
export function fromClaude(settings: Values, root: string): Draft {
  const permissions = mapAt(settings.permissions, "permissions");
  const draft = emptyDraft();
  const byDefault: Verdict = { action: permissions.defaultMode === "dontAsk" ? "deny" : "ask", from: "the default" };
  const target = { draft, root, byDefault, directories: directoriesIn(permissions, draft) };
  draft.hints.push(...DIFFERENCES);
  noteOtherKeys(settings, draft);
  setMode(settings, permissions, target);
  const sandbox = readSandbox(settings.sandbox, draft);

  addRules(draft, [FALLBACK], ["*"], byDefault);
  sandbox.addDefaults(byDefault);
  addReading(draft);
  const mode = sandbox.liftsAsks ? undefined : draft.settings.defaultMode;
  if (mode === "edits") addEditing(draft, "defaultMode acceptEdits");
  else if (mode !== undefined && root === ".") takeBackEditing(draft, byDefault);
  const allows = entriesOf(permissions, "allow", "allow", draft);
  addAllows(limitServers(allows, permittedServers(settings, draft), target), target);
  addOutside(permissions, allows, target);
  addProtections(draft, byDefault);
  for (const entry of entriesOf(permissions, "ask", byDefault.action, draft)) addEntry(entry, target);
  for (const entry of entriesOf(permissions, "deny", "deny", draft)) addEntry(entry, target);
  addDisabled(settings, draft);
  sandbox.addDenies();
  closeOff(draft, byDefault);
  leaveHostsOpen(draft, allows);

  for (const key of Object.keys(permissions).filter((each) => !KEYS.includes(each)))
    draft.notes.push(`permissions.${key}: ${NO_SUCH_SETTING}`);
  return draft;
}
