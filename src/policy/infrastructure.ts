// Reads of Pi's own files, which skip the `external_directory` check.
import { READ_TOOLS } from "../config/surfaces.js";
import type { Rule } from "../config/types.js";
import { isPathWithinDirectory } from "../engine/path.js";
import type { Disk, Machine } from "../paths/disk.js";
import type { PiFiles } from "../paths/pi-files.js";
import { relativeToReal } from "../paths/place.js";
import { absolutePath, childPath } from "../paths/syntax.js";
import { matchPlace } from "./file-checks.js";
import { expandPattern, hasWildcard } from "./patterns.js";
import type { FileUse } from "./request.js";
import { compileTable } from "./rule-table.js";

export type Infrastructure = { covers(disk: Disk, use: FileUse): boolean; dispose(): void };

export function compileInfrastructure(files: PiFiles, extra: readonly string[], machine: Machine): Infrastructure {
  const { platform, cwd } = machine;
  const asDirectory = (entry: string): string =>
    childPath(absolutePath(expandPattern(entry, "path", machine), cwd, platform), ".", platform);
  const asRule = (pattern: string): Rule => ({
    surface: "path",
    pattern,
    action: "allow",
    source: "",
    line: 0,
    column: 0,
  });
  const directories = [...files.infrastructure, ...extra.filter((entry) => !hasWildcard(entry)).map(asDirectory)];
  const wildcards = compileTable(extra.filter(hasWildcard).map(asRule), "path", machine);
  return {
    covers(disk, { tool, place }) {
      const { real } = place;
      if (real === undefined || !READ_TOOLS.includes(tool ?? "")) return false;
      const isUnder = (directory: string): boolean => relativeToReal(disk, real, directory) !== undefined;
      if (!directories.some(isUnder) && matchPlace(wildcards, place) < 0) return false;
      const searchesLogs = tool === "grep" && isPathWithinDirectory(disk.resolve(files.logs).path, real, platform);
      return !searchesLogs && !isUnder(files.logs);
    },
    dispose: wildcards.dispose,
  };
}
