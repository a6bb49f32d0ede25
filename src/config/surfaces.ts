import type { ToolCall } from "./types.js";

export const READ_TOOLS: readonly string[] = ["read", "grep", "find", "ls"];
export const FILE_TOOLS: readonly string[] = [...READ_TOOLS, "write", "edit"];
export const SHELL_TOOLS: readonly string[] = ["bash", "powershell"];

/** The surfaces that judge a file whichever tool touches it. Each has a `_read` and a `_write` form. */
export const CROSS_TOOL_SURFACES: readonly string[] = ["path", "external_directory"];
export const DIRECTED_SURFACES: readonly string[] = CROSS_TOOL_SURFACES.flatMap((gate) => [
  `${gate}_read`,
  `${gate}_write`,
]);

export const isCrossTool = (surface: string): boolean =>
  CROSS_TOOL_SURFACES.includes(surface) || DIRECTED_SURFACES.includes(surface);

/** The surfaces whose tables hold a surface's rules: a bare gate stands for both of its directions. */
export const tablesOf = (surface: string): string[] =>
  CROSS_TOOL_SURFACES.includes(surface) ? [`${surface}_read`, `${surface}_write`] : [surface];

const PATH_SURFACES: ReadonlySet<string> = new Set([...CROSS_TOOL_SURFACES, ...DIRECTED_SURFACES, ...FILE_TOOLS]);

export const BUILT_IN_SURFACES: readonly string[] = [...SHELL_TOOLS, ...PATH_SURFACES, "mcp", "skill"];

export function isPathSurface(surface: string): boolean {
  return PATH_SURFACES.has(surface);
}

/** The call that a tool and one value stand for, in `tests`, on the command line and in the playground. */
export function callFor(tool: string, value: string): ToolCall {
  const field = SHELL_TOOLS.includes(tool) ? "command" : tool === "skill" ? "name" : tool === "mcp" ? "tool" : "path";
  return { tool, input: { [field]: value } };
}

/** The same for what a person typed, where a tool that takes more than one value may have its input as JSON. */
export function callFromText(tool: string, text: string | undefined): ToolCall {
  const needsValue = [...SHELL_TOOLS, "read", "write", "edit", "skill"].includes(tool);
  if (text === undefined && needsValue) throw new Error(`${tool} needs a value, as in: bash "git status"`);
  if (text === undefined) return { tool, input: {} };
  if (needsValue || !text.startsWith("{")) return callFor(tool, text);
  try {
    return { tool, input: JSON.parse(text) };
  } catch (error) {
    throw new Error(`the input for ${tool} is not valid JSON: ${(error as Error).message}`);
  }
}
