import { createHash } from "node:crypto";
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

/** Pi's name for a tool whose plain name is too long, or collides. */
export function hashed(server: string, tool: string): string {
  const hash = createHash("sha256").update(`${server}\0${tool}`).digest("hex");
  return `${`mcp__${server}__${tool}`.replace(/\W/g, "_").slice(0, 55)}_${hash.slice(0, 8)}`;
}
