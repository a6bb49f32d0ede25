// Denies mean little if the agent can edit them away, so a write to what controls the policy always asks.

import { UNKNOWN } from "../basics/unknown.js";
import { isPathWithinDirectory } from "../engine/path.js";
import type { Disk } from "../paths/disk.js";
import type { PiFiles } from "../paths/pi-files.js";
import { showPath } from "../paths/place.js";
import type { FileAccess } from "./accesses.js";
import { type FullCheck, makeCheck } from "./check.js";
import { resultForPlace } from "./file-checks.js";
import { hasWildcard } from "./patterns.js";
import type { RuleSet } from "./rule-set.js";

/** The start of `$dir/.pi/settings.json` is unknown, but its end still gives it away. */
const TELLTALE =
  /(^|[\\/])(pi-permission-system|permission-forwarding|\.pi[\\/](agent[\\/])?(agents|settings\.json|trust\.json))([\\/]|$)/i;

/** The files in a folder are listed beside it, since each may be a link to somewhere else. */
export function policyFiles({ global, project, approvals, trust, forwarding }: PiFiles): string[] {
  const scopes = [global, project].flatMap((scope) => [
    scope.folder,
    scope.config,
    scope.localConfig,
    scope.agents,
    scope.settings,
  ]);
  return [...scopes, approvals, trust, forwarding];
}

function touches(disk: Disk, { place, effect }: FileAccess, guarded: readonly string[]): boolean {
  if (place.real === undefined) return place.path.startsWith(UNKNOWN) && TELLTALE.test(place.path);
  // The disk gives the true letter case only for what exists, and macOS would open `.PI` as `.pi`.
  const within = (child: string, parent: string): boolean =>
    disk.platform === "darwin"
      ? isPathWithinDirectory(child.toLowerCase(), parent.toLowerCase(), "darwin")
      : isPathWithinDirectory(child, parent, disk.platform);
  const touched = place.path === place.real ? [place.path] : [place.path, place.real];
  return guarded.some((file) => {
    const { path: real, kind } = disk.resolve(file);
    const coversBelow = effect === "created" || (effect === "removed" && kind !== undefined);
    return (real === file ? [file] : [file, real]).some((each) =>
      touched.some((path) => within(path, each) || (coversBelow && within(each, path))),
    );
  });
}

/** There is no ask if one of the trusted rules, in `ruleSet`, allows this very file with no wildcard. */
export function checkPolicyFile(
  ruleSet: RuleSet,
  disk: Disk,
  access: FileAccess,
  guarded: readonly string[],
): FullCheck | undefined {
  const { place, span, direction, tool = "write" } = access;
  if (direction === "read" || !touches(disk, access, guarded)) return undefined;
  const isNamed = ["path_write", "external_directory_write", tool].some((surface) => {
    const { rule } = resultForPlace(ruleSet, surface, place);
    return rule?.action === "allow" && !hasWildcard(rule.pattern);
  });
  const subject = { surface: "path", value: showPath(place.path), direction: "write", span, place } as const;
  return isNamed ? undefined : makeCheck(subject, { action: "ask", cause: { kind: "policy-file" } });
}
