import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Workspace } from "./workspace.js";

const SERVER = fileURLToPath(new URL("./mock-mcp-server.js", import.meta.url));

/**
 * Configures a mock MCP server under each name, with the tools `mcp__<name>__get_note` and `mcp__<name>__delete_note`.
 * With `more` it also has resources, and tools whose names Pi hashes.
 */
export function mockMcp(
  space: Workspace,
  servers: Record<string, "direct" | "codemode" | "deferred" | "hidden">,
  { more = false } = {},
): void {
  const entries = Object.entries(servers).map(([name, exposure]) => [
    name,
    { command: process.execPath, args: more ? [SERVER, "--more"] : [SERVER], exposure },
  ]);
  space.write(join(space.agentDir, "mcp.json"), { mcpServers: Object.fromEntries(entries) });
}
