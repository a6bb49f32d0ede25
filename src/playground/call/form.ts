// The fields that hold the call, and the mode that it is tried in.

import { isMode } from "../../config/modes.js";
import type { Settings } from "../../config/settings.js";
import { FILE_TOOLS, NETWORK, SHELL_TOOLS } from "../../config/surfaces.js";
import { isDirectMcpTool, isMcpTool, isResourceTool } from "../../policy/access/mcp.js";
import type { Desk } from "../desk.js";
import { button, byId, element, field, fill, setValue } from "../dom.js";
import { EXAMPLES } from "../examples.js";
import { MODE_WORDS } from "../glossary.js";
import type { Setup } from "../setup.js";
import { type InputKind, kindOf } from "./typed-call.js";

// What the page tells a person to type for each kind of tool.

type Hint = { label?: string; text: string; examples: readonly [string, ...string[]] };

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

function hintFor(tool: string, kind: InputKind): Hint {
  if (tool === "powershell") return POWERSHELL;
  if (tool === "grep" || tool === "find" || tool === "ls") return DIRECTORY;
  if (isResourceTool(tool)) return RESOURCES;
  return isDirectMcpTool(tool) ? MCP_INPUT : HINTS[kind];
}

const TOOLS = [...SHELL_TOOLS, ...FILE_TOOLS, NETWORK, "mcp", "skill"];
const OTHER = "other…";
const VALUE_NAME = "Command or path";

const typedServers = (): string[] => field("mcp-servers").value.match(/[^\s,]+/g) ?? [];

/** What a person has typed stays. One of our own examples gives way to one for the new tool. */
function valueFor(tool: string, { tool: old, value }: Setup): string {
  const [before, after] = [hintFor(old, kindOf(old, {})), hintFor(tool, kindOf(tool, {}))];
  const isOurs = before.examples.includes(value) || EXAMPLES.some((example) => example.value === value);
  return isOurs && before !== after ? after.examples[0] : value;
}

export function bindForm({ draft, change }: Desk): void {
  const changeOptions = (options: Setup["options"]): void =>
    change({ options: { ...draft().setup.options, ...options } });
  fill(byId("tool"), ...[...TOOLS, OTHER].map((tool) => new Option(tool)));
  byId("tool").onchange = () => {
    const tool = field("tool").value === OTHER ? "web_fetch" : field("tool").value;
    change({ tool, value: valueFor(tool, draft().setup) });
  };
  byId("tool-name").oninput = () => change({ tool: field("tool-name").value });
  byId("value").oninput = () => change({ value: field("value").value });
  byId("value").onkeydown = (event) => {
    // People press Enter to ask for the answer, which is already there.
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) event.preventDefault();
  };
  byId("mcp-servers").oninput = () => changeOptions({ mcpServers: typedServers() });
  const modes = Object.entries(MODE_WORDS).map(([mode, title]) => Object.assign(new Option(mode), { title }));
  fill(byId("mode"), new Option("default", ""), ...modes);
  byId("mode").onchange = () => {
    const { value } = field("mode");
    changeOptions({ mode: isMode(value) ? value : undefined, autoApprove: undefined });
  };
}

function showHint(tool: string, settings: Settings | undefined, { change }: Desk): void {
  const { label, text, examples } = hintFor(tool, kindOf(tool, settings?.shellTools ?? {}));
  fill(byId("value-label"), label ?? VALUE_NAME);
  byId("value").ariaLabel = label ? `${label} (${VALUE_NAME})` : null;
  // Building the examples again would take the focus from the one that was just chosen.
  if (byId("value-hint").textContent === [text, ...examples].join(" ")) return;
  const choices = examples.map((value) => button("example", () => change({ value }), element("code", "", value)));
  fill(byId("value-hint"), text, ...choices.flatMap((choice) => [" ", choice]));
}

/** `settings` are missing if the policy could not be compiled. */
export function showForm(desk: Desk, settings: Settings | undefined): void {
  const { tool, value, options } = desk.draft().setup;
  const { mode, autoApprove, mcpServers = [] } = options;
  // A name such as `read_file` passes through `read` as it is typed.
  const isOther = !TOOLS.includes(tool) || document.activeElement === byId("tool-name");
  setValue("tool", isOther ? OTHER : tool);
  byId("other-tool").hidden = !isOther;
  if (isOther) setValue("tool-name", tool);
  setValue("value", value);
  showHint(tool.trim(), settings, desk);
  byId("servers").hidden = !isMcpTool(tool.trim());
  if (String(typedServers()) !== String(mcpServers)) setValue("mcp-servers", mcpServers.join(", "));
  setValue("mode", autoApprove && mode !== "plan" ? "auto" : (mode ?? ""));
}
