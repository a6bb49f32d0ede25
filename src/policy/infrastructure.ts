// Reads of Pi's own files, which skip the `external_directory` check.
import { surfaceNamed } from "../config/surfaces.js";
import { isPathWithinDirectory } from "../engine/path.js";
import type { Disk, Machine } from "../paths/disk.js";
import type { PiFiles } from "../paths/pi-files.js";
import { relativeToReal } from "../paths/place.js";
import { absolutePath, childPath } from "../paths/syntax.js";
import type { FileAccess } from "./accesses.js";
import { matchPlace } from "./file-checks.js";
import { expandPattern, hasWildcard } from "./patterns.js";
import { allowRule, compileTable } from "./rule-table.js";

export type Infrastructure = { covers(disk: Disk, access: FileAccess): boolean; dispose(): void };

export function compileInfrastructure(files: PiFiles, extra: readonly string[], machine: Machine): Infrastructure {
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
    covers(disk, { tool, place }) {
      const { real } = place;
      if (real === undefined || surfaceNamed(tool ?? "").tool?.direction !== "read") return false;
      const isUnder = (directory: string): boolean => relativeToReal(disk, real, directory) !== undefined;
      if (!directories.some(isUnder) && matchPlace(wildcards, place) < 0) return false;
      const searchesLogs = tool === "grep" && isPathWithinDirectory(disk.resolve(files.logs).path, real, platform);
      return !searchesLogs && !isUnder(files.logs);
    },
    dispose: wildcards.dispose,
  };
}
