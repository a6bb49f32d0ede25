import { messageOf } from "../basics/errors.js";
import { parseJson } from "../config/json.js";
import { createReporter, plainValue, type Tree } from "../config/tree.js";
import { fromClaude } from "./claude/settings.js";
import { formatOf, type ImportFormat, isOurs } from "./formats.js";
import { fromOpenCode } from "./opencode/config.js";
import { printAgent, printDraft } from "./print.js";
import { tidy } from "./tidy.js";

export type { ImportFormat };

export type Imported = {
  text: string;
  /** What has no exact equivalent. The text repeats these in a comment. */
  notes: string[];
  /** By name, the frontmatter for each agent that has rules of its own. The text repeats these too. */
  agents?: Record<string, string>;
};

const ORIGINS = { claude: "Claude Code", opencode: "OpenCode" };

/**
 * Whose settings the text holds. It is told from as much as can be read, so that importing can then name a syntax
 * error. Our own config counts as OpenCode's, since both have a `permission` map.
 */
export function detectFormat(text: string): ImportFormat | undefined {
  const tree = parseJson(text, createReporter("input", text));
  return tree && formatOf(plainValue(tree));
}

function checkFormat(settings: Record<string, unknown>, format: ImportFormat): void {
  const found = formatOf(settings);
  if (found === "opencode" && isOurs(settings)) throw new Error("it is a pi-permit config already");
  if (found === format) return;
  const lack = format === "claude" ? 'no "permissions" map' : 'no "permission", "permissions" or "$schema"';
  const other = found ? `. It looks like ${ORIGINS[found]}'s` : "";
  throw new Error(`it has ${lack}, nor anything else that marks the settings of ${ORIGINS[format]}${other}`);
}

function convert(format: ImportFormat, tree: Tree | undefined, root: string): Imported {
  if (tree?.type !== "object") throw new Error("it is not a JSON object");
  const settings = plainValue(tree) as Record<string, unknown>;
  checkFormat(settings, format);
  const { draft, byAgent } =
    format === "claude" ? { draft: fromClaude(settings, root), byAgent: [] } : fromOpenCode(tree);
  const rules = tidy(draft.rules, draft);
  const agents = Object.fromEntries(byAgent.map(([name, own]) => [name, printAgent(tidy(own, draft))]));
  const notes = [...new Set(draft.notes)];
  const text = printDraft({ ...draft, rules, notes }, ORIGINS[format], agents);
  return byAgent.length > 0 ? { text, notes, agents } : { text, notes };
}

/**
 * Another agent's permissions as a commented config, in which no allow is wider and no deny narrower. Throws if the
 * text is not in that format. `root` is what Claude Code's `/path` rules are relative to: by default the project.
 * Any other marks the settings as the user's, where alone `bypassPermissions` counts.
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
    return convert(format, tree, root);
  } catch (error) {
    throw new Error(`${name} cannot be imported: ${messageOf(error)}`);
  }
}
