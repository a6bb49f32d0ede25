export type Action = "allow" | "ask" | "deny";

export type Scope = "global" | "project" | "agent" | "project-agent" | "managed";

/** One config file. */
export type ConfigText = {
  /** JSON with comments; for the two agent scopes, Markdown with frontmatter. */
  text: string;
  /** Shown in rules and diagnostics, usually the file's path. Defaults to the scope. */
  name?: string;
  /** Why the file could not be read. It then counts as broken. */
  unreadable?: string;
  /** The last text that loaded without an error. Its denies hold while `text` is broken. */
  lastGoodText?: string;
  /** The files that its `extends` names, by the entry as it is written. */
  extended?: Readonly<Record<string, ConfigText>>;
};

export type PolicySource = ConfigText & {
  scope: Scope;
  /** Defaults to false for the two project scopes. An untrusted source can only tighten, and so can a managed one. */
  trusted?: boolean;
  /** For a project's file in a folder above this one. It can only tighten, and its relative patterns start there. */
  directory?: string;
};

export type Position = { source: string; line: number; column: number };

export type Rule = Position & { surface: string; pattern: string; action: Action; reason?: string; locked?: true };

/** Only lint gives hints, for what does no harm. */
export type Diagnostic = Position & { severity: "error" | "warning" | "hint"; code: string; message: string };

export type ToolCall = { tool: string; input: unknown };

/** One entry of a config's `tests`. */
export type PolicyTest = Position & { call: ToolCall; expect: Action };

export const ACTIONS: readonly Action[] = ["allow", "ask", "deny"];

const STRICTNESS: Record<Action, number> = { allow: 0, ask: 1, deny: 2 };

export function isStricter(action: Action, than: Action): boolean {
  return STRICTNESS[action] > STRICTNESS[than];
}

export function strictest(results: readonly { action: Action }[]): Action {
  let action: Action = "allow";
  for (const result of results) if (isStricter(result.action, action)) action = result.action;
  return action;
}

export function formatDiagnostic({ source, line, column, severity, message, code }: Diagnostic): string {
  return `${source}:${line}:${column}: ${severity}: ${message} [${code}]`;
}
