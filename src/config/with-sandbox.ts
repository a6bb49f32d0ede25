// A config's text with the sandbox enabled, and otherwise as written.
import type { Node } from "jsonc-parser";
import { parseJson } from "./json.js";
import { appendItem, replaceNode } from "./json-edit.js";
import { createReporter } from "./tree.js";
import { withRoot } from "./with-rule.js";

const valueIn = (object: Node, key: string): Node | undefined =>
  object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];

/** The text must load without an error. */
export function withSandboxEnabled(given: string): string {
  const text = withRoot(given);
  const root = parseJson(text, createReporter("", text)) as Node;
  const sandbox = valueIn(root, "sandbox");
  if (!sandbox) return appendItem(text, root, '"sandbox": { "enabled": true }');
  const enabled = valueIn(sandbox, "enabled");
  return enabled ? replaceNode(text, enabled, "true") : appendItem(text, sandbox, '"enabled": true');
}
