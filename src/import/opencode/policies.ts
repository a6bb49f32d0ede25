// OpenCode's `policies`: denies that no rule, agent or approval lifts, as our locked rules are. An allow among them only
// ends an earlier deny, and the ordinary rules then decide.
import { FALLBACK } from "../../config/rules.js";
import type { Tree } from "../../config/tree.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { type Draft, type DraftRule, noteOn, otherToolsIn, rulesOn, type Verdict } from "../draft.js";
import { serverPatterns } from "../names.js";
import type { Bounds } from "./bounds.js";
import { type Entry, fieldOf, listIn, SURFACES } from "./entries.js";
import { hostOf, isOtherTool, keyFor, mcpBounds } from "./other-tools.js";
import { both, rulesWithin } from "./overlap.js";
import { boundsOn } from "./patterns.js";

type Statement = Verdict & { kind: "tool" | "mcp" | "skill"; resource: string };

const KINDS: Record<string, Statement["kind"]> = {
  "tool.use": "tool",
  permission: "tool",
  "mcp.use": "mcp",
  "skill.use": "skill",
};

function statementsIn(root: Tree, draft: Draft): Statement[] {
  const written = [
    ...listIn(fieldOf(fieldOf(root, "experimental"), "policies"), "experimental.policies"),
    ...listIn(fieldOf(root, "policies"), "policies"),
  ];
  return written.flatMap((statement): Statement[] => {
    const { action, resource, effect } = statement;
    if (typeof action !== "string" || typeof resource !== "string" || (effect !== "allow" && effect !== "deny")) {
      draft.notes.push(
        `policy ${JSON.stringify(statement)}: it is not {action, resource, effect}, so it is NOT enforced`,
      );
      return [];
    }
    const verdict: Verdict = { action: effect, locked: effect === "deny", from: `policy ${action} ${resource}` };
    // An older spelling of `mcp.use` and `skill.use`.
    const [, prefix, name = resource] = (action === "integration.use" && /^(mcp|skill):(.+)$/s.exec(resource)) || [];
    const kinds = Object.entries(KINDS).filter(([key]) => wildcardMatch(prefix ? `${prefix}.use` : action, key));
    if (kinds.length === 0 && effect === "deny")
      noteOn(draft, verdict)("it is not about tool calls, so it is NOT enforced");
    return [...new Set(kinds.map(([, kind]) => kind))].map((kind) => ({ ...verdict, kind, resource: name }));
  });
}

/** A resource is matched against `tool:value`. These are the patterns for the values of one tool. */
function valuesFor(tool: string, resource: string): string[] {
  const start = `${tool}:`;
  const whole = resource.startsWith(start) ? [resource] : both(resource, `${start}*`);
  const values = whole.map((pattern) => pattern.slice(start.length));
  return values.includes("*") ? ["*"] : values;
}

function asEntry(statement: Statement): Entry {
  const [, tool = "", pattern = "*"] = /^([^:]*)(?::(.*))?$/s.exec(statement.resource) ?? [];
  return { ...statement, tool, pattern };
}

/** The surfaces that a statement is about. `tools` are the keys that the config has for other tools. */
function boundsOf(
  statement: Statement,
  tools: readonly string[],
  servers: readonly string[],
  draft: Draft,
): [string, Bounds][] {
  const { kind, resource, action } = statement;
  const note = noteOn(draft, statement);
  if (kind === "skill") return [["skill", boundsOn("skill", resource, action, note)]];
  if (kind === "mcp") return [["mcp", { atMost: [`${resource}:*`], atLeast: serverPatterns(resource) }]];
  const found = Object.entries(SURFACES).flatMap(([surface, names]) => {
    // A name that only the first format has cannot end a deny.
    const patterns = names.flatMap((name) =>
      action === "allow" && /^(write|patch|list)$/.test(name) ? [] : valuesFor(name, resource),
    );
    return [...new Set(patterns)].map((pattern): [string, Bounds] => [
      surface,
      boundsOn(surface, pattern, action, note),
    ]);
  });
  const entry = asEntry(statement);
  const host = hostOf(entry, draft);
  if (host !== undefined) return [...found, ["network", { atMost: [], atLeast: [host] }]];
  const whole = (key: string): [string, Bounds] => [key, { atMost: ["*"], atLeast: ["*"] }];
  if (entry.pattern !== "*" && (action === "allow" || entry.tool === "*")) return found;
  if (entry.tool === "*") return [...found, ...[FALLBACK, "mcp", ...tools].map(whole)];
  if (!isOtherTool(entry)) return found;
  const key = keyFor(entry, draft);
  const keys = key === FALLBACK ? [key, ...tools] : key === undefined ? [] : [key];
  return [...found, ...keys.map(whole), ["mcp", mcpBounds(entry.tool, servers)]];
}

/** The rules that put the policies on top of `base`. */
export function policyRules(
  root: Tree,
  base: readonly DraftRule[],
  servers: readonly string[],
  draft: Draft,
): DraftRule[] {
  const statements = statementsIn(root, draft);
  const added: DraftRule[] = [];
  statements.forEach((statement, at) => {
    // With no deny before it, an allow has nothing to end.
    if (statement.action === "allow" && added.length === 0) return;
    const tools = otherToolsIn([...base, ...added]);
    for (const [surface, { atMost, atLeast, writtenFiles = [] }] of boundsOf(statement, tools, servers, draft)) {
      if (statement.action === "deny") {
        added.push(...rulesOn([surface], atLeast, statement), ...rulesOn(["path_write"], writtenFiles, statement));
        continue;
      }
      // Each kind of statement is judged on its own, so an allow does not end a deny of another kind.
      const others = statements.slice(0, at).filter(({ kind, action }) => kind !== statement.kind && action === "deny");
      const standing = added.filter(
        (rule) => rule.surface === surface && others.some(({ from }) => from === rule.from),
      );
      added.push(...atMost.flatMap((pattern) => rulesWithin(base, surface, pattern)), ...standing);
    }
  });
  return added;
}
