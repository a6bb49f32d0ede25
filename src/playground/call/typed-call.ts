// From what a person types to the call that Pi would see, and back.
import { surfaceMeant } from "../../analysis/mistakes/names.js";
import { messageOf } from "../../basics/errors.js";
import { isRecord } from "../../basics/records.js";
import type { Settings } from "../../config/settings.js";
import {
  CONNECTION,
  callFor,
  FILE_TOOLS,
  isAnyFileSurface,
  NETWORK,
  SHELL_TOOLS,
  UNCONFINED_TOOL,
} from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import { isDirectMcpTool, isResourceTool, sanitised } from "../../policy/access/mcp.js";
import { isPatch } from "../../programs/languages/patch.js";

/** What is typed for a tool. */
export type InputKind = "command" | "path" | "host" | "mcp" | "skill" | "other";

export type Known = Pick<Settings, "shellTools"> & { mcpServers: readonly string[] };

/** `note` warns of a way in which the answer may not be the one that was asked for. */
export type TypedCall = { call: ToolCall; note?: string };

export function kindOf(tool: string, shellTools: Known["shellTools"]): InputKind {
  if (FILE_TOOLS.includes(tool)) return "path";
  if (SHELL_TOOLS.includes(tool) || tool === UNCONFINED_TOOL || Object.hasOwn(shellTools, tool)) return "command";
  if (tool === NETWORK || tool === CONNECTION) return "host";
  return tool === "mcp" || tool === "skill" ? tool : "other";
}

/** `{ ls; }` is a command and `{a,b}.txt` a path, but neither starts with a key and a colon, or is `{}`. */
const JSON_START = /^\{\s*(\}$|("[^"]*"|'[^']*'|[\w-]+)\s*:)/;
const URL_START = /^([a-z][\w+.-]+:\/\/|www\.)/i;
const WEB_TOOL = /fetch|web|http|url|browse|navigate/i;
const LONGEST_MCP_NAME = 64;
/** Windows' "Copy as path" adds quotes, and a message may put a name or a URL in backticks or angle brackets. */
const WRAPPED = /^(?:"([^"]*)"|'([^']*)'|`([^`]*)`|<([^<>]*)>)$/;

function inputFrom(json: string): Record<string, unknown> {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new Error(`The input is not valid JSON: ${messageOf(error)}`);
  }
}

function needed(text: string, what: string): string {
  if (text === "") throw new Error(`Type ${what}.`);
  if (text.includes("\n")) throw new Error(`Type ${what} on one line.`);
  return text;
}

function directMcpCall(name: string, input: Record<string, unknown>): TypedCall {
  const call = { tool: sanitised(name), input };
  if (name.length <= LONGEST_MCP_NAME) return { call };
  return { call, note: "Pi cuts a name this long and ends it with a hash, so a wildcard may miss it there." };
}

/** A name, and perhaps the tool's own input after it. */
function mcpCall(text: string, { mcpServers }: Known): TypedCall {
  const start = text.indexOf("{");
  const args = start < 0 ? undefined : inputFrom(text.slice(start));
  const name = needed(start < 0 ? text : text.slice(0, start).trim(), "the MCP tool's name");
  if (isDirectMcpTool(name)) return directMcpCall(name, args ?? {});
  if (isResourceTool(name)) return { call: { tool: name, input: args ?? {} } };
  const tool = name.replace(/^([\w-]+)(?:\s*[:/.]\s*|\s+)(?=[\w-]+$)/, "$1:");
  const call = { tool: "mcp", input: { tool, ...(args && { args }) } };
  const hasServer = tool.includes(":") || mcpServers.some((server) => sanitised(tool).includes(sanitised(server)));
  if (hasServer) return { call };
  return {
    call,
    note: "Its server is not known, so rules on a server miss it. Write server:tool, or name the servers.",
  };
}

/** `/skill:deploy now`, `/deploy`, `deploy`, or the path of its `SKILL.md`. */
function skillName(text: string): string {
  const folder = /([^\\/]+)[\\/]SKILL\.md$/.exec(text)?.[1];
  return folder ?? needed(text.replace(/^\/?(skill:)?\s*/, "").split(/[ \n]/)[0] ?? "", "a skill's name");
}

/** Another extension's tool has fields of its own, so bare text is only taken where it is plain what it is. */
function otherInput(tool: string, text: string): Record<string, unknown> {
  if (text === "" || text === "*") return {};
  if (text.startsWith("{")) return inputFrom(text);
  if (isPatch(text)) return { input: text };
  const isPath = /^(~|\.{0,2}|[a-z]:)[\\/]|^\./i.test(text);
  if (text.includes("\n") || (/\s/.test(text) && !isPath))
    throw new Error(doubtAbout(tool) ?? 'Type a URL, a path, or the input as JSON, as in {"query": "some words"}.');
  return URL_START.test(text) || (!isPath && WEB_TOOL.test(tool) && /[.:]/.test(text)) ? { url: text } : { path: text };
}

function doubtAbout(tool: string): string | undefined {
  if (isAnyFileSurface(tool)) return `${tool} is a surface, and no tool. Try its rules with read or write.`;
  const meant = surfaceMeant(tool);
  return meant && `${tool} is taken for another extension's tool. Did you mean "${meant}"?`;
}

/** Throws with a sentence that says what to type. */
export function readCall(typedTool: string, typed: string, known: Known): TypedCall {
  const tool = typedTool.trim();
  if (tool === "") throw new Error("Name the tool.");
  // A space, a line break or quotes around `.env` are a slip, and would make it another file.
  const text = typed.trim().replace(WRAPPED, "$1$2$3$4");
  const kind = kindOf(tool, known.shellTools);
  if (kind === "other") {
    const input = otherInput(tool, text);
    return isDirectMcpTool(tool) ? directMcpCall(tool, input) : { call: { tool, input }, note: doubtAbout(tool) };
  }
  if (JSON_START.test(typed.trim())) return { call: { tool, input: inputFrom(text) } };
  // No skill or MCP tool has such a name, so it was meant for JSON.
  if ((kind === "skill" || kind === "mcp") && /^[[{]/.test(text))
    throw new Error("The input is not a JSON object. Type a name, or fields in braces.");
  switch (kind) {
    case "command":
      return { call: { tool, input: { [known.shellTools[tool]?.commandArgument ?? "command"]: typed } } };
    case "path":
      return { call: callFor(tool, needed(text, "a path")) };
    case "host":
      return { call: callFor(tool, needed(text, "a host or a URL")) };
    case "skill":
      return { call: callFor(tool, skillName(text)) };
    case "mcp":
      return mcpCall(text, known);
  }
}

export const isSameCall = (a: ToolCall, b: ToolCall): boolean =>
  JSON.stringify([a.tool, a.input]) === JSON.stringify([b.tool, b.input]);

/** What to type to get this very call: its one value if that is read back as it is, or else its input as JSON. */
export function textOf(call: ToolCall, known: Known): string {
  const [value = ""] = Object.values(isRecord(call.input) ? call.input : {});
  try {
    // A text field turns `\r` into `\n`.
    if (typeof value === "string" && !value.includes("\r") && isSameCall(readCall(call.tool, value, known).call, call))
      return value;
  } catch {
    // That value cannot be typed bare.
  }
  return JSON.stringify(call.input);
}
