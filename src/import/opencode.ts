// OpenCode's two formats. Both are ordered, and the last match wins there too, but across tools: a later `*` overrides
// an earlier `bash`. So each of our surfaces gets every rule whose tool matches it.

import { isRecord } from "../basics/records.js";
import { entries, plainValue, type Tree } from "../config/tree.js";
import { ACTIONS, type Action } from "../config/types.js";
import { wildcardMatch } from "../engine/wildcard.js";
import { addRules, type Draft } from "./draft.js";

type Entry = { tool: string; pattern: string; action: Action; isDefault?: boolean };

/** Our surface, and the names that OpenCode has for it. */
const SURFACES: Record<string, string[]> = {
  bash: ["bash", "shell"],
  read: ["read"],
  ls: ["list", "read"],
  edit: ["edit", "patch"],
  write: ["edit", "write"],
  grep: ["grep"],
  find: ["glob"],
  skill: ["skill"],
  external_directory: ["external_directory"],
};

/** OpenCode governs these tools by `edit`. As keys of `tools` they stand for it; as rules they cannot allow past it. */
const EDIT_ALIASES = ["write", "patch", "multiedit"];

const NO_COUNTERPART = "task subagent lsp question webfetch websearch codesearch doom_loop todowrite todoread".split(
  " ",
);

/** Our surfaces that nothing below writes out, where another tool's name or wildcard would have the last word. */
const OURS_ONLY = ["powershell", "mcp", "external_directory_read", "external_directory_write"];

function defaults(isV2: boolean): Entry[] {
  const secret = isV2 ? "ask" : "deny";
  const rules: [string, string, Action][] = [
    ["*", "*", "allow"],
    ["external_directory", "*", isV2 ? "allow" : "ask"],
    ["read", "*.env", secret],
    ["read", "*.env.*", secret],
    ["read", "*.env.example", "allow"],
  ];
  return rules.map(([tool, pattern, action]) => ({ tool, pattern, action, isDefault: true }));
}

function entryOf(tool: unknown, pattern: unknown, given: unknown): Entry {
  const action = ACTIONS.find((each) => each === given);
  if (action && typeof tool === "string" && typeof pattern === "string" && tool !== "" && pattern !== "")
    return { tool, pattern, action };
  throw new Error(
    `the rule ${JSON.stringify([tool, pattern, given])} is not a tool, a pattern and one of ${ACTIONS.join(", ")}`,
  );
}

/** From the tree, since a parsed object would move integer-like keys to the front. */
function written(key: string, tree: Tree): Entry[] {
  const each = (map: Tree): ReturnType<typeof entries> =>
    map.type === "object" ? entries(map) : [{ key: "*", offset: 0, value: map }];
  if (key === "tools")
    return each(tree).map(({ key: tool, value }) =>
      entryOf(EDIT_ALIASES.includes(tool) ? "edit" : tool, "*", value.value ? "allow" : "deny"),
    );
  if (key === "permission")
    return each(tree).flatMap(({ key: tool, value }) =>
      each(value).map((rule) => entryOf(tool, rule.key, rule.value.value)),
    );
  const list = plainValue(tree);
  if (!Array.isArray(list) || !list.every(isRecord))
    throw new Error('"permissions" must be a list of {action, resource, effect}');
  return list.map(({ action, resource = "*", effect }) => entryOf(action, resource, effect));
}

/** Our pattern for a rule on one surface, or undefined to leave it out. */
function patternOn(surface: string, { tool, pattern, action }: Entry, note: (why: string) => void): string | undefined {
  if (action !== "deny" && EDIT_ALIASES.includes(tool)) return void note('"edit" governs this tool, so it is left out');
  if (pattern === "*" || surface === "bash" || surface === "skill") return pattern;
  if (surface === "grep" || surface === "find") {
    note(
      `it matches the search expression, so it ${action === "allow" ? "is left out" : `applies to every ${surface}`}`,
    );
    return action === "allow" ? undefined : "*";
  }
  const path = pattern.replaceAll("\\", "/");
  if (action !== "allow") return path;
  if (surface === "external_directory" && !path.endsWith("*")) return void note("OpenCode only matches dir/* there");
  // We also match the absolute path, where a leading wildcard could reach into the names of the project's parents.
  return surface !== "external_directory" && /^[*?].*[*?/]/.test(path.replace(/^\*+/, "*")) ? `./${path}` : path;
}

export function fromOpenCode(root: Tree): Draft {
  const top = entries(root);
  const given = ["tools", "permission", "permissions"].flatMap((name) =>
    top.filter(({ key }) => key === name).flatMap(({ value }) => written(name, value)),
  );
  const all = [...defaults(top.some(({ key }) => key === "permissions")), ...given];
  const lastGeneral = all.findLastIndex(({ tool, pattern }) => tool === "*" && pattern === "*");
  const hints = ["OpenCode allows whatever no rule covers. Those defaults are written out below."];
  const draft: Draft = { fallback: all[lastGeneral]?.action ?? "ask", yolo: false, rules: [], notes: [], hints };
  const describe = ({ tool, pattern, isDefault }: Entry): string =>
    isDefault ? "OpenCode's default" : `${tool}: ${pattern}`;
  const noteOn = (entry: Entry) => (why: string) => void draft.notes.push(`${entry.action} ${describe(entry)}: ${why}`);

  // Other tools come first, so that a wildcard among their names cannot override a built-in surface.
  const known = Object.values(SURFACES).flat();
  for (const entry of all.slice(lastGeneral + 1).filter(({ tool }) => tool !== "*" && !known.includes(tool))) {
    const { tool, pattern, action } = entry;
    if (NO_COUNTERPART.includes(tool)) noteOn(entry)("Pi has no such tool");
    else if (pattern !== "*")
      noteOn(entry)(
        `patterns are not matched against this tool's input, so it ${action === "allow" ? "is left out" : "applies to every call"}`,
      );
    if (action === "allow" && OURS_ONLY.some((surface) => wildcardMatch(tool, surface))) {
      noteOn(entry)("here the name would also govern more than a tool, so it is left out");
      continue;
    }
    if (NO_COUNTERPART.includes(tool) || (pattern !== "*" && action === "allow")) continue;
    addRules(draft, [tool], ["*"], action, describe(entry));
    // An MCP tool is `<server>_<tool>` there, which is one of the names that our `mcp` rules see.
    if (/[_*]/.test(tool)) addRules(draft, ["mcp"], [tool], action, describe(entry));
  }
  if (draft.rules.some(({ surface }) => surface === "mcp"))
    draft.rules.unshift({ surface: "mcp", pattern: "*", action: draft.fallback, from: "the default" });
  for (const [surface, names] of Object.entries(SURFACES)) {
    for (const entry of all.filter(({ tool }) => names.some((name) => wildcardMatch(tool, name)))) {
      const pattern = patternOn(surface, entry, noteOn(entry));
      if (pattern !== undefined) addRules(draft, [surface], [pattern], entry.action, describe(entry));
    }
  }
  for (const { key } of top) {
    if (key === "policies") draft.notes.push("policies: these hard denies are not read. Add them by hand");
    if (key === "agent" || key === "agents")
      draft.notes.push(`${key}: put an agent's rules in the frontmatter of its file`);
  }
  return draft;
}
