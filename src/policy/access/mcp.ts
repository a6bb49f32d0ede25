// The names under which `mcp` rules see a call. The last rule that matches any of them wins.

/** Looking at what the servers offer. Any `mcp` allow implies these. */
const BASELINE: readonly string[] = ["mcp_status", "mcp_list", "mcp_search", "mcp_describe", "mcp_connect"];

export const isMcpBaseline = (names: readonly string[]): boolean =>
  !names.includes("mcp_call") && names.some((name) => BASELINE.includes(name));

/** A direct MCP tool is named `mcp__server__tool`. The `mcp` tool is an extension's proxy for all servers. */
export const isDirectMcpTool = (tool: string): boolean => tool.startsWith("mcp__");

const RESOURCE_TOOLS: readonly string[] = ["read_mcp_resource", "list_mcp_resources", "list_mcp_resource_templates"];

/** The agent's tools for the resources of all servers. The server is in their input. */
export const isResourceTool = (tool: string): boolean => RESOURCE_TOOLS.includes(tool);

export const isMcpTool = (tool: string): boolean => tool === "mcp" || isDirectMcpTool(tool) || isResourceTool(tool);

/** In a direct tool's name `my-server` is `my_server`, so a rule with the real name must be turned likewise. */
export const sanitisedPattern = (pattern: string): string => pattern.replace(/[^\w*?:]/g, "_");

export const sanitised = (name: string): string => name.replace(/\W/g, "_");

/** The direct name of a server's tool, before any cut or hash. */
export const directName = (server: string, tool: string): string => sanitised(`mcp__${server}__${tool}`);

const longestFirst = (servers: readonly string[]): string[] => servers.toSorted((a, b) => b.length - a.length);
const qualified = (server: string, tool: string): string[] => [`${server}:${tool}`, `${server}_${tool}`, server];

function proxiedTool(name: string, given: string | undefined, servers: readonly string[]): string[] {
  const [, prefix, rest] = /^([^:]+):(.+)$/s.exec(name) ?? [];
  const named = given ?? prefix;
  // In a tool's name, the hyphens of its server's may have become `_`.
  const isPrefix = (server: string): boolean => sanitised(name).startsWith(`${sanitised(server)}_`);
  const isSuffix = (server: string): boolean => sanitised(name).endsWith(`_${sanitised(server)}`);
  const server = named ?? longestFirst(servers).find(isPrefix) ?? longestFirst(servers).find(isSuffix);
  if (server === undefined) return [name];
  const tool = rest ?? (isPrefix(server) ? name.slice(server.length + 1) : name);
  return [...qualified(server, tool), tool, name];
}

export function proxyTargets(input: Record<string, unknown>, servers: readonly string[]): string[] {
  const [tool, server, connect, describe, search] = ["tool", "server", "connect", "describe", "search"].map((key) => {
    const value = input[key];
    return (typeof value === "string" && value.trim()) || undefined;
  });
  const ofServer = server ? [`mcp_server_${server}`, server] : [];
  if (tool) return [...proxiedTool(tool, server, servers), "mcp_call", "mcp"];
  if (connect) return [`mcp_connect_${connect}`, connect, "mcp_connect", "mcp"];
  if (describe) return ["mcp_describe", ...proxiedTool(describe, server, servers), "mcp"];
  if (search) return ["mcp_search", ...ofServer, search, "mcp"];
  return server ? [...ofServer, "mcp_list", "mcp"] : ["mcp_status", "mcp"];
}

/** For `mcp__server__tool`, in whose name every other character than a letter or digit has become `_`. */
export function directTargets(name: string, servers: readonly string[]): string[] {
  const rest = name.slice("mcp__".length);
  const configured = longestFirst(servers).find((server) => rest.startsWith(`${sanitised(server)}__`));
  const server = configured === undefined ? (rest.split("__", 1)[0] ?? rest) : sanitised(configured);
  const tool = rest.slice(server.length + 2);
  // We are not told a tool's original name, which most often had hyphens.
  const tools = [tool, tool.replaceAll("_", "-")];
  const targets = [configured ?? server, server].flatMap((spelled) =>
    tools.flatMap((each) => qualified(spelled, each)),
  );
  return [...new Set([name, ...targets, ...tools, "mcp_call"])];
}

/** A resource tool counts as a tool of the server, so `S`, `S:*` and `mcp__S__*` all match it. */
export const resourceTargets = (tool: string, server: string): string[] => [
  ...new Set([
    ...qualified(server, tool),
    ...qualified(sanitised(server), tool),
    directName(server, tool),
    `mcp__${server}__${tool}`,
    `mcp_server_${server}`,
    tool,
  ]),
];
