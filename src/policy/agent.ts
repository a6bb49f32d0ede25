// All that a decision needs to know of the agent that makes the calls. src/agents/ has the descriptions.
import type { ToolCall } from "../config/types.js";
import type { Disk, Machine } from "../paths/disk.js";
import type { CallAccesses, CallSettings } from "./access/accesses.js";
import type { PolicyOptions } from "./types.js";

export type Agent = {
  /** As messages call it. */
  name: string;
  /** What a call of one of its tools would do. */
  accessesOf(call: ToolCall, disk: Disk, context: CallContext): CallAccesses;
  filesOn(machine: Machine): AgentFiles;
};

export type CallContext = { settings: CallSettings; options: PolicyOptions };

/** A file or folder, and the folders in it that are not guarded. */
export type GuardedPath = { path: string; exempt?: readonly string[] };

export type AgentFiles = {
  /** Guarded, because they control the policy. */
  policy: readonly string[];
  /** Guarded too: they set up the hooks and permissions of the agents that run us as a hook. */
  hookSettings: readonly string[];
  /** Guarded, because the agent runs them outside the gate. Links and settings on the disk may name more. */
  run(disk: Disk): GuardedPath[];
  /** These know the two kinds, and a folder that holds them, by the end of a path whose start is unknown. */
  telltales: Record<"policy" | "run" | "holder", RegExp>;
  /** Its folders, which a confined command may not change at all. */
  folders: readonly string[];
  /** The same for where it keeps compiled code, which it may create at any time. */
  caches: readonly string[];
  /** What may be read although it is outside the project. */
  infrastructure: readonly string[];
  /** So may the files of this name in the temporary directory, where it keeps output that is too long. */
  outputFile: RegExp;
  /** The review log's folder, which is never infrastructure. */
  logs: string;
  /** Holds each project's undo store. It is guarded as the policy is, and hidden from confined commands. */
  undo: string;
  /** Where it keeps its conversations, which no undo may take back. */
  records: readonly string[];
};
