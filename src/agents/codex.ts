// Codex, as its hooks show it.
import { COMMON_EVENTS, type HookedAgent, textAt, userPath } from "./hook-protocol.js";

/** The model is given the reason in place of the result. */
const instead = (reason: string): { decision: string; reason: string } => ({ decision: "block", reason });

export const CODEX: HookedAgent = {
  id: "codex",
  name: "Codex",
  folder: ".codex",
  folderVariable: "CODEX_HOME",
  hooksFile: (machine) => userPath(CODEX, machine, "hooks.json"),
  events: COMMON_EVENTS,
  settings: ["config.toml", "hooks.json", "hooks", "rules", "agents"],
  moreSettings: (machine) => [
    userPath(CODEX, machine, "plugins"),
    machine.platform === "win32" ? "C:\\ProgramData\\OpenAI\\Codex" : "/etc/codex",
  ],
  infrastructure: (machine) => ["skills", "plugins", "AGENTS.md"].map((name) => userPath(CODEX, machine, name)),
  records: "sessions",
  tools: {
    // It has this name whatever the shell is.
    Bash: (input, { platform }) => ({
      tool: platform === "win32" ? "powershell" : "bash",
      input: { command: textAt(input, "command") },
    }),
    apply_patch: (input) => ({ tool: "edit", input: { patch: textAt(input, "command") } }),
    view_image: (input) => ({ tool: "read", input: { path: textAt(input, "path") } }),
  },
  housekeeping: "update_plan request_user_input tool_search wait_agent close_agent".split(" "),
  passiveTools: ["spawn_agent", "send_input"],
  // An event's own `cwd` is the call's, which the model chooses.
  projectOf: (_event, _variables, started) => started,
  canAsk: false,
  // It takes an allow for a failure, unless that also rewrites the call.
  mayAllow: () => false,
  replacing: (result, note) => instead(`${typeof result === "string" ? result : JSON.stringify(result)}\n${note}`),
  withholding: instead,
};
