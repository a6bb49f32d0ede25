import { isRecord } from "../basics/records.js";
import { parseJson } from "../config/json.js";
import { createReporter, plainValue } from "../config/tree.js";
import { fromClaude } from "./claude.js";
import { printDraft } from "./draft.js";
import { fromOpenCode } from "./opencode.js";

export type ImportFormat = "claude" | "opencode";

/** `notes` lists what has no exact equivalent. The text repeats them in a comment. */
export type Imported = { text: string; notes: string[] };

/** Keys that only one of the two has. Both have `permissions`: a map in Claude Code, and a list in OpenCode. */
const CLAUDE_KEYS = ["hooks", "sandbox", "disabledMcpjsonServers", "deniedMcpServers", "disableAutoMode"];
const OPENCODE_KEYS = ["permission", "tools", "policies", "agent", "agents", "mcp", "experimental"];

function formatOf(settings: unknown): ImportFormat | undefined {
  if (!isRecord(settings)) return undefined;
  const { $schema, permissions } = settings;
  if (isRecord(permissions) || /claude-code/.test(String($schema))) return "claude";
  if (Array.isArray(permissions) && permissions.every(isRecord)) return "opencode";
  if (/opencode/.test(String($schema)) || typeof settings.permission === "string") return "opencode";
  if (OPENCODE_KEYS.some((key) => isRecord(settings[key])) || Array.isArray(settings.policies)) return "opencode";
  return CLAUDE_KEYS.some((key) => key in settings) ? "claude" : undefined;
}

/**
 * Whose settings the text holds. It is told from as much as can be read, so that importing can then name a syntax
 * error. Our own config counts as OpenCode's, since both have a `permission` map.
 */
export function detectFormat(text: string): ImportFormat | undefined {
  const tree = parseJson(text, createReporter("input", text));
  return tree && formatOf(plainValue(tree));
}

/**
 * Another agent's permissions as a commented config, in which no allow is wider and no deny narrower. Throws if the
 * text is not in that format. `root` is what Claude Code's `/path` rules are relative to: by default the project.
 */
export function importPolicy(
  format: ImportFormat,
  text: string,
  options: { name?: string; root?: string } = {},
): Imported {
  if (format !== "claude" && format !== "opencode") throw new TypeError('The format must be "claude" or "opencode"');
  const { name = "input", root = "." } = options;
  const report = createReporter(name, text);
  const tree = parseJson(text, report);
  const [fault] = report.diagnostics;
  if (fault) throw new Error(`${name}:${fault.line}:${fault.column}: ${fault.message}`);
  try {
    if (tree?.type !== "object") throw new Error("it is not a JSON object");
    const draft =
      format === "claude" ? fromClaude(plainValue(tree) as Record<string, unknown>, root) : fromOpenCode(tree);
    const notes = [...new Set(draft.notes)];
    return { text: printDraft({ ...draft, notes }, format === "claude" ? "Claude Code" : "OpenCode"), notes };
  } catch (error) {
    throw new Error(`${name} cannot be imported: ${(error as Error).message}`);
  }
}
