// Claude Code's rules as ours, tool by tool.

import { FALLBACK } from "../../config/rules.js";
import { READ_TOOLS, UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { Action } from "../../config/types.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { type CommandPatterns, commandPatterns } from "../commands.js";
import { addRules, type Draft, EDIT_TOOLS, isSandboxed, type Note, noteOn, otherToolsIn } from "../draft.js";
import { FETCH_TOOLS, hostIn, ON_FETCH_TOOLS, onAllOf } from "../names.js";
import { type Convert, type Entry, fieldIn, IGNORED_ALLOW, IGNORED_THERE, type Target, unescaped } from "./entry.js";
import { PATH_TOOLS, path } from "./paths.js";

const NO_SUCH_TOOL = "Pi has no such tool";

const TOOLS: Record<string, readonly string[]> = {
  Bash: ["bash"],
  PowerShell: ["powershell"],
  Read: READ_TOOLS,
  Edit: ["edit"],
  MultiEdit: ["edit"],
  Write: ["write"],
  Grep: ["grep"],
  Glob: ["find"],
  LS: ["ls"],
  Skill: ["skill"],
};

const surfacesOf = (tool: string): readonly string[] => (Object.hasOwn(TOOLS, tool) && TOOLS[tool]) || [];

/** The patterns for the `spec` of `Bash(spec)`. */
export function patternsOfCommand(spec: string, action: Action, note: Note): CommandPatterns[] {
  const isAllow = action === "allow";
  const leftOut = (why: string): CommandPatterns[] => {
    note(why);
    return [];
  };
  if (isAllow && /\?|\\\*/.test(spec.replaceAll("\\\\", "")))
    return leftOut('its "?" or "\\*" would become a wildcard, so it is left out');
  // Before `:*`, a star or a last space is plain text there.
  if (isAllow && /(\*.*|\s):\*$/s.test(spec)) return leftOut(IGNORED_ALLOW);
  const written = (isAllow ? spec : spec.trim()).replace(/\s*:\*$/, " *");
  // A rule that was written by hand may mean its backslashes, as in `find \( … \)`.
  return [...new Set(isAllow ? [unescaped(written)] : [written, unescaped(written)])].map((pattern) => {
    const found = commandPatterns(pattern.replace(/(?<!\\)\\\*/g, "?"), action, note);
    // There, a final ` *` is optional only in a rule with no other wildcard.
    const commands = found.commands.map((each) => (isAllow ? each.replace(/^(.*\*.*) \*$/s, "$1 ?*") : each));
    return { ...found, commands };
  });
}

const command: Convert = (entry, spec, { draft }, note) => {
  const { field, value } = fieldIn(
    entry,
    spec,
    "run_in_background|dangerouslyDisableSandbox|(?:command|timeout)(?!:\\*$)",
  );
  if (field === "dangerouslyDisableSandbox") return addRules(draft, [UNCONFINED_TOOL], ["*"], entry);
  if (field === "command") note(IGNORED_THERE);
  else if (field) return note(`rules do not see "${field}", so it is NOT enforced`);
  for (const { commands, writtenFiles } of patternsOfCommand(value, entry.action, note)) {
    addRules(draft, surfacesOf(entry.tool), commands, entry);
    addRules(draft, ["path_write"], writtenFiles, entry);
  }
};

const skill: Convert = (entry, spec, { draft }, note) => {
  const { field, value } = fieldIn(entry, spec, "skill|args");
  if (field === "args") return note('rules do not see "args", so it is NOT enforced');
  // A final ` *` or `:*` stands for the rest of the name. No other star is a wildcard there.
  const name = value.trim().replace(/[: ]\*$/, "*");
  if (entry.action === "allow") {
    if (value.replace(/[: ]\*\s*$/, "").includes("*")) return note(IGNORED_ALLOW);
    if (/[\s?]/.test(name)) return note("rules see only a skill's name, so it is left out");
    return addRules(draft, ["skill"], [name], entry);
  }
  const [first = "", ...more] = name.replace(/^\//, "").split(/\s+/);
  if (more.length > 0) note("rules see only a skill's name, so it holds whatever the arguments");
  // In Pi a plugin's skill has no `plugin:` before its name.
  addRules(draft, ["skill"], [first, first.replace(/^.*:(?=.)/, "")], entry);
};

const webFetch: Convert = (entry, spec, { draft }, note) => {
  const [, domain] = /^\s*domain\s*:\s*(\S+)\s*$/.exec(spec) ?? [];
  if (entry.action === "allow") {
    // There, any other `*` stops at a dot.
    if (domain === undefined || !/^(\*|(\*\.)?[^*?/@,:]+)$/.test(domain))
      return note("it is not domain:HOST or domain:*.HOST, so it is left out");
    return addRules(draft, ["network"], [domain], entry);
  }
  const host = hostIn(domain ?? spec.replace(/^url\s*:/, ""));
  if (host === undefined) return note("it names no host, so it is NOT enforced");
  // Only its sandbox holds commands to these rules.
  const isOnFetchTools = host === "*" && !isSandboxed(draft);
  note(isOnFetchTools ? ON_FETCH_TOOLS : onAllOf(host));
  addRules(draft, [isOnFetchTools ? FETCH_TOOLS : "network"], [host], entry);
};

const WITH_SPEC: Record<string, Convert> = {
  Bash: command,
  PowerShell: command,
  Skill: skill,
  WebFetch: webFetch,
  ...Object.fromEntries(PATH_TOOLS.map((tool) => [tool, path])),
};

const asPiName = (name: string): string => name.replace(/[^\w*]/g, "_");

export function mcpNameIn(tool: string): { server: string; name: string } | undefined {
  const [, server, name = "*"] = /^mcp__(.+?)(?:__(.+))?$/s.exec(tool) ?? [];
  return server === undefined ? undefined : { server, name };
}

function mcp(entry: Entry, server: string, name: string, draft: Draft, note: Note): void {
  const { tool, spec, action } = entry;
  const builtIn = asPiName(`mcp__${server}__${name}`);
  if (action !== "allow") {
    if (spec !== undefined) note("it holds for every call of the tool, whatever its input");
    // A wildcard in the server's name may reach into the tool's.
    const glob = server.includes("*") ? [asPiName(tool)] : [];
    addRules(draft, ["mcp"], [builtIn, `${server}:${name}`, ...glob], entry);
  } else if (spec !== undefined || /[*?]/.test(server) || name.includes("?"))
    note("an allow must name its server and no input, so it is left out");
  else addRules(draft, ["mcp"], [builtIn], entry);
}

function allowTool(entry: Entry, draft: Draft, note: Note): void {
  const surfaces = surfacesOf(entry.tool);
  if (surfaces.length > 0) addRules(draft, surfaces, ["*"], entry);
  else note(entry.tool.includes("*") ? IGNORED_ALLOW : NO_SUCH_TOOL);
}

function guardTool(entry: Entry, draft: Draft, note: Note): void {
  const { tool, action } = entry;
  // A deny on `Read` stops edits too. A guard on `Edit` leaves `Write` open there, which is seldom what is meant.
  const stopsEdits = (name: string): boolean => name === "Edit" || (name === "Read" && action === "deny");
  const surfaces = Object.keys(TOOLS)
    .filter((name) => wildcardMatch(tool, name))
    .flatMap((name) => [...surfacesOf(name), ...(stopsEdits(name) ? EDIT_TOOLS : [])]);
  addRules(draft, tool === "*" ? [FALLBACK, ...otherToolsIn(draft.rules), ...surfaces] : surfaces, ["*"], entry);
  // Else an allow on a place outside would stay open to commands.
  if (tool === "Read") addRules(draft, ["external_directory_read"], ["*"], entry);
  if (tool.includes("*")) addRules(draft, ["mcp"], [asPiName(tool)], entry);
  if (tool !== "*" && wildcardMatch(tool, "WebFetch")) {
    addRules(draft, [FETCH_TOOLS], ["*"], entry);
    note(ON_FETCH_TOOLS);
  } else if (surfaces.length === 0 && !tool.includes("*")) note(NO_SUCH_TOOL);
}

export function addEntry(entry: Entry, target: Target): void {
  const { tool, spec } = entry;
  const note = noteOn(target.draft, entry);
  const ofMcp = mcpNameIn(tool);
  if (ofMcp) mcp(entry, ofMcp.server, ofMcp.name, target.draft, note);
  else if (spec === undefined) (entry.action === "allow" ? allowTool : guardTool)(entry, target.draft, note);
  else if (Object.hasOwn(WITH_SPEC, tool)) WITH_SPEC[tool]?.(entry, spec, target, note);
  else note(NO_SUCH_TOOL);
}
