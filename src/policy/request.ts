// What a tool call would do, in the terms that rules speak of. No rule is looked at here.

import { isRecord } from "../basics/records.js";
import type { Settings } from "../config/settings.js";
import { FILE_TOOLS, READ_TOOLS, SHELL_TOOLS } from "../config/surfaces.js";
import type { ToolCall } from "../config/types.js";
import type { Disk } from "../paths/disk.js";
import type { Place } from "../paths/place.js";
import { shellPlace } from "../paths/shell-path.js";
import { expandHome } from "../paths/syntax.js";
import { foreignPlace, toolPlace } from "../paths/tool-path.js";
import { analyseShell } from "../shell/analyse.js";
import type { DeclaredEffect, FileAccess, ShellCommand, Span, Unreadable } from "../shell/types.js";
import { builtInTargets, isMcpTool, proxyTargets } from "./mcp.js";
import type { PolicyOptions } from "./types.js";

export type FileUse = Pick<FileAccess, "direction" | "effect"> & {
  place: Place;
  span?: Span;
  /** The file tool that opens it. */
  tool?: string;
};

export type Request = {
  files: FileUse[];
  /** The call's own surface, and the values that its rules are matched against. */
  surface: string;
  values: string[];
  /** The name of a tool that `shellTools` has checked as bash. A deny on that name still holds. */
  alias?: string;
  shell?: { text: string; commands: ShellCommand[] };
  unreadable: (Omit<Unreadable, "span"> & { span?: Span })[];
};

export type RequestContext = { settings: Settings; options: PolicyOptions; declared: DeclaredEffect | undefined };

/** Where tools other than Pi's own put their paths. */
const PATH_FIELDS = ["path", "paths", "file_path", "filePath"];

const lacking = (surface: string, field: string): Request => ({
  files: [],
  surface,
  values: ["*"],
  unreadable: [{ kind: "unreadable", detail: `its "${field}" is not a string` }],
});

function shellRequest(tool: string, input: Record<string, unknown>, disk: Disk, context: RequestContext): Request {
  const { commandArgument = "command", workdirArgument } = context.settings.shellTools[tool] ?? {};
  const dialect = tool === "powershell" ? tool : "bash";
  const text = input[commandArgument];
  if (typeof text !== "string") return lacking(dialect, commandArgument);
  const directory = workdirArgument && input[workdirArgument];
  const workdir = typeof directory === "string" ? expandHome(directory, disk.home, disk.platform) : undefined;
  const { commands, files, unreadable } = analyseShell(text, disk, { dialect, workdir, declared: context.declared });
  return {
    files: files.map(({ path, typed, span, direction, effect }) => ({
      place: shellPlace(disk, path, typed),
      span,
      direction,
      effect,
    })),
    surface: dialect,
    values: commands.length === 0 ? [text] : [],
    shell: { text, commands },
    unreadable,
  };
}

function fileToolRequest(tool: string, input: Record<string, unknown>, disk: Disk): Request {
  const reads = READ_TOOLS.includes(tool);
  // Without a path, the tools that search start from the working directory.
  const path = input.path ?? (reads && tool !== "read" ? "" : undefined);
  if (typeof path !== "string") return lacking(tool, "path");
  const direction = reads ? "read" : tool === "write" ? "write" : "both";
  return {
    files: [{ place: toolPlace(disk, tool, path), direction, tool }],
    surface: tool,
    values: [],
    unreadable: [],
  };
}

function proxyArguments({ arguments: given, args }: Record<string, unknown>): unknown {
  const value = given ?? args;
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    // The proxy refuses such a call too.
    return undefined;
  }
}

function otherRequest(
  call: ToolCall,
  input: Record<string, unknown>,
  disk: Disk,
  { options }: RequestContext,
): Request {
  const { tool } = call;
  const fields = tool === "mcp" ? proxyArguments(input) : input;
  const extracted = options.pathOf?.(call);
  const paths = extracted ?? (isRecord(fields) ? PATH_FIELDS.flatMap((field) => fields[field]) : []);
  const files = [paths]
    .flat()
    .flatMap((path): FileUse[] =>
      typeof path === "string" && path.trim() !== "" ? [{ place: foreignPlace(disk, path), direction: "both" }] : [],
    );
  const servers = options.mcpServers ?? [];
  if (!isMcpTool(tool)) {
    return {
      files,
      surface: tool,
      values: [tool === "skill" && typeof input.name === "string" ? input.name : "*"],
      unreadable: [],
    };
  }
  return {
    files,
    surface: "mcp",
    values: tool === "mcp" ? proxyTargets(input, servers) : builtInTargets(tool, servers),
    unreadable: [],
  };
}

export function readCall(call: ToolCall, disk: Disk, context: RequestContext): Request {
  const { tool } = call;
  if (typeof tool !== "string") throw new TypeError("a call needs the name of its tool");
  const input = isRecord(call.input) ? call.input : {};
  if (FILE_TOOLS.includes(tool)) return fileToolRequest(tool, input, disk);
  if (SHELL_TOOLS.includes(tool)) return shellRequest(tool, input, disk, context);
  if (Object.hasOwn(context.settings.shellTools, tool))
    return { ...shellRequest(tool, input, disk, context), alias: tool };
  return otherRequest(call, input, disk, context);
}
