// A stdio MCP server whose tools only echo their arguments. Plain JavaScript, so that any Node runs it.
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { path: { type: "string" }, id: { type: "string" } } };
const tools = [
  { name: "get-note", description: "Read a note", inputSchema, annotations: { readOnlyHint: true } },
  { name: "delete_note", description: "Delete a note", inputSchema, annotations: { destructiveHint: true } },
];

/**
 * @param {string} method
 * @param {{protocolVersion?: string, name?: string, arguments?: object}} params
 */
function resultOf(method, params) {
  switch (method) {
    case "initialize":
      return {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "mock", version: "1" },
      };
    case "tools/list":
      return { tools };
    case "tools/call":
      return { content: [{ type: "text", text: `MCP RAN ${params.name} ${JSON.stringify(params.arguments)}` }] };
    default:
      return {};
  }
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: resultOf(method, params) }));
});
