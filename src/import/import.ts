import { parseJson } from "../config/json.js";
import { createReporter, plainValue } from "../config/tree.js";
import { fromClaude } from "./claude.js";
import { printDraft } from "./draft.js";
import { fromOpenCode } from "./opencode.js";

export type ImportFormat = "claude" | "opencode";

/** `notes` lists what has no exact equivalent. The text repeats them in a comment. */
export type Imported = { text: string; notes: string[] };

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
