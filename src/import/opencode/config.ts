// OpenCode's opencode.json.
import type { Tree } from "../../config/tree.js";
import { type Draft, type DraftRule, emptyDraft, isOnOtherTool, rulesOn } from "../draft.js";
import { serverPatterns } from "../names.js";
import { difference, stricterOfBoth } from "./agents.js";
import { defaults, fieldOf, fieldsOf, writtenIn } from "./entries.js";
import { policyRules } from "./policies.js";
import { toRules, withShellReads } from "./rules.js";

const isOff = (tree: Tree): boolean =>
  fieldOf(tree, "enabled")?.value === false ||
  ["disable", "disabled"].some((key) => fieldOf(tree, key)?.value === true);

function serversIn(root: Tree): [string, Tree][] {
  const mcp = fieldOf(root, "mcp");
  return [...fieldsOf(mcp), ...fieldsOf(fieldOf(mcp, "servers"))];
}

/** A config has each key once, and among those for other tools the last match wins. */
function withKeysLast(rules: readonly DraftRule[]): DraftRule[] {
  const last = new Map(rules.map((rule) => [rule.surface, rule]));
  return rules.filter((rule) => !isOnOtherTool(rule) || last.get(rule.surface) === rule);
}

export function fromOpenCode(root: Tree): { draft: Draft; byAgent: [string, DraftRule[]][] } {
  const draft = emptyDraft();
  // `mode` is an older name for `agent`.
  const agents = ["mode", "agent", "agents"]
    .flatMap((key) => fieldsOf(fieldOf(root, key)))
    .filter(([, tree]) => !isOff(tree));
  const servers = serversIn(root);
  const serverNames = servers.map(([name]) => name);
  // The two formats differ in their defaults. A file that has both gets the first's, which are stricter.
  const has = (key: string): boolean => [root, ...agents.map(([, tree]) => tree)].some((tree) => fieldOf(tree, key));
  const isV2 = has("permissions") && !has("permission");
  const shared = writtenIn(root, "");
  function rulesFor(agent: string): DraftRule[] {
    const own = agents.filter(([name]) => name === agent).flatMap(([, tree]) => writtenIn(tree, agent));
    return toRules([...defaults(isV2, agent), ...shared, ...own], serverNames, draft);
  }

  // OpenCode always runs as some agent, and Pi mostly as none. So the limits of the one that it starts as hold for all.
  const usual = String(fieldOf(root, "default_agent")?.value ?? "build");
  const base = withKeysLast(
    stricterOfBoth(toRules([...defaults(isV2, ""), ...shared], serverNames, draft), rulesFor(usual)),
  );
  const disabled = servers
    .filter(([, tree]) => isOff(tree))
    .flatMap(([name]) =>
      rulesOn(["mcp"], serverPatterns(name), { action: "deny", locked: true, from: `mcp.${name} is off` }),
    );
  const ofPolicies = policyRules(root, base, serverNames, draft);
  draft.rules = withShellReads(withKeysLast([...base, ...ofPolicies, ...disabled]));

  // Locked rules hold for every agent. The rest repeat `base`, but an agent must undo them where `base` had no rule.
  const repeated = ofPolicies.filter(
    (rule) => !rule.locked && (isOnOtherTool(rule) || !base.some(({ surface }) => surface === rule.surface)),
  );
  const inherited = withShellReads(withKeysLast([...base, ...repeated]));
  const byAgent = [...new Set(agents.map(([name]) => name))]
    .map((name): [string, DraftRule[]] => [name, difference(inherited, withShellReads(rulesFor(name)))])
    .filter(([, rules]) => rules.length > 0);
  for (const [name] of byAgent)
    draft.notes.push(
      `agent ${name}: its rules hold once they are in .pi/agents/${name}.md. They are at the end of the config`,
    );

  draft.hints.push("OpenCode allows whatever no rule covers. Those defaults are written out below.");
  if (draft.rules.some(({ surface }) => surface === "path_read"))
    draft.hints.push('Denies on "read" are repeated on "path_read", so that they hold for the shell too.');
  if (["plugin", "plugins"].some((key) => fieldOf(root, key)?.children?.length))
    draft.hints.push("Plugins may block calls. They do not run in Pi.");
  return { draft, byAgent };
}
