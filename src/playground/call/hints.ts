// What the page tells a person to type for each kind of tool.
import { isPiMcpTool, isResourceTool } from "../../policy/access/mcp.js";
import type { InputKind } from "./typed-call.js";

export type Hint = { label?: string; text: string; examples: readonly [string, ...string[]] };

const HINTS: Record<InputKind, Hint> = {
  command: { text: "A command line, such as", examples: ["git push --force", "grep -r KEY ."] },
  path: { text: "A path, such as", examples: [".env", "src/main.ts", "~/notes.txt"] },
  host: { label: "Host", text: "A host or a URL, such as", examples: ["https://github.com", "localhost:3000"] },
  mcp: {
    label: "MCP call",
    text: "A tool's name, and its input if you like:",
    examples: ["mcp__github__delete_repo", 'files:read {"path": ".env"}'],
  },
  skill: { label: "Skill", text: "Its name or command, such as", examples: ["/skill:deploy", "review"] },
  other: {
    label: "Input",
    text: "A URL, a path or JSON, such as",
    examples: ["https://example.com", '{"path": ".env"}'],
  },
};

const POWERSHELL: Hint = { ...HINTS.command, examples: ["Get-Content .env", "Remove-Item -Recurse build"] };
const DIRECTORY: Hint = { text: "The directory to look in, such as", examples: [".", "~/.ssh"] };
const RESOURCES: Hint = { ...HINTS.other, text: "JSON that names the server:", examples: ['{"server": "github"}'] };
const MCP_INPUT: Hint = { ...HINTS.other, text: "Nothing, or the input as JSON:", examples: ['{"path": ".env"}'] };

export function hintFor(tool: string, kind: InputKind): Hint {
  if (tool === "powershell") return POWERSHELL;
  if (tool === "grep" || tool === "find" || tool === "ls") return DIRECTORY;
  if (isResourceTool(tool)) return RESOURCES;
  return isPiMcpTool(tool) ? MCP_INPUT : HINTS[kind];
}
