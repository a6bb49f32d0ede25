// A stand-in for Pi, which calls an extension's handlers and does nothing else.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Call } from "./calls.js";
import { PI_DIR } from "./incumbent.js";
import type { Scratch } from "./scratch.js";

export type CallEvent = { toolName: string; toolCallId: string; input: Call["input"] };
export type Hook = { blocks(event: CallEvent): Promise<boolean>; emit(type: string, event?: object): unknown };

type Handler = (event: object, ctx: object) => unknown;

let issued = 0;

/** The JSON round trip flattens the strings, as in a real tool call. */
export function eventOf({ tool, input }: Call): CallEvent {
  return JSON.parse(JSON.stringify({ toolName: tool, toolCallId: `c${++issued}`, input }));
}

/** Each is a new copy of the bundle. */
export async function openOwnHook({ cwd, agentDir }: Scratch): Promise<Hook> {
  const { start } = await import(`${pathToFileURL(resolve("dist/pi.js"))}?${++issued}`);
  const host = { agentDir, packageDir: PI_DIR, shellSettings: () => ({}), createBashTool: () => ({}) };
  return openHook(cwd, (pi) => start(pi, host));
}

/** `install` returns the `tool_call` handler, unless the extension registers it. */
export async function openHook(cwd: string, install: (pi: object) => unknown): Promise<Hook> {
  const handlers = new Map<string, Handler>();
  const tools = ["read", "bash"];
  const ignore = (): void => {};
  const returned = install({
    on: (name: string, handler: Handler) => handlers.set(name, handler),
    events: { on: () => ignore, emit: ignore },
    getAllTools: () => tools.map((name) => ({ name })),
    getActiveTools: () => tools,
    getCommands: () => [],
    ...{
      registerCommand: ignore,
      registerFlag: ignore,
      registerShortcut: ignore,
      registerTool: ignore,
      getFlag: ignore,
      setActiveTools: ignore,
    },
  });
  const sessionManager = {
    getEntries: () => [],
    getSessionId: () => "bench",
    getSessionDir: () => join(cwd, "..", "sessions"),
  };
  const ui = { select: ignore, setStatus: ignore, notify: ignore };
  const ctx = {
    cwd,
    hasUI: true,
    mode: "rpc",
    ui,
    sessionManager,
    isProjectTrusted: () => true,
    getSystemPrompt: () => "",
  };
  const toolCall = (returned ?? handlers.get("tool_call")) as Handler;
  await handlers.get("session_start")?.({ type: "session_start", reason: "startup" }, ctx);
  return {
    blocks: async (call) => Boolean(((await toolCall(call, ctx)) as { block?: boolean } | undefined)?.block),
    emit: (type, event) => handlers.get(type)?.({ type, ...event }, ctx),
  };
}
