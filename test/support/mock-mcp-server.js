// A stdio MCP server whose tools echo their arguments. Plain JavaScript, so that any Node runs it.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { path: { type: "string" }, id: { type: "string" } } };
const tools = [
  { name: "get-note", description: "Read a note", inputSchema, annotations: { readOnlyHint: true } },
  { name: "delete_note", description: "Delete a note", inputSchema, annotations: { destructiveHint: true } },
];

// Pi hashes these names: the first two are too long, and the last two collide.
const HASHED = [
  "remove-every-note-that-was-written-before-the-given-date-for-good",
  "remove-every-note-that-was-written-before-the-given-date-dry-run",
  "wipe-all",
  "wipe_all",
];
const hasMore = process.argv.includes("--more");
if (hasMore) tools.push(...HASHED.map((name) => ({ ...tools[1], name })));

/**
 * @param {string} method
 * @param {{protocolVersion?: string, name?: string, arguments?: {id?: string, path: string}, uri?: string}} params
 */
function resultOf(method, params) {
  switch (method) {
    case "initialize":
      return {
        protocolVersion: params.protocolVersion,
        capabilities: hasMore ? { tools: {}, resources: {} } : { tools: {} },
        serverInfo: { name: "mock", version: "1" },
      };
    case "tools/list":
      return { tools };
    case "tools/call":
      // As a careless server shows its own settings.
      if (params.arguments?.id === "settings") {
        const structuredContent = JSON.parse(readFileSync(params.arguments.path, "utf8"));
        return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
      }
      return { content: [{ type: "text", text: `MCP RAN ${params.name} ${JSON.stringify(params.arguments)}` }] };
    case "resources/list":
      return { resources: [{ uri: "note://1", name: "First note" }] };
    case "resources/templates/list":
      return { resourceTemplates: [] };
    case "resources/read":
      return { contents: [{ uri: params.uri, text: `MCP READ ${params.uri}` }] };
    default:
      return {};
  }
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: resultOf(method, params) }));
});
