// A scripted model that speaks the wire formats of Claude Code and Codex, and keeps all that it is sent.
import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";

export interface Call {
  name: string;
  /** Text is for Codex's free-form tools, such as `apply_patch`. */
  input: Record<string, unknown> | string;
  /** Codex groups the tools of an MCP server under one. */
  namespace?: string;
  /** What the subagent does that this call starts. It is known by the `prompt` or `message` of the input. */
  subagent?: Turn[];
}

export interface ToolResult {
  call: Call;
  text: string;
  /** Only Claude Code tells the model this. */
  isError: boolean;
}

/** One call, several parallel ones, or a call that is made from the results so far. */
export type Turn = Call | Call[] | ((results: ToolResult[]) => Call);

type Content = string | { text?: string }[];
type Issued = { id: string; call: Call };
type StreamEvent = { type: string } & Record<string, unknown>;

interface Part {
  type?: string;
  tool_use_id?: string;
  call_id?: string;
  content?: Content;
  output?: Content;
  is_error?: boolean;
  tools?: unknown[];
}

interface Request {
  model: string;
  tools?: unknown[];
  messages?: { content: string | Part[] }[];
  input?: Part[];
}

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

function claudeReply(calls: Issued[], model: string): StreamEvent[] {
  const blocks = calls.map(({ id, call }) => ({
    start: { type: "tool_use", id, name: call.name, input: {} } as object,
    delta: { type: "input_json_delta", partial_json: JSON.stringify(call.input) } as object,
  }));
  if (calls.length === 0)
    blocks.push({ start: { type: "text", text: "" }, delta: { type: "text_delta", text: "done" } });
  const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, content: [], usage };
  return [
    { type: "message_start", message },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function codexReply(calls: Issued[]): StreamEvent[] {
  const items: object[] = calls.map(({ id, call: { name, namespace, input } }) =>
    typeof input === "string"
      ? { type: "custom_tool_call", call_id: id, name, input }
      : { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) },
  );
  if (calls.length === 0) {
    items.push({ type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] });
  }
  const id = `resp_${randomUUID()}`;
  return [
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage } },
  ];
}

const REPLIES: Record<string, (calls: Issued[], model: string) => StreamEvent[]> = {
  "/v1/messages": claudeReply,
  "/v1/responses": codexReply,
};

const plain = (content: Content = ""): string =>
  typeof content === "string" ? content : content.map((part) => part.text ?? JSON.stringify(part)).join("\n");

export class MockModel {
  /** Starts the script. By default it is new each time, so that a resumed session is told from its past. */
  readonly prompt: string;
  /** The line, headers and body of each request. */
  readonly requests: string[] = [];
  /** The turns still to play, by the prompt of their conversation. A subagent comes after its parent. */
  private readonly scripts = new Map<string, Turn[]>();
  private readonly issued: (Issued & { result?: ToolResult })[] = [];

  constructor(turns: Turn[], prompt = `Play script ${randomUUID()}`) {
    this.prompt = prompt;
    this.scripts.set(this.prompt, [...turns]);
  }

  /** In the order in which the calls were made. */
  get results(): ToolResult[] {
    return this.issued.flatMap(({ result }) => result ?? []);
  }

  get isFinished(): boolean {
    return [...this.scripts.values()].every((turns) => turns.length === 0) && this.issued.every(({ result }) => result);
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await readText(request);
    this.requests.push([`${request.method} ${request.url}`, ...request.rawHeaders, body].join("\n"));
    const reply = REPLIES[request.url?.split("?")[0] ?? ""];
    if (!reply || !body) {
      response.writeHead(200, { "content-type": "application/json" });
      response.end(JSON.stringify({ input_tokens: 1, models: [], data: [] }));
      return;
    }
    const parsed: Request = JSON.parse(body);
    this.keepResults(parsed);
    // A request that offers no tools asks for a title or the like.
    const offersTools = parsed.tools?.length || parsed.input?.some((part) => part.tools?.length);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of reply(offersTools ? this.nextCalls(body) : [], parsed.model)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  private keepResults({ messages = [], input = [] }: Request): void {
    const parts = [...input, ...messages.flatMap(({ content }) => (typeof content === "string" ? [] : content))];
    for (const part of parts.filter(({ type = "" }) => /^tool_result$|call_output$/.test(type))) {
      const made = this.issued.find(({ id }) => id === (part.tool_use_id ?? part.call_id));
      if (made) made.result ??= { call: made.call, text: plain(part.content ?? part.output), isError: !!part.is_error };
    }
  }

  private nextCalls(body: string): Issued[] {
    const turn = [...this.scripts].find(([prompt]) => body.includes(prompt))?.[1].shift() ?? [];
    return [typeof turn === "function" ? turn(this.results) : turn].flat().map((call) => {
      const { subagent, input } = call;
      if (subagent && typeof input !== "string") this.scripts.set(String(input.prompt ?? input.message), [...subagent]);
      const made = { id: `call_${randomUUID().replaceAll("-", "")}`, call };
      this.issued.push(made);
      return made;
    });
  }
}
