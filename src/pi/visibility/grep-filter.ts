// `grep` on a directory is one allowed call, but its result would show the files in it that may not be read.

import { toolPlaces } from "../../agents/pi/tool-path.js";
import type { ResultFilter } from "../../gate/steps.js";
import { type Disk, openDisk } from "../../paths/disk.js";
import { baseName, childPath, joinPath } from "../../paths/syntax.js";
import type { CompiledPolicy } from "../../policy/policy.js";

/** After the file's name: `:12: ` on a match, `-12- ` on a line of context. */
const LINE_NUMBER = /:\d+: |-\d+- /g;

function isWithheld({ decide }: CompiledPolicy, path: string): boolean {
  // Someone who allows `grep` and leaves `read` to a fallback of deny still means to search.
  const { checks } = decide({ tool: "read", input: { path } });
  const deniesReading = checks.some(
    ({ action, cause, surface }) => action === "deny" && (cause.kind !== "fallback" || surface !== "read"),
  );
  return deniesReading || decide({ tool: "grep", input: { path } }).action === "deny";
}

/** Like the search itself, it follows no links. */
function filesUnder(disk: Disk, path: string): string[] {
  if (disk.kind(path) !== "directory") return [path];
  return disk.list(path).flatMap((name) => filesUnder(disk, joinPath(path, name, disk.platform)));
}

/** Pi shows a backslash in a name as a slash. */
function withBackslashes(disk: Disk, directory: string, shown: string): string[] {
  return disk.list(directory).flatMap((name) => {
    const [start, path] = [name.replaceAll("\\", "/"), joinPath(directory, name, disk.platform)];
    if (shown === start) return [path];
    return shown.startsWith(`${start}/`) ? withBackslashes(disk, path, shown.slice(start.length + 1)) : [];
  });
}

/** Gives the files under `root` that Pi would show by a name. */
function fileFinder(disk: Disk, root: string): (shown: string) => string[] {
  let dotted: string[] | undefined;
  return (shown) => {
    const path = childPath(root, shown, disk.platform);
    if (shown.includes("/")) return disk.kind(path) ? [path] : withBackslashes(disk, root, shown);
    // Pi takes a path that starts with two dots for one outside the root, and shows its base name alone.
    dotted ??= disk
      .list(root)
      .filter((name) => name.startsWith(".."))
      .flatMap((name) => filesUnder(disk, joinPath(root, name, disk.platform)));
    return [...(disk.kind(path) ? [path] : []), ...dotted.filter((each) => baseName(each, disk.platform) === shown)];
  };
}

export const grepFilter: ResultFilter = (result, finished) => {
  const { tool, input } = finished.call;
  if (tool !== "grep") return result;
  const policy = finished.policy();
  const disk = openDisk(policy.machine);
  const roots = toolPlaces(disk, "grep", String((input as { path?: unknown }).path ?? "")).map((root) => ({
    ...root,
    find: fileFinder(disk, root.path),
  }));
  const withheld = new Map<string, boolean>();
  /** The lines since the last numbered one. They are the start of a name that holds line breaks. */
  let unnumbered = "";

  function filesOf(line: string): string[] {
    // A name may hold what looks like a line number, as `a:1: b.txt` does, so every file that the line could name counts.
    const names = [...line.matchAll(LINE_NUMBER)].map(({ index }) => line.slice(0, index));
    const start = unnumbered;
    unnumbered = names.length === 0 ? `${start}${line}\n` : "";
    const [first] = names;
    if (first === undefined) return [];
    const shown = start === "" ? names : [...names, ...names.map((name) => start + name)];
    const files = roots.flatMap(({ path, isDirectory, find }) => (isDirectory ? shown.flatMap(find) : [path]));
    return files.length > 0 ? files : roots.map(({ path }) => childPath(path, first, disk.platform));
  }

  function isKept(line: string): boolean {
    return filesOf(line).every((path) => {
      if (!withheld.has(path)) withheld.set(path, isWithheld(policy, path));
      return !withheld.get(path);
    });
  }

  const content = result.content.map((part) =>
    part.type === "text" ? { ...part, text: part.text.split("\n").filter(isKept).join("\n") } : part,
  );
  const count = [...withheld.values()].filter(Boolean).length;
  if (count === 0) return result;
  const text = `[pi-permit withheld the matches in ${count} ${count === 1 ? "file" : "files"} that the policy denies reading.]`;
  // The details hold a copy of the unfiltered text.
  return {
    content: [...content.filter((part) => part.type !== "text" || part.text !== ""), { type: "text", text }],
    details: {},
    isError: result.isError,
  };
};
