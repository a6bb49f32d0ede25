// One of Claude Code's rules: `Tool` or `Tool(spec)`.
import type { Draft, Note, Verdict } from "../draft.js";

export type Entry = Verdict & { tool: string; spec: string | undefined };

export type Target = {
  draft: Draft;
  /** What a path that starts with one `/` is relative to. */
  root: string;
  /** The additional directories, each with a final separator. */
  directories: readonly string[];
  /** What becomes of a call that no rule covers. */
  byDefault: Verdict;
};

export type Convert = (entry: Entry, spec: string, target: Target, note: Note) => void;

/** Undefined if its bracket is not closed. */
export function parseEntry(verdict: Verdict): Entry | undefined {
  const text = verdict.from.trim();
  const [, tool = text, spec] = /^([^(]+)\((.*)\)$/s.exec(text) ?? [];
  if (tool.includes("(")) return undefined;
  // `Bash(*)` is `Bash`, but on an MCP tool `*` is an input.
  const isWhole = spec?.trim() === "" || (spec === "*" && !tool.startsWith("mcp__"));
  return { ...verdict, tool, spec: isWhole ? undefined : spec };
}

/** Claude Code escapes these when it saves a rule. */
export const unescaped = (spec: string): string => spec.replace(/\\([\\()])/g, "$1");

/** An ask or a deny may be on one field of the tool's input, as in `Skill(skill:deploy)`. */
export function fieldIn({ action }: Entry, spec: string, fields: string): { field?: string; value: string } {
  const [, field, value = spec] =
    (action !== "allow" && new RegExp(`^\\s*(${fields})\\s*:\\s*(.+)$`, "s").exec(spec)) || [];
  return { field, value };
}

export const IGNORED_THERE = "Claude Code ignores a rule in this form, but here it holds";

export const IGNORED_ALLOW = "Claude Code ignores a rule in this form, so it is left out";
