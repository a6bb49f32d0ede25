// Input with a wrong field still gets a decision, but on another call than the one that was meant: without "tool", an
// `mcp` call only lists the servers, and without "path", `grep` searches the project.
import { isRecord } from "../../basics/records.js";
import { NETWORK } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import { isResourceTool } from "../../policy/access/mcp.js";
import { type Known, kindOf } from "./typed-call.js";

/** `deciding` fields hold text. A tool with `others` can do without them, so there a field that is in neither is a slip. */
type Fields = { deciding: readonly string[]; others?: readonly string[]; example: object };

const IN_DIRECTORY: Fields = {
  deciding: ["path"],
  others: ["pattern", "glob", "ignoreCase", "literal", "context", "limit"],
  example: { path: "src" },
};

const RESOURCES: Fields = { deciding: ["server", "uri"], others: ["cursor"], example: { server: "github" } };

const BY_TOOL: Record<string, Fields> = {
  grep: IN_DIRECTORY,
  find: IN_DIRECTORY,
  ls: IN_DIRECTORY,
  mcp: {
    deciding: ["tool", "server", "connect", "describe", "search"],
    others: ["args", "arguments", "action", "regex", "includeSchemas", "limit", "offset"],
    example: { server: "github", tool: "delete_repo", args: {} },
  },
  skill: { deciding: ["name"], example: { name: "deploy" } },
  [NETWORK]: { deciding: ["url", "urls", "uri", "uris"], example: { url: "https://example.com" } },
};

function fieldsOf(tool: string, { shellTools }: Known): Fields | undefined {
  const kind = kindOf(tool, shellTools);
  const command = shellTools[tool]?.commandArgument ?? "command";
  if (kind === "command") return { deciding: [command], example: { [command]: "git push" } };
  if (Object.hasOwn(BY_TOOL, tool)) return BY_TOOL[tool];
  if (kind === "path") return { deciding: ["path"], example: { path: ".env" } };
  return isResourceTool(tool) ? RESOURCES : undefined;
}

/** Two sentences, if the call's input does not fit its tool. Another extension's tool may have any fields. */
export function misfitOf({ tool, input }: ToolCall, known: Known): string | undefined {
  const fields = fieldsOf(tool, known);
  if (!fields) return undefined;
  const { deciding, others, example } = fields;
  const given = Object.entries(isRecord(input) ? input : {});
  const isText = (value: unknown): boolean =>
    (tool === NETWORK ? [value].flat() : [value]).every((each) => typeof each === "string");
  const [stray] = given.find(([key]) => others && !deciding.includes(key) && !others.includes(key)) ?? [];
  const [notText] = given.find(([key, value]) => deciding.includes(key) && !isText(value)) ?? [];
  const advice = `Its input is like ${JSON.stringify(example)}.`;
  if (stray !== undefined) return `${tool} has no field ${JSON.stringify(stray)}. ${advice}`;
  if (notText !== undefined) return `${tool} needs text in "${notText}". ${advice}`;
  return others || given.some(([key]) => deciding.includes(key))
    ? undefined
    : `${tool} needs the field "${deciding[0]}". ${advice}`;
}
