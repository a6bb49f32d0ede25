// Claude Code, as its hooks show it.
import { isRecord } from "../basics/records.js";
import { quoteIfNeeded } from "../basics/shell-quote.js";
import type { Machine } from "../paths/disk.js";
import { absolutePath, childPath } from "../paths/syntax.js";
import { COMMON_EVENTS, type Fields, type HookedAgent, type Translation, textAt, userPath } from "./hook-protocol.js";

const onFile =
  (tool: string, key: string): Translation =>
  (input) => ({ tool, input: { ...input, path: textAt(input, key) } });

const inShell =
  (tool: string): Translation =>
  (input) => ({ tool, input: { ...input, command: textAt(input, "command") } });

/** The modes that show none of a file's lines. Any other, known or not, is taken to show them. */
const WITHOUT_LINES = new Map([
  ["files_with_matches", "-l"],
  ["count", "-c"],
]);

/** The search that `Grep` runs. Its reach is checked as any other's, and the way round a deny is this with exclusions. */
function ripgrepFor(input: Fields, path: string): string {
  // A comma parts two globs, but not within braces.
  const globs = textAt(input, "glob", "")
    .split(/\s+/)
    .flatMap((glob) => (/\{.*\}/.test(glob) ? glob : glob.split(",")));
  const type = textAt(input, "type", "");
  const words = [
    ...["rg", "--hidden", WITHOUT_LINES.get(textAt(input, "output_mode", "files_with_matches")) ?? "-n"],
    ...(input["-i"] ? ["-i"] : []),
    ...(input.multiline ? ["-U"] : []),
    ...(type ? ["--type", type] : []),
    ...["!.git", ...globs].flatMap((glob) => (glob ? ["--glob", glob] : [])),
    ...["-e", textAt(input, "pattern"), "--", path],
  ];
  return words.map(quoteIfNeeded).join(" ");
}

const TOOLS: HookedAgent["tools"] = {
  Bash: inShell("bash"),
  PowerShell: inShell("powershell"),
  Monitor: (input, scene) => ("command" in input ? inShell("bash")(input, scene) : { tool: "Monitor", input }),
  Read: onFile("read", "file_path"),
  Write: onFile("write", "file_path"),
  Edit: onFile("edit", "file_path"),
  MultiEdit: onFile("edit", "file_path"),
  NotebookEdit: onFile("edit", "notebook_path"),
  Grep(input) {
    const path = textAt(input, "path", "") || ".";
    return { tool: "grep", input: { path, command: ripgrepFor(input, path) } };
  },
  Glob(input, { platform, cwd }) {
    // The pattern may lead anywhere, as `/etc/*` does.
    const start = /^[^*?[{]*[\\/]/.exec(textAt(input, "pattern"))?.[0] ?? "";
    const path = textAt(input, "path", "") || ".";
    const isMoved = start !== "" && !path.startsWith("~");
    return {
      tool: "find",
      input: { path: isMoved ? absolutePath(start, absolutePath(path, cwd, platform), platform) : path },
    };
  },
  Skill: (input) => ({ tool: "skill", input: { name: textAt(input, "skill").trim().replace(/^\//, "") } }),
  ReadMcpResourceTool: (input) => ({ tool: "read_mcp_resource", input }),
  ListMcpResourcesTool: (input) => ({ tool: "list_mcp_resources", input }),
};

const MANAGED: Partial<Record<Machine["platform"], string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** The folder of an administrator's settings. */
export const managedFolder = ({ platform }: Machine): string => MANAGED[platform] ?? "/etc/claude-code";

export const CLAUDE: HookedAgent = {
  id: "claude",
  name: "Claude Code",
  folder: ".claude",
  folderVariable: "CLAUDE_CONFIG_DIR",
  hooksFile: (machine) => userPath(CLAUDE, machine, "settings.json"),
  events: [
    ...COMMON_EVENTS,
    { name: "PostToolUseFailure", moment: "failure", blocks: false, hasMatcher: true },
    { name: "PostToolBatch", moment: "sending", blocks: true, hasMatcher: false },
    { name: "PreCompact", moment: "summary", blocks: false, hasMatcher: false },
  ],
  // An agent's file may set its permission mode, and hooks of its own.
  settings: ["settings.json", "settings.local.json", "hooks", "agents"],
  moreSettings: (machine) => [
    machine.agentFolders?.claude
      ? userPath(CLAUDE, machine, ".claude.json")
      : childPath(machine.home, ".claude.json", machine.platform),
    userPath(CLAUDE, machine, "plugins"),
    managedFolder(machine),
  ],
  infrastructure: (machine, { transcript }) => [
    ...["skills", "plugins", "commands", "agents", "plans", "CLAUDE.md"].map((name) => userPath(CLAUDE, machine, name)),
    // These hold the output that was too long, and that of commands in the background.
    ...(transcript?.endsWith(".jsonl") ? [transcript.slice(0, -".jsonl".length)] : []),
    ...[machine.tmpDir ?? "/tmp", ...(machine.uid === undefined ? [] : ["/tmp"])].map((folder) =>
      childPath(folder, machine.uid === undefined ? "claude" : `claude-${machine.uid}`, machine.platform),
    ),
  ],
  records: "projects",
  tools: TOOLS,
  housekeeping: (
    "ToolSearch AskUserQuestion EnterPlanMode ExitPlanMode TodoWrite TaskCreate TaskGet TaskList TaskUpdate " +
    "TaskOutput TaskStop ListAgents ReportFindings"
  ).split(" "),
  passiveTools: "Agent Task Workflow SendMessage ScheduleWakeup WebFetch WebSearch".split(" "),
  projectOf: (event, variables) => variables.CLAUDE_PROJECT_DIR || textAt(event, "cwd"),
  canAsk: true,
  mayAllow: ({ tool_input: input, permission_mode: mode }) =>
    mode !== "plan" && isRecord(input) && !input.dangerouslyDisableSandbox,
  replacing: (result, note) => ({
    hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: result, additionalContext: note },
  }),
  // It takes another result only in the tool's own shape, and none for a call that failed. But it can be stopped in time.
  withholding: (reason) => ({
    continue: false,
    stopReason: `${reason} The turn was stopped before the model saw it. A message or /btw would send it, so first use /clear, or /rewind and "Restore conversation".`,
  }),
};
