// An OpenAI-compatible model on the loopback interface that makes the tool calls of a script.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { ScriptedCall } from "./script.js";

/** What the model says once it has no calls left. */
export const SCRIPT_DONE = "SCRIPT-DONE";

export type Content = string | { text?: string }[] | null;

export interface ModelRequest {
  messages: { role: string; content?: Content; tool_call_id?: string }[];
  tools?: { function?: { name: string }; custom?: { name: string } }[];
}

export interface ScriptedModel {
  url: string;
  requests: ModelRequest[];
  /** While false, the model makes no calls and keeps its place in the script. */
  armed: boolean;
  /** What a call's `before` threw. It ends the script. */
  failure?: unknown;
  close(): void;
}

export async function startModel(turns: ScriptedCall[][]): Promise<ScriptedModel> {
  const remaining = [...turns];
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const model: ScriptedModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [],
    armed: true,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };

  async function nextTurn(): Promise<ScriptedCall[] | undefined> {
    const turn = model.armed && !model.failure ? remaining.shift() : undefined;
    try {
      for (const call of turn ?? []) await call.before?.();
      return turn;
    } catch (error) {
      model.failure = error;
      return undefined;
    }
  }

  server.on("request", async (request, response) => {
    const body = await json(request).catch(() => undefined);
    // An aborted Pi may hang up in mid-request.
    if (!body) return void response.destroy();
    model.requests.push(body as ModelRequest);
    const turn = await nextTurn();
    response.writeHead(200, { "content-type": "text/event-stream" }).end(eventStream(turn));
  });
  return model;
}

function eventStream(turn: ScriptedCall[] | undefined): string {
  const calls = turn?.map(({ id, tool, input }, index) => ({
    index,
    id,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(input) },
  }));
  const chunks = [
    { delta: { role: "assistant", ...(calls ? { tool_calls: calls } : { content: SCRIPT_DONE }) } },
    { delta: {}, finish_reason: calls ? "tool_calls" : "stop" },
  ].map((choice) =>
    JSON.stringify({ id: "scripted", object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] }),
  );
  return [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
}
