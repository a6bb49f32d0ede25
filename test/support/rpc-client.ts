// The JSON lines that Pi writes in json and rpc modes, and reads in rpc mode.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Content } from "./scripted-model.js";

/** Only the fields that the harness reads are typed. */
export interface PiEvent {
  type: string;
  id?: string;
  method?: string;
  title?: string;
  message?: unknown;
  options?: string[];
  toolCallId?: string;
  parentToolCallId?: string;
  toolName?: string;
  args?: object;
  result?: { content?: Content };
  isError?: boolean;
  data?: Record<string, unknown>;
  [field: string]: unknown;
}

export interface RpcCommand {
  type: string;
  [field: string]: unknown;
}

export interface RpcClient {
  /** Sends a command without waiting. */
  send(command: RpcCommand): void;
  /** Sends a command and waits for its response: undefined if Pi exits first. */
  rpc(command: RpcCommand): Promise<PiEvent | undefined>;
}

export function connect(child: ChildProcessWithoutNullStreams, onEvent: (event: PiEvent) => void): RpcClient {
  const waiting = new Map<string | undefined, (response: PiEvent) => void>();
  const closed = new Promise<undefined>((resolve) => child.on("close", () => resolve(undefined)));
  let partial = "";
  // Not readline, which also splits at U+2028 and U+2029, and JSON strings may hold those.
  child.stdout.setEncoding("utf8").on("data", (data: string) => {
    const lines = (partial + data).split("\n");
    partial = lines.pop() ?? "";
    for (const event of lines.flatMap(parse)) {
      onEvent(event);
      if (event.type === "response") waiting.get(event.id)?.(event);
    }
  });
  // Pi may exit before it has read everything, for example when an extension fails to load.
  child.stdin.on("error", () => {});

  const send = (command: RpcCommand) => void child.stdin.write(`${JSON.stringify(command)}\n`);
  return {
    send,
    rpc(command) {
      const id = `rpc-${waiting.size}`;
      const response = new Promise<PiEvent>((resolve) => waiting.set(id, resolve));
      send({ ...command, id });
      return Promise.race([response, closed]);
    },
  };
}

function parse(line: string): PiEvent[] {
  try {
    const event = JSON.parse(line);
    return typeof event?.type === "string" ? [event] : [];
  } catch {
    return [];
  }
}
