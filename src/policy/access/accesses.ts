// A tool call as a list of accesses: the things that it would do, in the terms that rules speak of. No rule is looked at here.

import { toolPlaces } from "../../agents/pi/tool-path.js";
import { isRecord } from "../../basics/records.js";
import type { Settings } from "../../config/settings.js";
import { CONNECTION, NETWORK, surfaceNamed, UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import type { Disk } from "../../paths/disk.js";
import type { Place } from "../../paths/place.js";
import { shellPlace } from "../../paths/shell-path.js";
import { expandHome } from "../../paths/syntax.js";
import { analyseShell } from "../../shell/analyse.js";
import type {
  Direction,
  ShellAnalysis,
  ShellCommand,
  ShellFile,
  TreeAccess as ShellTree,
  Span,
  Unreadable,
} from "../../shell/types.js";
import { type HashedName, hashedName } from "../checks/mcp-hash.js";
import type { PolicyOptions } from "../types.js";
import { withReopened } from "./descriptors.js";
import { type HostAccess, hostsIn } from "./hosts.js";
import { builtInTargets, isPiMcpTool, isResourceTool, proxyTargets } from "./mcp.js";
import { accessesInInput } from "./tool-input.js";

/** One simple command of a shell call. */
export type CommandAccess = {
  kind: "command";
  surface: string;
  command: ShellCommand;
  /** Whether the call runs anything besides wrappers and harmless commands such as `cd`. */
  hasRealCommand: boolean;
};

export type FileAccess = {
  kind: "file";
  place: Place;
  direction: Direction;
  /** The file tool that opens it, if one does. */
  tool?: string;
  /** These three are for a file that a shell command names. */
  analysis?: ShellAnalysis;
  span?: Span;
  effect?: ShellFile["effect"];
};

/** The files in a directory that a shell command walks. */
export type TreeAccess = ShellTree & { kind: "tree"; root: Place };

/** A call to an MCP server, under every name that a rule may know it by. */
export type McpAccess = { kind: "mcp"; names: readonly string[]; hashed?: HashedName };

/** Listing or reading the resources of these MCP servers. */
export type ResourceAccess = { kind: "mcp-resources"; tool: string; servers: readonly string[] };

export type Access =
  | TreeAccess
  | CommandAccess
  | FileAccess
  /** The whole text of a shell call: one that has no command (`x=1`), or else one that is partly unreadable. */
  | { kind: "script"; surface: string; text: string; hasCommands: boolean }
  | HostAccess
  | McpAccess
  | ResourceAccess
  | { kind: "skill"; name: string }
  /** The use of a tool, whatever its input. */
  | { kind: "tool"; name: string }
  /** The use of a tool that the `shellTools` setting has us check as bash. */
  | { kind: "shell-tool"; name: string }
  /** A part of the call that may do anything. */
  | { kind: "unreadable"; surface: string; text: string; span?: Span; cause: Omit<Unreadable, "span"> };

export type CallAccesses = {
  accesses: Access[];
  /** The text of a shell call, which the spans point into. */
  command?: string;
};

export type CallContext = { settings: Settings; options: PolicyOptions };

type Input = Record<string, unknown>;

const missingField = (surface: string, field: string): Access => ({
  kind: "unreadable",
  surface,
  text: "*",
  cause: { kind: "unreadable", detail: `its "${field}" is not a string` },
});

function shellAccesses(tool: string, input: Input, disk: Disk, context: CallContext): CallAccesses {
  const { commandArgument = "command", workdirArgument } = context.settings.shellTools[tool] ?? {};
  const surface = tool === "powershell" ? tool : "bash";
  const ownName: Access[] = tool === surface ? [] : [{ kind: "shell-tool", name: tool }];
  const text = input[commandArgument];
  if (typeof text !== "string")
    return { accesses: [{ kind: "tool", name: surface }, ...ownName, missingField(surface, commandArgument)] };

  const directory = workdirArgument && input[workdirArgument];
  const workdir = typeof directory === "string" ? expandHome(directory, disk.home, disk.platform) : undefined;
  const declared = context.settings.commandEffects;
  const analysis = analyseShell(text, disk, { dialect: surface, workdir, declared });
  const { commands, files, trees, hosts, unreadable } = analysis;
  const hasCommands = commands.length > 0;
  const hasRealCommand = commands.some(({ role }) => role !== "harmless" && role !== "wrapper");

  const script: Access = { kind: "script", surface, text, hasCommands };
  const accesses: Access[] = hasCommands ? ownName : [script, ...ownName];
  for (const command of commands) accesses.push({ kind: "command", surface, command, hasRealCommand });
  if (hasCommands && unreadable.length > 0) accesses.push(script);
  for (const { kind, detail, span } of unreadable)
    accesses.push({
      kind: "unreadable",
      surface,
      text: text.slice(span.start, span.end),
      span,
      cause: { kind, detail },
    });
  for (const { path, typed, outside, span, direction, effect } of withReopened(files))
    accesses.push({ kind: "file", place: shellPlace(disk, path, typed, outside), direction, span, effect, analysis });
  for (const tree of trees) {
    const root = shellPlace(disk, tree.path, tree.isTypedFromProject ? tree.typed : undefined);
    // To remove or move a link leaves alone what it leads to, unless a slash follows its name.
    const isOnlyLink =
      tree.isChange && disk.kind(root.path) === "link" && !/[\\/]\.?$/.test(tree.typed) && !tree.selection.follows;
    if (root.isDirectory && !isOnlyLink) accesses.push({ ...tree, kind: "tree", root });
  }
  for (const { address, port, span } of hosts)
    for (const host of hostsIn(address, port)) accesses.push({ kind: "host", host, span });
  return { accesses, command: text };
}

function fileToolAccesses(tool: string, direction: Direction, input: Input, disk: Disk): Access[] {
  // Without a path, the tools that search start from the working directory.
  const path = input.path ?? (surfaceNamed(tool).tool?.needsValue ? undefined : "");
  if (typeof path !== "string") return [{ kind: "tool", name: tool }, missingField(tool, "path")];
  return toolPlaces(disk, tool, path).map((place) => ({ kind: "file", place, direction, tool }));
}

function connectionAccesses({ url }: Input): Access[] {
  const hosts = typeof url === "string" ? hostsIn(url, "443") : [];
  return hosts.length > 0
    ? hosts.map((host) => ({ kind: "host", host, isConfined: true }))
    : [missingField(NETWORK, "url")];
}

function namedAccess(tool: string, input: Input, { mcpServers = [] }: PolicyOptions): Access {
  if (tool === "mcp") return { kind: "mcp", names: proxyTargets(input, mcpServers) };
  if (isPiMcpTool(tool))
    return { kind: "mcp", names: builtInTargets(tool, mcpServers), hashed: hashedName(tool, mcpServers) };
  if (isResourceTool(tool)) {
    // Pi trims the name, and with none it lists every server.
    const server = typeof input.server === "string" ? input.server.trim() : "";
    return { kind: "mcp-resources", tool, servers: server ? [server] : mcpServers };
  }
  if (tool === "skill" && typeof input.name === "string") return { kind: "skill", name: input.name };
  return { kind: "tool", name: tool };
}

export function listAccesses(call: ToolCall, disk: Disk, context: CallContext): CallAccesses {
  const { tool } = call;
  if (typeof tool !== "string") throw new TypeError("a call needs the name of its tool");
  const { settings, options } = context;
  const input = isRecord(call.input) ? call.input : {};
  if (tool === CONNECTION) return { accesses: connectionAccesses(input) };
  const surface = surfaceNamed(tool);
  if (surface.tool?.direction) return { accesses: fileToolAccesses(tool, surface.tool.direction, input, disk) };
  if (surface.matches === "command" || tool === UNCONFINED_TOOL || Object.hasOwn(settings.shellTools, tool))
    return shellAccesses(tool, input, disk, context);
  const inInput = accessesInInput(call, disk, options);
  // The rule on a tool named `network` is that surface's `*`, which a rule on the host may override.
  const isDecidedByHost = inInput.some((access) => access.kind === "host" && access.isNetworkTool);
  return { accesses: isDecidedByHost ? inInput : [namedAccess(tool, input, options), ...inInput] };
}
