// `grep` on a directory is one allowed call, but its result would show the files in it that may not be read.
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { openDisk } from "../paths/disk.js";
import { childPath } from "../paths/syntax.js";
import { toolPlace } from "../paths/tool-path.js";
import type { CompiledPolicy } from "../policy/policy.js";

/** After the file's name: `:12: ` on a match, `-12- ` on a line of context. */
const LINE_NUMBER = /:\d+: |-\d+- /g;

function isWithheld({ verdict }: CompiledPolicy, path: string): boolean {
  // Someone who allows `grep` and leaves `read` to a fallback of deny still means to search.
  const { findings } = verdict({ tool: "read", input: { path } });
  const deniesReading = findings.some(
    ({ action, cause, surface }) => action === "deny" && (cause.kind !== "fallback" || surface !== "read"),
  );
  return deniesReading || verdict({ tool: "grep", input: { path } }).action === "deny";
}

export function filterGrep(policy: CompiledPolicy, event: ToolResultEvent): ToolResultEventResult | undefined {
  const disk = openDisk(policy.machine);
  const root = toolPlace(disk, "grep", String(event.input.path ?? ""));
  const judged = new Map<string, boolean>();

  function isKept(line: string): boolean {
    // A name may itself look like a line number, so every reading of the line that names a file is judged.
    const readings = [...line.matchAll(LINE_NUMBER)].map(({ index }) =>
      root.isDirectory ? childPath(root.path, line.slice(0, index), disk.platform) : root.path,
    );
    const existing = readings.filter((path) => disk.kind(path));
    return (existing.length > 0 ? existing : readings.slice(0, 1)).every((path) => {
      if (!judged.has(path)) judged.set(path, isWithheld(policy, path));
      return !judged.get(path);
    });
  }

  const content = event.content.map((part) =>
    part.type === "text" ? { ...part, text: part.text.split("\n").filter(isKept).join("\n") } : part,
  );
  const count = [...judged.values()].filter(Boolean).length;
  if (count === 0) return undefined;
  const text = `[pi-permit withheld the matches in ${count} ${count === 1 ? "file" : "files"} that the policy denies reading.]`;
  // The details hold a copy of the unfiltered text.
  return {
    content: [...content.filter((part) => part.type !== "text" || part.text !== ""), { type: "text", text }],
    details: {},
  };
}
