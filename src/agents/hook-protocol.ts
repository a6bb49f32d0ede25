// What we need to know of an agent that runs us as a hook: a new process for each event, with JSON in and out.
import type { ToolCall } from "../config/types.js";
import type { Machine } from "../paths/disk.js";
import type { Platform } from "../paths/environment.js";
import { childPath } from "../paths/syntax.js";

export type Fields = Record<string, unknown>;

export type HookEvent = {
  name: string;
  /**
   * `failure` is the end of a call whose result cannot be replaced, and `sending` comes just before the model gets the
   * results. `summary` sends it the whole conversation. `prompt` and `stop` begin and end a turn.
   */
  moment: "call" | "result" | "failure" | "sending" | "summary" | "prompt" | "stop";
  /** The agent must not go on if the hook fails. At a prompt that would lock the user out. */
  blocks: boolean;
  hasMatcher: boolean;
};

/** Where one event takes place. `cwd` is the call's directory, which need not be the project. */
export type Scene = { platform: Platform; cwd: string; transcript: string | undefined };

/** Gives the call of Pi's that does the same. It throws if the input is not as the agent's tool takes it. */
export type Translation = (input: Fields, scene: Scene) => ToolCall;

export type HookedAgent = {
  /** As in `pi-permit hook claude`. */
  id: "claude" | "codex";
  name: string;
  /** The name of its folder, in the home directory and in a project, and the variable that moves the first. */
  folder: string;
  folderVariable: string;
  /** The user's file that our entries go in. */
  hooksFile(machine: Machine): string;
  events: readonly HookEvent[];
  /** What sets up its hooks and permissions, by its name in either folder. */
  settings: readonly string[];
  /** The same anywhere else. */
  moreSettings(machine: Machine): string[];
  /** What it has the model read outside the project, such as skills and output that was too long. */
  infrastructure(machine: Machine, scene: Scene): string[];
  /** The folder that holds its conversations, within its own. */
  records: string;
  /** Any other tool keeps its name, and is checked as an extension's tool is in Pi. */
  tools: Readonly<Record<string, Translation>>;
  /** These touch nothing but the conversation, and the agent cannot work without them. Only a deny by name stops one. */
  housekeeping: readonly string[];
  /** These change no file, or only start other calls, each of which comes to us. */
  passiveTools: readonly string[];
  /** The directory in which the session began. `own` is the hook's. */
  projectOf(event: Fields, variables: Record<string, string | undefined>, own: string): string;
  /** Whether it has a prompt that a hook can call for. */
  canAsk: boolean;
  /** Whether we may spare this call the agent's prompt. */
  mayAllow(event: Fields): boolean;
  /** The answer that gives the model `result`, and the note, in place of what the tool gave. */
  replacing(result: unknown, note: string): Fields;
  /** The answer that keeps the whole result from the model. */
  withholding(reason: string): Fields;
};

/** Both agents know these under the same names. */
export const COMMON_EVENTS: readonly HookEvent[] = [
  { name: "PreToolUse", moment: "call", blocks: true, hasMatcher: true },
  { name: "PostToolUse", moment: "result", blocks: true, hasMatcher: true },
  { name: "UserPromptSubmit", moment: "prompt", blocks: false, hasMatcher: false },
  { name: "Stop", moment: "stop", blocks: false, hasMatcher: false },
];

export function textAt(fields: Fields, key: string, otherwise?: string): string {
  const value = fields[key] ?? otherwise;
  if (typeof value !== "string")
    throw new Error(`the event's "${key}" is ${value === undefined ? "missing" : "not text"}`);
  return value;
}

/** A path in the folder where the agent keeps the user's settings. */
export function userPath({ id, folder }: HookedAgent, machine: Machine, name: string): string {
  const { agentFolders, home, platform } = machine;
  return childPath(agentFolders?.[id] ?? childPath(home, folder, platform), name, platform);
}
