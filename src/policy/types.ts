import type { Mode } from "../config/modes.js";
import type { Action, Diagnostic, Rule, ToolCall } from "../config/types.js";
import type { Direction, Span } from "../shell/types.js";

/** Why a check came out as it did. More kinds may be added. */
export type Cause =
  /** The check's `rule` matched. */
  | { kind: "rule" }
  /** No rule matched. The position is that of `permission["*"]`, if it is written. */
  | { kind: "fallback"; source?: string; line?: number }
  /** A word that is only known at run time could make the check's `rule` match. */
  | { kind: "unknown-word" }
  /** A confined command connects to a host that no rule matches. */
  | { kind: "unknown-host" }
  /** The command would remove or change a directory that holds a file which the check's `rule` denies. */
  | { kind: "holds-denied" }
  /** The command shows nothing of what the file holds, so the check's `rule` does not stop it. */
  | { kind: "looked" }
  /** The command would make a file that the check's `rule` denies, and that is not there yet, from a template. */
  | { kind: "template" }
  /** An ask from a locked or managed rule, which only a person can answer. */
  | { kind: "locked"; because: Cause }
  | { kind: "unreadable" | "limit" | "error"; detail: string }
  | { kind: "privileged" | "broken-config" }
  /** It changes a file that controls the policy, or with `runByPi`, one that the agent runs. */
  | { kind: "policy-file"; runByPi?: boolean }
  /** The command starts an agent with this `option`, so that the policy would not hold there. */
  | { kind: "unguarded"; option: string }
  /** A subagent asks, for a reason of its own. */
  | { kind: "forwarded" }
  | { kind: "harmless" | "infrastructure" | "mcp-baseline" }
  /** The command only loads a file that `secrets.lend` names. */
  | { kind: "lent" }
  | { kind: "approval"; pattern: string }
  /** Plan mode denies what changes something, and asks about what might. */
  | { kind: "plan" }
  /** The whole call would run outside the sandbox, for the sake of this `command` if one is named. */
  | { kind: "unconfined"; command?: string }
  /**
   * Edits mode or the sandbox would lift it, if it could be undone. It would lose these `files`, or they are the first
   * few. With `trouble` there is no snapshot at all.
   */
  | { kind: "unsaved"; files: readonly LostFile[]; trouble?: string }
  | { kind: "yolo" | "auto-approve" | "edits" | "confined" };

export type Check = {
  surface: string;
  value: string;
  action: Action;
  cause: Cause;
  rule?: Rule;
  /** On `path` and `external_directory`. */
  direction?: Direction;
  /** The part of a shell command that the check is about. */
  span?: Span;
  /** What the command does, such as `["remote-write", "destructive"]`. With `"unknown"` among them, it may do more. */
  effects?: readonly string[];
};

export type Decision = { action: Action; checks: readonly Check[] };

/** Turns an ask into allow. With `exact`, `*` and `?` in the pattern are ordinary characters. */
export type Approval = { surface: string; pattern: string; exact?: boolean };

export type PolicyOptions = {
  approvals?: readonly Approval[];
  /** Defaults to the `defaultMode` setting. */
  mode?: Mode;
  /** The same as the mode `auto`, unless the mode is `plan`. */
  autoApprove?: boolean;
  /** A sandbox holds `bash` calls to the path and network rules, so most of their commands need no prompt. */
  confined?: boolean;
  /** The names of the configured MCP servers. */
  mcpServers?: readonly string[];
  /** Each skill's name and its `SKILL.md` or other file. */
  skills?: readonly { name: string; path: string }[];
  /** More absolute files and directories that control the policy. Writing to one is at least ask. */
  policyFiles?: readonly string[];
  /** The path in the input of a tool that is not the agent's own, for a tool that does not call it `path`. */
  pathOf?: (call: ToolCall) => string | undefined;
};

export type FullOptions = PolicyOptions & {
  /** A subagent's mode is no looser than this. */
  parentMode?: Mode;
  /** The sandbox's `TMPDIR`, which every tool may use. */
  scratch?: string;
  /** A confined command's loopback is the host's, so a request to it is no safer than any other. */
  sharesLoopback?: boolean;
};

/**
 * Why a file or folder is in no snapshot. It is `heavy` if it is, or belongs to, more data than a snapshot copies, and
 * `remade` if it can be made again. A `repository` is a `.git` folder, and `own` are the agent's records.
 */
export type WhyUnsaved = "denied" | "large" | "heavy" | "remade" | "unreadable" | "repository" | "own";

/** A file or folder that no snapshot would bring back. Its path is from the project, if it is in there. */
export type LostFile = { path: string; why: Exclude<WhyUnsaved, "remade"> | "outside" | "no-snapshot" };

/** What the snapshot before a call holds: all below the real paths `roots` but what is `unsaved`, or else nothing. */
export type Saved =
  | { roots: readonly string[]; unsaved: readonly { path: string; why: WhyUnsaved }[]; trouble?: undefined }
  /** A clause, such as "the disk is full". */
  | { trouble: string };

/**
 * What one decision is made under. A mode or confinement that is missing is as the policy's options have it. Without
 * `saved`, no snapshots are wanted.
 */
export type Terms = Pick<FullOptions, "mode" | "confined" | "sharesLoopback"> & { saved?: Saved };

export type Policy = {
  diagnostics: readonly Diagnostic[];
  /** It does not throw: an internal error is a deny. */
  decide(call: ToolCall): Decision;
  /** One lookup on one surface, with the platform's fold. It parses no command and looks at no file. */
  evaluate(surface: string, value: string): { action: Action; rule?: Rule };
  /** Optional to call. Frees the compiled rules at once. */
  dispose(): void;
};
