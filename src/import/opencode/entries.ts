// OpenCode's two formats, read into one list. Both are ordered, and the last match wins.
import { isRecord } from "../../basics/records.js";
import { entries, plainValue, type Tree } from "../../config/tree.js";
import { ACTIONS, type Action } from "../../config/types.js";
import type { Verdict } from "../draft.js";

export type Entry = Verdict & { tool: string; pattern: string };

/** Our surface, and the names that OpenCode has for it. */
export const SURFACES: Record<string, string[]> = {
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
export const EDIT_ALIASES = ["write", "patch", "multiedit"];

type Row = [tool: string, pattern: string, action: Action];

/** What the agents that OpenCode ships add to the defaults. */
const SHIPPED: ReadonlyMap<string, Row[]> = new Map([
  ["plan", [["edit", "*", "deny"]]],
  ["explore", [["*", "*", "deny"], ...["bash", "read", "glob", "grep"].map((tool): Row => [tool, "*", "allow"])]],
]);

export function defaults(isV2: boolean, agent: string): Entry[] {
  const secret = isV2 ? "ask" : "deny";
  const rows: Row[] = [
    ["*", "*", "allow"],
    ...(SHIPPED.get(agent) ?? []),
    ["external_directory", "*", isV2 ? "allow" : "ask"],
    ["read", "*.env", secret],
    ["read", "*.env.*", secret],
    ["read", "*.env.example", "allow"],
  ];
  return rows.map(([tool, pattern, action]) => ({ tool, pattern, action, from: "OpenCode's default" }));
}

/** From the tree, since a parsed object would move integer-like keys to the front. */
export const fieldsOf = (tree: Tree | undefined): [string, Tree][] =>
  tree?.type === "object" ? entries(tree).map(({ key, value }) => [key, value]) : [];

export const fieldOf = (tree: Tree | undefined, name: string): Tree | undefined =>
  fieldsOf(tree).findLast(([key]) => key === name)?.[1];

function entryOf(tool: unknown, pattern: unknown, given: unknown, owner: string): Entry {
  const action = ACTIONS.find((each) => each === given);
  if (action && typeof tool === "string" && typeof pattern === "string" && tool !== "" && pattern !== "")
    return { tool, pattern, action, from: `${owner && `${owner}'s `}${tool}: ${pattern}`, owner };
  throw new Error(
    `the rule ${JSON.stringify([tool, pattern, given])} is not a tool, a pattern and one of ${ACTIONS.join(", ")}`,
  );
}

/** A plain value stands for `{"*": value}`. */
const asMap = (tree: Tree | undefined): [string, Tree][] =>
  !tree || tree.type === "object" ? fieldsOf(tree) : [["*", tree]];

/** The rules of the file, or of one agent. `owner` is that agent's name. */
export function writtenIn(holder: Tree | undefined, owner: string): Entry[] {
  const switches = asMap(fieldOf(holder, "tools")).map(([tool, { value }]) => {
    if (typeof value !== "boolean") throw new Error('"tools" must be a map of names to true or false');
    return entryOf(EDIT_ALIASES.includes(tool) ? "edit" : tool, "*", value ? "allow" : "deny", owner);
  });
  const mapped = asMap(fieldOf(holder, "permission")).flatMap(([tool, rules]) =>
    asMap(rules).map(([pattern, { value }]) => entryOf(tool, pattern, value, owner)),
  );
  const listed = listIn(fieldOf(holder, "permissions"), "permissions").map(({ action, resource = "*", effect }) =>
    entryOf(action, resource, effect, owner),
  );
  return [...switches, ...mapped, ...listed];
}

export function listIn(tree: Tree | undefined, name: string): Record<string, unknown>[] {
  const list = tree ? plainValue(tree) : [];
  if (Array.isArray(list) && list.every(isRecord)) return list;
  throw new Error(`"${name}" must be a list of {action, resource, effect}`);
}
