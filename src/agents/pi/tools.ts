// What a call of each of Pi's tools would do.
import { isRecord } from "../../basics/records.js";
import { surfaceNamed, UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import type { Disk } from "../../paths/disk.js";
import { type Access, type CallAccesses, missingField, shellAccesses } from "../../policy/access/accesses.js";
import { directTargets, isDirectMcpTool, isResourceTool, proxyTargets } from "../../policy/access/mcp.js";
import type { CallContext } from "../../policy/agent.js";
import type { Direction } from "../../shell/types.js";
import { hashedName } from "./mcp-hash.js";
import { accessesInInput } from "./other-tools.js";
import { toolPlaces } from "./tool-path.js";

type Input = Record<string, unknown>;

function fileToolAccesses(tool: string, direction: Direction, input: Input, disk: Disk): Access[] {
  // Without a path, the tools that search start from the working directory.
  const path = input.path ?? (surfaceNamed(tool).tool?.needsValue ? undefined : "");
  if (typeof path !== "string") return [{ kind: "tool", name: tool }, missingField(tool, "path")];
  return toolPlaces(disk, tool, path).map((place) => ({ kind: "file", place, direction, tool }));
}

function namedAccess(tool: string, input: Input, mcpServers: readonly string[] = []): Access {
  if (tool === "mcp") return { kind: "mcp", names: proxyTargets(input, mcpServers) };
  if (isDirectMcpTool(tool))
    return { kind: "mcp", names: directTargets(tool, mcpServers), hashed: hashedName(tool, mcpServers) };
  if (isResourceTool(tool)) {
    // Pi trims the name, and with none it lists every server.
    const server = typeof input.server === "string" ? input.server.trim() : "";
    return { kind: "mcp-resources", tool, servers: server ? [server] : mcpServers };
  }
  if (tool === "skill" && typeof input.name === "string") return { kind: "skill", name: input.name };
  return { kind: "tool", name: tool, delegates: tool === "codemode" || tool === "tool_search" };
}

export function accessesOf(call: ToolCall, disk: Disk, { settings, options }: CallContext): CallAccesses {
  const { tool } = call;
  const input = isRecord(call.input) ? call.input : {};
  const surface = surfaceNamed(tool);
  if (surface.tool?.direction) return { accesses: fileToolAccesses(tool, surface.tool.direction, input, disk) };
  if (surface.matches === "command" || tool === UNCONFINED_TOOL || Object.hasOwn(settings.shellTools, tool))
    return shellAccesses(tool, input, disk, settings);
  const inInput = accessesInInput(call, disk, options);
  // The rule on a tool named `network` is that surface's `*`, which a rule on the host may override.
  const isDecidedByHost = inInput.some((access) => access.kind === "host" && access.isNetworkTool);
  return { accesses: isDecidedByHost ? inInput : [namedAccess(tool, input, options.mcpServers), ...inInput] };
}
