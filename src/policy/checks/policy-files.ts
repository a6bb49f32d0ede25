// Denies mean little if the agent can edit them away, so a write to what controls the policy, or to what the agent runs,
// always asks.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { showPath } from "../../paths/place.js";
import { isWithin } from "../../paths/syntax.js";
import type { FileAccess } from "../access/accesses.js";
import type { AgentFiles, GuardedPath } from "../agent.js";
import { type FullCheck, makeCheck } from "../check.js";
import { hasWildcard } from "../rules/patterns.js";
import type { RuleSet } from "../rules/rule-set.js";
import type { Cause } from "../types.js";
import { resultForPlace } from "./files.js";

type Group = { paths: readonly GuardedPath[]; telltale: RegExp; holder: RegExp; cause: Cause };

/** What is guarded now. A walk works this out once, for all its files. */
export function guardedGroups(disk: Disk, { policy, hookSettings, run, telltales }: AgentFiles): Group[] {
  const { holder } = telltales;
  return [
    {
      paths: [...policy, ...hookSettings].map((path) => ({ path })),
      telltale: telltales.policy,
      holder,
      cause: { kind: "policy-file" },
    },
    { paths: run(disk), telltale: telltales.run, holder, cause: { kind: "policy-file", runByPi: true } },
  ];
}

function givesItselfAway({ place, effect }: FileAccess, { telltale, holder }: Group): boolean {
  // To replace or remove a folder is to do the same to all that is guarded in it.
  const coversBelow = effect === "created" || effect === "removed" || effect === "filled";
  return place.spellings
    .map(({ text }) => `/${text.replaceAll("\\", "/")}`)
    .some((text) => telltale.test(text) || (coversBelow && holder.test(text)));
}

/** As in `find . -name '*.pyc' -delete`. The walk then tells which files go. */
function removesOnlySome(disk: Disk, { place, analysis }: FileAccess): boolean {
  const walks =
    analysis?.trees.filter(({ path, isChange }) => isChange && disk.resolve(path).path === place.real) ?? [];
  return walks.length > 0 && walks.every(({ selection }) => selection.takes);
}

function touches(disk: Disk, access: FileAccess, group: Group): boolean {
  const { place, effect } = access;
  if (place.path.includes(UNKNOWN) && givesItselfAway(access, group)) return true;
  if (place.real === undefined) return false;
  // The disk gives the true letter case only for what exists, and macOS would open `.GIT` as `.git`.
  const within = (child: string, parent: string): boolean =>
    disk.platform === "darwin"
      ? isWithin(child.toLowerCase(), parent.toLowerCase(), "darwin")
      : isWithin(child, parent, disk.platform);
  const touched = place.path === place.real ? [place.path] : [place.path, place.real];
  const isSelective = effect === "removed" && place.isDirectory && removesOnlySome(disk, access);
  // Most archives are unpacked in the project or above it, and to ask about each would be a nuisance.
  const isFilled = effect === "filled" && !within(disk.resolve(disk.cwd).path, place.real);
  return group.paths.some(({ path: file, exempt }) => {
    const { path: real, kind } = disk.resolve(file);
    // The walk does not look at the links on the way to a guarded file.
    const isLeftToWalk = isSelective && real === file && place.path === place.real;
    const coversBelow =
      isFilled || effect === "created" || (effect === "removed" && kind !== undefined && !isLeftToWalk);
    const isExempt = (path: string): boolean => exempt?.some((folder) => within(path, folder)) ?? false;
    return (real === file ? [file] : [file, real]).some((each) =>
      touched.some((path) => (within(path, each) && !isExempt(path)) || (coversBelow && within(each, path))),
    );
  });
}

/** There is no ask if one of the trusted rules, in `ruleSet`, allows this very file with no wildcard. */
export function checkPolicyFile(
  ruleSet: RuleSet,
  disk: Disk,
  access: FileAccess,
  groups: readonly Group[],
): FullCheck | undefined {
  const { place, span, tool = "write" } = access;
  const cause = groups.find((group) => touches(disk, access, group))?.cause;
  if (!cause) return undefined;
  const isNamed = ["path_write", "external_directory_write", tool].some((surface) => {
    const { rule } = resultForPlace(ruleSet, surface, place);
    return rule?.action === "allow" && !hasWildcard(rule.pattern);
  });
  const subject = { surface: "path", value: showPath(place.path), direction: "write", span, place } as const;
  return isNamed ? undefined : makeCheck(subject, { action: "ask", cause });
}
