// Claude Code's settings.json. There any deny wins, then any ask, so allows are written first and denies last.

import { isRecord } from "../basics/records.js";
import { CONFIG_LIMITS } from "../config/limits.js";
import { READ_TOOLS } from "../config/surfaces.js";
import { quote } from "../config/tree.js";
import type { Action } from "../config/types.js";
import { wildcardMatch } from "../engine/wildcard.js";
import { addRules, type Draft } from "./draft.js";
import { narrowerPatterns, widerPatterns } from "./gitignore.js";

const EDIT_TOOLS = ["edit", "write"];

const TOOLS: Record<string, readonly string[]> = {
  Bash: ["bash"],
  PowerShell: ["powershell"],
  Read: READ_TOOLS,
  Edit: EDIT_TOOLS,
  MultiEdit: ["edit"],
  Write: ["write"],
  Grep: ["grep"],
  Glob: ["find"],
  LS: ["ls"],
  Skill: ["skill"],
};

type Entry = { text: string; tool: string; spec: string | undefined; action: Action };

/** Each returns why the entry could not be carried over, if it could not. */
type Convert = (entry: Entry, spec: string, draft: Draft, root: string) => string | undefined;

const command: Convert = ({ text, tool, action }, spec, draft) => {
  if (action === "allow" && spec.includes("?")) return '"?" would become a wildcard';
  if (/&&|[|;]/.test(spec.replace(/\\.|'[^']*'|"[^"]*"/g, ""))) return "rules see one command of a chain at a time";
  addRules(draft, TOOLS[tool] ?? [], [spec.replace(/:\*$/, " *")], action, text);
  return undefined;
};

const path: Convert = ({ text, tool, action }, spec, draft, root) => {
  if (spec.startsWith("!")) return "there is no negation";
  const direction = tool === "Read" ? "read" : "write";
  if (action !== "allow") {
    // A Read deny stops edits too. On `path`, it also holds for the shell.
    const surfaces = action === "deny" && tool === "Read" ? ["path_read", "path_write"] : [`path_${direction}`];
    addRules(draft, surfaces, widerPatterns(spec, root), action, text);
    return undefined;
  }
  const narrow = narrowerPatterns(spec, root);
  if (!narrow) return "our wildcards would allow more";
  const isOutside = !/^\.\/(?!\.\.\/)/.test(narrow.patterns[0] ?? "");
  const surfaces = [...(TOOLS[tool] ?? []), ...(isOutside ? [`external_directory_${direction}`] : [])];
  addRules(draft, surfaces, narrow.patterns, action, text);
  if (narrow.except) addRules(draft, surfaces, [narrow.except], draft.fallback, "but not in subdirectories");
  return undefined;
};

const WITH_SPEC: Record<string, Convert> = {
  Bash: command,
  PowerShell: command,
  Skill: command,
  Read: path,
  Edit: path,
};

function mcp({ text, tool, spec, action }: Entry, draft: Draft): string | undefined {
  const [, server = "*", name = "*"] = /^mcp__(.+?)(?:__(.+))?$/.exec(tool) ?? [];
  if (action === "allow" && (spec !== undefined || /[*?]/.test(server) || name.includes("?")))
    return "an allow must name its server and no input";
  // With no catch-all of its own, an allow would imply listing and connecting.
  if (!draft.rules.some(({ surface }) => surface === "mcp"))
    addRules(draft, ["mcp"], ["*"], draft.fallback, "the default");
  const builtIn = `mcp__${server}__${name}`.replace(/[^\w*]/g, "_");
  addRules(draft, ["mcp"], action === "allow" ? [builtIn] : [builtIn, `${server}:${name}`], action, text);
  return spec === undefined ? undefined : "applied to every call of the tool, whatever its input";
}

function convert(entry: Entry, draft: Draft, root: string): string | undefined {
  const { text, tool, spec, action } = entry;
  if (tool.startsWith("mcp__")) return mcp(entry, draft);
  const names = Object.keys(TOOLS).filter((name) => (action === "allow" ? name === tool : wildcardMatch(tool, name)));
  if (spec !== undefined) {
    if (Object.hasOwn(WITH_SPEC, tool)) return WITH_SPEC[tool]?.(entry, spec, draft, root);
    return names.length > 0 ? "Claude Code ignores a path on this tool; use Read or Edit" : "Pi has no such tool";
  }
  const isGlob = action !== "allow" && tool.includes("*");
  const surfaces = names.flatMap((name) => [
    ...(TOOLS[name] ?? []),
    ...(name === "Read" && action === "deny" ? EDIT_TOOLS : []),
  ]);
  addRules(draft, surfaces, ["*"], action, text);
  if (isGlob) addRules(draft, ["mcp"], [tool.replace(/[^\w*]/g, "_")], action, text);
  if (tool === "*" && action === "deny") draft.fallback = "deny";
  return surfaces.length > 0 || isGlob ? undefined : "Pi has no such tool";
}

function listOf(permissions: Record<string, unknown>, key: string): string[] {
  const list = permissions[key] ?? [];
  if (Array.isArray(list) && list.every((item) => typeof item === "string")) return list;
  throw new Error(`"permissions.${key}" must be a list of strings`);
}

function entryOf(text: string, action: Action): Entry {
  if (text.length > CONFIG_LIMITS.patternLength) throw new Error(`the rule ${quote(text)} is too long`);
  const [, tool = text.trim(), spec] = /^([^(]+)\((.*)\)$/s.exec(text.trim()) ?? [];
  if (tool.includes("(")) throw new Error(`the rule ${quote(text)} has no closing bracket`);
  return {
    text,
    tool,
    spec: spec === "" || (spec === "*" && tool !== "Read" && tool !== "Edit") ? undefined : spec,
    action,
  };
}

/** `root` is what a path that starts with one `/` is relative to. */
export function fromClaude(settings: Record<string, unknown>, root: string): Draft {
  const { permissions } = settings;
  if (!isRecord(permissions)) throw new Error('it has no "permissions" map, as Claude Code\'s settings do');
  const mode = permissions.defaultMode ?? "default";
  const asking: Action = mode === "dontAsk" ? "deny" : "ask";
  const hints = [
    'Claude Code reads the project and runs read-only commands without a rule. For such rules, see "pi-permit init".',
  ];
  const draft: Draft = { fallback: asking, yolo: mode === "bypassPermissions", rules: [], notes: [], hints };
  const entries = (key: string, action: Action): Entry[] =>
    listOf(permissions, key).map((text) => entryOf(text, action));
  const add = (entry: Entry): void => {
    const fault = convert(entry, draft, root);
    if (fault) draft.notes.push(`${entry.action} ${entry.text}: ${fault}`);
  };

  // An allow with an exception goes first, the shallowest foremost, so that the exception cancels no other allow.
  const depthOf = ({ tool, spec = "" }: Entry): number =>
    (WITH_SPEC[tool] === path && narrowerPatterns(spec, root)?.except?.length) || Number.MAX_VALUE;
  entries("allow", "allow")
    .sort((a, b) => depthOf(a) - depthOf(b))
    .forEach(add);
  for (const directory of listOf(permissions, "additionalDirectories")) {
    const anchored = /^([~/]|\.\.?\/|[a-z]:)/i.test(directory) ? directory.replace(/^\/\//, "/") : `./${directory}`;
    if (/[*?]/.test(directory))
      draft.notes.push(`additionalDirectories ${directory}: its name would become a wildcard`);
    else
      addRules(
        draft,
        ["external_directory_read", "external_directory_write"],
        [`${anchored.replace(/[\\/]$/, "")}/*`],
        "allow",
        "additionalDirectories",
      );
  }
  if (mode === "acceptEdits") addRules(draft, EDIT_TOOLS, ["./*"], "allow", "defaultMode acceptEdits");
  const ownAllows = draft.rules.length;
  [...entries("ask", asking), ...entries("deny", "deny")].forEach(add);
  if (mode === "plan") addRules(draft, EDIT_TOOLS, ["*"], "deny", "defaultMode plan");
  if (!["default", "manual", "acceptEdits", "plan", "dontAsk", "bypassPermissions"].includes(String(mode))) {
    draft.notes.push(`defaultMode ${mode}: what it would decide is asked about`);
  }
  for (const key of Object.keys(permissions)) {
    if (!["allow", "ask", "deny", "additionalDirectories", "defaultMode"].includes(key))
      draft.notes.push(`${key}: there is no such setting`);
  }

  // Our bash rules also govern PowerShell, where Claude Code's do not. So their allows are closed off, and the rest repeated.
  const bash = draft.rules.filter(({ surface }) => surface === "bash");
  if (bash.some(({ action }) => action === "allow")) {
    const guards = bash.filter(({ action }) => action !== "allow").map((rule) => ({ ...rule, surface: "powershell" }));
    draft.rules.splice(ownAllows, 0, ...guards.filter(({ action }) => action === "ask"));
    draft.rules.push(...guards.filter(({ action }) => action === "deny"));
    const first = draft.rules.findIndex(({ surface }) => surface === "powershell");
    draft.rules.splice(first < 0 ? draft.rules.length : first, 0, {
      surface: "powershell",
      pattern: "*",
      action: draft.fallback,
      from: "Bash allows do not cover PowerShell",
    });
  }
  return draft;
}
