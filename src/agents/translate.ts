// Another agent's calls become Pi's, and so the same accesses, so that one rule means the same for all of them.
import { FILE_TOOLS } from "../config/surfaces.js";
import type { ToolCall } from "../config/types.js";
import type { Disk } from "../paths/disk.js";
import { absolutePath, childPath } from "../paths/syntax.js";
import { type Access, type CallAccesses, shellAccesses } from "../policy/access/accesses.js";
import { isDirectMcpTool, sanitised } from "../policy/access/mcp.js";
import type { Agent, CallContext } from "../policy/agent.js";
import { patchedFiles } from "../programs/languages/patch.js";
import { type Fields, type HookedAgent, type Scene, userPath } from "./hook-protocol.js";
import { PI } from "./pi/agent.js";

export function translated({ tools }: HookedAgent, tool: string, input: Fields, scene: Scene): ToolCall {
  return (Object.hasOwn(tools, tool) ? tools[tool]?.(input, scene) : undefined) ?? { tool, input };
}

/** The agent as a decision knows it, for the calls that `translated` gives. */
export function agentFor(hooked: HookedAgent, scene: Scene): Agent {
  function accessesOf({ tool, input }: ToolCall, disk: Disk, context: CallContext): CallAccesses {
    const fields = input as Fields;
    const workdir = scene.cwd === disk.cwd ? undefined : scene.cwd;
    const inShell = (shell: string): CallAccesses => shellAccesses(shell, fields, disk, context.settings, workdir);
    function onFile(fileTool: string, typed: string): Access[] {
      const path = workdir && !typed.startsWith("~") ? absolutePath(typed, workdir, disk.platform) : typed;
      return PI.accessesOf({ tool: fileTool, input: { path } }, disk, context).accesses;
    }

    if (tool === "bash" || tool === "powershell") return inShell(tool);
    if (tool === "edit" && fields.path === undefined) return { accesses: patchAccesses(String(fields.patch), onFile) };
    if (tool === "grep") {
      const { accesses, command } = inShell("bash");
      const reach = accesses.filter(({ kind }) => kind === "tree" || kind === "unreadable");
      return { accesses: [...onFile(tool, String(fields.path)), ...reach], command };
    }
    if (FILE_TOOLS.includes(tool)) return { accesses: onFile(tool, String(fields.path)) };
    if (isDirectMcpTool(tool)) {
      // Here a name may hold hyphens, and it shows its server's.
      const options = { ...context.options, mcpServers: tool.split("__").slice(1, 2) };
      return PI.accessesOf({ tool: sanitised(tool), input }, disk, { ...context, options });
    }
    if (hooked.housekeeping.includes(tool)) return { accesses: [{ kind: "tool-name", name: tool }] };
    const { accesses } = PI.accessesOf({ tool, input }, disk, context);
    if (!hooked.passiveTools.includes(tool)) return { accesses };
    return {
      accesses: [{ kind: "tool", name: tool, delegates: true }, ...accesses.filter(({ kind }) => kind === "host")],
    };
  }

  const filesOn: Agent["filesOn"] = (machine) => {
    const files = PI.filesOn(machine);
    return {
      ...files,
      infrastructure: [
        childPath(machine.home, ".agents/skills", machine.platform),
        ...hooked.infrastructure(machine, scene),
      ],
      records: [...files.records, userPath(hooked, machine, hooked.records)],
    };
  };
  return { name: hooked.name, accessesOf, filesOn };
}

/** To update a file is an edit. To add, replace or remove one is a write. */
function patchAccesses(patch: string, onFile: (tool: string, path: string) => Access[]): Access[] {
  const files = patchedFiles(patch);
  if (files.length === 0) throw new Error("the patch names no file");
  return files.flatMap(({ name, use }) => onFile(use === "both" ? "edit" : "write", name));
}
