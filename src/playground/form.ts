// The fields that hold a setup: the file in the editor, the call, and the machine.
import { FILE_TOOLS, SHELL_TOOLS } from "../config/surfaces.js";
import { ownerOf } from "../policy/compose.js";
import { OWNER_NOTES } from "../report/files.js";
import { oneLine } from "../report/printable.js";
import { byId, counted, field, fill, setValue } from "./dom.js";
import { machineOf } from "./machine.js";
import { baseName, editedSource, PLATFORMS, type Setup, type Source } from "./setup.js";

const TOOLS = [...SHELL_TOOLS, ...FILE_TOOLS, "network", "mcp", "skill"];
const OTHER = "other…";
const MACHINE_FIELDS = ["home", "cwd", "disk"] as const;

const scopeOf = (source: Source): string => [source.scope, OWNER_NOTES[ownerOf(source)]].filter(Boolean).join(", ");

export function bindForm(current: () => Setup, change: (changes: Partial<Setup>) => void): void {
  fill(byId("tool"), ...[...TOOLS, OTHER].map((tool) => new Option(tool)));
  byId("tool").onchange = () => change({ tool: field("tool").value === OTHER ? "web_fetch" : field("tool").value });
  byId("tool-name").oninput = () => change({ tool: field("tool-name").value });
  byId("value").oninput = () => change({ value: field("value").value });
  byId("source").onchange = () => change({ editing: Number(field("source").value) });
  for (const platform of PLATFORMS) byId(platform).onchange = () => change({ platform });
  for (const name of MACHINE_FIELDS) {
    byId(name).oninput = () => {
      const setup = current();
      change({ machines: { ...setup.machines, [setup.platform]: { ...machineOf(setup), [name]: field(name).value } } });
    };
  }
}

export function showForm(setup: Setup): void {
  const { tool, platform, options } = setup;
  // A name such as `read_file` passes through `read` as it is typed.
  const isOther = !TOOLS.includes(tool) || document.activeElement === byId("tool-name");
  setValue("tool", isOther ? OTHER : tool);
  byId("other-tool").hidden = !isOther;
  if (isOther) setValue("tool-name", tool);
  setValue("value", setup.value);
  field(platform).checked = true;
  const machine = machineOf(setup);
  for (const name of MACHINE_FIELDS) setValue(name, machine[name]);
  fill(byId("machine-summary"), oneLine(machine.cwd));
  const carried = [
    options.approvals?.length && counted(options.approvals.length, "approval"),
    options.mcpServers?.length && counted(options.mcpServers.length, "MCP server"),
    options.mode && `${options.mode} mode`,
    options.autoApprove && "auto-approve",
  ].filter(Boolean);
  fill(byId("carried"), carried.length > 0 && `From Pi, and in force here: ${carried.join(", ")}.`);
}

export function showFile(setup: Setup, show: (name: string) => string): void {
  const { sources, editing, title } = setup;
  const source = editedSource(setup);
  const isSeveral = sources.length > 1;
  fill(byId("source"), ...sources.map(({ name }, index) => new Option(show(name), String(index))));
  setValue("source", String(editing));
  byId("source").hidden = !isSeveral;
  fill(byId("title"), !isSeveral && oneLine(title === source.name ? show(title) : title));
  fill(
    byId("origin"),
    (source.name !== baseName(source.name) || isSeveral || ownerOf(source) !== "trusted") &&
      `Editing a copy of ${oneLine(source.name, 500)} (${scopeOf(source)}).${isSeveral ? " The other files count too." : ""}`,
  );
}
