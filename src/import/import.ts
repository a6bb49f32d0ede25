import { messageOf } from "../basics/errors.js";
import { parseJson } from "../config/json.js";
import { createReporter, plainValue, type Tree } from "../config/tree.js";
import { fromClaude } from "./claude/settings.js";
import { FORMAT_NAMES, type Format, formatsOf, type ImportFormat } from "./formats.js";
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

function parse(text: string, name: string): { tree: Tree | undefined; syntaxError: string | undefined } {
  const report = createReporter(name, text);
  const tree = parseJson(text, report);
  const [fault] = report.diagnostics;
  return { tree, syntaxError: fault && `${name}:${fault.line}:${fault.column}: ${fault.message}` };
}

/** The formats that the text may be in, told from its file's name and from as much of it as can be read. */
export function detectFormats(text: string, name: string): Format[] {
  const { tree } = parse(text, name);
  return formatsOf(tree && plainValue(tree), name);
}

export const whyNoFormat = (text: string, name: string): string =>
  text.trim() === ""
    ? `${name} is empty`
    : (parse(text, name).syntaxError ?? `${name} holds the permissions of neither Claude Code nor OpenCode`);

function checkFormat(settings: Record<string, unknown>, format: ImportFormat, name: string): void {
  const formats = formatsOf(settings, name);
  if (formats.includes(format)) return;
  const [found] = formats;
  if (found === "pi-permit") throw new Error("it is a pi-permit config already");
  const lack = format === "claude" ? 'no "permissions" map' : 'no "permission", "permissions" or "$schema"';
  const other = found ? `. It looks like ${FORMAT_NAMES[found]}'s` : "";
  throw new Error(`it has ${lack}, nor anything else that marks the settings of ${FORMAT_NAMES[format]}${other}`);
}

function convert(format: ImportFormat, tree: Tree | undefined, name: string, root: string): Imported {
  if (tree?.type !== "object") throw new Error("it is not a JSON object");
  const settings = plainValue(tree) as Record<string, unknown>;
  checkFormat(settings, format, name);
  const { draft, byAgent } =
    format === "claude" ? { draft: fromClaude(settings, root), byAgent: [] } : fromOpenCode(tree);
  const rules = tidy(draft.rules, draft);
  const agents = Object.fromEntries(byAgent.map(([agent, own]) => [agent, printAgent(tidy(own, draft))]));
  const notes = [...new Set(draft.notes)];
  const text = printDraft({ ...draft, rules, notes }, FORMAT_NAMES[format], agents);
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
  const { tree, syntaxError } = parse(text, name);
  if (syntaxError) throw new Error(syntaxError);
  try {
    return convert(format, tree, name, root);
  } catch (error) {
    throw new Error(`${name} cannot be imported: ${messageOf(error)}`);
  }
}
