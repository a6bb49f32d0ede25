// Reads of the agent's own files, which skip the `external_directory` check.

import { surfaceNamed } from "../../config/surfaces.js";
import { isPathWithinDirectory } from "../../engine/path.js";
import type { Disk, Machine } from "../../paths/disk.js";
import { relativeToReal } from "../../paths/place.js";
import { absolutePath, childPath } from "../../paths/syntax.js";
import { temporaryDirectory } from "../../paths/temporary.js";
import type { ShellAnalysis, ShellCommand, Span } from "../../shell/types.js";
import type { FileAccess } from "../access/accesses.js";
import type { AgentFiles } from "../agent.js";
import { expandPattern, hasWildcard } from "../rules/patterns.js";
import { allowRule, compileTable } from "../rules/rule-table.js";
import { matchPlace } from "./files.js";

export type Infrastructure = { covers(disk: Disk, access: FileAccess): boolean; dispose(): void };

const onlyReads = ({ effects }: ShellCommand): boolean => effects.every((effect) => effect === "read");

/**
 * A file needs only its own command to be `@read`. A directory needs the whole call, because `cd` and `find` hand it on
 * to commands that do not name it.
 */
function isForReading({ commands, unreadable }: ShellAnalysis, { start, end }: Span, isFile: boolean): boolean {
  if (unreadable.length === 0 && commands.every(onlyReads)) return true;
  const around = commands.filter(({ span }) => span.start <= start && end <= span.end);
  const innermost = around.reduce((latest, { span }) => Math.max(latest, span.start), -1);
  return isFile && around.length > 0 && around.filter(({ span }) => span.start === innermost).every(onlyReads);
}

function isRead({ tool, direction, analysis, span, place }: FileAccess): boolean {
  if (!analysis || !span) return surfaceNamed(tool ?? "").tool?.direction === "read";
  return direction === "read" && isForReading(analysis, span, !place.isDirectory);
}

/** Whether the call may show what the files below a directory hold. */
const searches = ({ tool, analysis }: FileAccess): boolean => tool === "grep" || Boolean(analysis?.trees.length);

export function compileInfrastructure(files: AgentFiles, extra: readonly string[], machine: Machine): Infrastructure {
  const { platform, cwd } = machine;
  const asDirectory = (entry: string): string =>
    childPath(absolutePath(expandPattern(entry, "path", machine), cwd, platform), ".", platform);
  const directories = [...files.infrastructure, ...extra.filter((entry) => !hasWildcard(entry)).map(asDirectory)];
  const wildcards = compileTable(
    extra.filter(hasWildcard).map((pattern) => allowRule("path", pattern)),
    "path",
    machine,
  );
  return {
    covers(disk, access) {
      const { place } = access;
      const { real } = place;
      if (real === undefined || !isRead(access)) return false;
      if (!place.isDirectory && files.outputFile.test(relativeToReal(disk, real, temporaryDirectory(disk)) ?? ""))
        return true;
      const isUnder = (directory: string): boolean => relativeToReal(disk, real, directory) !== undefined;
      if (!directories.some(isUnder) && matchPlace(wildcards, place) < 0) return false;
      const isSearched = (folder: string): boolean =>
        searches(access) && isPathWithinDirectory(disk.resolve(folder).path, real, platform);
      return ![files.logs, files.undo].some((folder) => isUnder(folder) || isSearched(folder));
    },
    dispose: wildcards.dispose,
  };
}
