// A stand-in for Pi, which calls the built extension's handlers and does nothing else.
import { join } from "node:path";
import { importFile } from "./modules.js";
import { PI_DIR } from "./pi.js";
import type { Scratch } from "./scratch.js";

export type Hook = { blocks(event: object): Promise<boolean>; emit(type: string, event: object): unknown };

type Handler = (event: object, ctx: object) => Promise<{ block?: boolean } | undefined>;

export async function openHook({ cwd, agentDir }: Scratch): Promise<Hook> {
  const { start } = await importFile<{ start(pi: object, host: object): Handler }>("dist/pi.mjs");
  const handlers = new Map<string, Handler>();
  const tools = ["read", "bash"];
  const ignore = (): void => {};
  const pi = {
    on: (name: string, handler: Handler) => handlers.set(name, handler),
    events: { on: () => ignore, emit: ignore },
    getAllTools: () => tools.map((name) => ({ name })),
    getActiveTools: () => tools,
    getCommands: () => [],
    registerCommand: ignore,
    registerFlag: ignore,
    registerShortcut: ignore,
    registerTool: ignore,
    getFlag: ignore,
    setActiveTools: ignore,
  };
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
  const toolCall = start(pi, { agentDir, packageDir: PI_DIR, shellSettings: () => ({}), createBashTool: () => ({}) });
  await handlers.get("session_start")?.({ type: "session_start", reason: "startup" }, ctx);
  return {
    blocks: async (call) => Boolean((await toolCall(call, ctx))?.block),
    emit: (type, event) => handlers.get(type)?.({ type, ...event }, ctx),
  };
}
