// The places outside the project that rules, approvals or the call itself open up.
import { namesRepository } from "../../config/placeholders.js";
import { directed } from "../../config/surfaces.js";
import type { Rule } from "../../config/types.js";
import type { Disk } from "../../paths/disk.js";
import { locate } from "../../paths/place.js";
import { temporaryDirectory } from "../../paths/temporary.js";
import { type Access, type FileAccess, otherWorktreesIn } from "../access/accesses.js";
import { resultForPlace } from "../checks/files.js";
import type { CompiledPolicy } from "../policy.js";
import { withoutStandIns } from "../rules/literal-wildcards.js";
import { hasWildcard, isCatchAll, leadingLiteral, pathPattern, patternFor } from "../rules/patterns.js";
import { rulesOf } from "../rules/rule-set.js";
import { allowRule } from "../rules/rule-table.js";
import { folderOf, isAtOrBelow } from "./layout.js";
import type { Absent, Area } from "./types.js";

const WAYS = ["read", "write"] as const;

/** The temporary directory is everybody's, and may be huge. */
const searchIn = (disk: Disk, path: string): Area["search"] =>
  ["/tmp", temporaryDirectory(disk)].some((each) => disk.resolve(each).path === disk.resolve(path).path)
    ? "top"
    : "whole";

/** The file or folder of `~/lib/x.js` and `~/lib/*`. The kernel can show nothing finer, and `*` alone names no place. */
function placeNamedBy(pattern: string): string | undefined {
  const path = pattern.replace(/\/\*+$/, "");
  return path.startsWith("/") && !hasWildcard(path) ? withoutStandIns(path) : undefined;
}

/** Whether a rule asks about some part of the folder. A mount cannot ask. */
function asksWithin({ layers }: CompiledPolicy, surface: string, folder: string, allow: Rule): boolean {
  return layers.some(({ ruleSet }) => {
    const { rules, patterns } = ruleSet.table(surface);
    return patterns.some((pattern, index) => {
      if (index < rules.indexOf(allow) || rules[index]?.action !== "ask" || isCatchAll(pattern)) return false;
      const start = withoutStandIns(leadingLiteral(pattern));
      return isAtOrBelow(start, folder) || (hasWildcard(pattern) && folder.startsWith(start));
    });
  });
}

function allowedOn(policy: CompiledPolicy, disk: Disk, way: "read" | "write", named: readonly string[]): Area[] {
  const { machine, layers, options } = policy;
  const surface = directed("external_directory", way);
  const approvals = (options.approvals ?? []).map(({ surface, pattern, exact }) =>
    allowRule(surface, exact ? patternFor(pattern, surface) : pattern),
  );
  const approved = rulesOf(approvals, surface);
  const written = layers[0]?.ruleSet.table(surface).rules.filter(({ action }) => action === "allow") ?? [];
  // Here `{repo}` is the project's own worktree and those that the call names, which are the ones that snapshots hold.
  const patternsOf = ({ pattern }: Rule): string[] => [
    pathPattern(pattern, machine),
    ...(namesRepository(pattern) ? named.map((root) => pathPattern(pattern, { ...machine, worktrees: [root] })) : []),
  ];
  const all = [...written, ...approved].flatMap((rule) => patternsOf(rule).map((pattern) => ({ rule, pattern })));
  return all.flatMap(({ rule, pattern }): Area[] => {
    const path = placeNamedBy(pattern);
    const kind = path && disk.resolve(path).kind;
    // An allow of a folder's own name says nothing of what is in it.
    if (!path || kind !== (hasWildcard(pattern) ? "directory" : "file")) return [];
    if (namesRepository(rule.pattern) && asksWithin(policy, surface, path, rule)) return [];
    const place = locate(disk, path);
    const isAllowed = layers.every(({ ruleSet, counts }) => {
      const { action } = resultForPlace(ruleSet, surface, place);
      const isLifted = counts === "denies-only" || (counts !== "locked" && approved.includes(rule));
      return action === "allow" || (action === "ask" && isLifted);
    });
    const why = approved.includes(rule) ? "an approval" : "an external_directory rule";
    return isAllowed && place.outside ? [{ path, access: way, why, search: searchIn(disk, path) }] : [];
  });
}

/** What may only be written cannot be shown, since a mount can always be read. */
export function allowedAreas(policy: CompiledPolicy, disk: Disk, accesses: readonly Access[]): Area[] {
  if (policy.composition.broken) return [];
  const [readable = [], writable = []] = WAYS.map((way) =>
    allowedOn(policy, disk, way, otherWorktreesIn(accesses, policy.machine)),
  );
  return [...readable, ...writable.filter(({ path }) => readable.some((area) => isAtOrBelow(path, area.path)))];
}

/** A lent file outside the project, such as the one that a worktree's `.env` links to, may lie in the hidden home. */
export function lentAreas({ lending, layers }: CompiledPolicy, disk: Disk): Area[] {
  return lending.patterns().flatMap((pattern): Area[] => {
    const path = hasWildcard(pattern) ? undefined : placeNamedBy(pattern);
    if (!path || disk.resolve(path).kind !== "file") return [];
    const place = locate(disk, path);
    const isShut = layers.some(({ ruleSet, counts }) => {
      const { action, rule } = resultForPlace(ruleSet, directed("external_directory", "read"), place);
      return action === "deny" || (action === "ask" && (counts === "locked" || (rule && !lending.yields(rule))));
    });
    const isShown = place.outside && !isShut && lending.lends(disk, place);
    return isShown ? [{ path, access: "read", why: "lent", search: "whole" }] : [];
  });
}

function openedFor(disk: Disk, { place, direction, effect }: FileAccess, absent: Absent[]): Area[] {
  const { real } = place;
  if (real === undefined || !place.outside) return [];
  const area = (path: string, access: Area["access"]): Area[] => [
    { path, access, why: "named by this call", search: searchIn(disk, path) },
  ];
  const exists = disk.resolve(real).kind !== undefined;
  if (direction === "read") return exists ? area(place.path, "read") : [];
  if (exists && effect !== "removed") return area(place.path, "write");
  let folder = folderOf(real);
  if (effect === "redirect" && disk.kind(folder)) {
    absent.push({ path: real, isFile: true, isExpected: true });
    return area(real, "write");
  }
  // To make or remove a name takes the folder that holds it. For one name, a folder that holds the user's work is too much.
  while (!disk.kind(folder)) folder = folderOf(folder);
  const holdsWork = [disk.home, disk.cwd].some((path) => isAtOrBelow(disk.resolve(path).path, folder));
  const isTemporary = searchIn(disk, folder) === "top";
  // A word that merely has the shape of a path opens nothing.
  const isGuess = direction === "both" && !exists;
  return isTemporary || !(holdsWork || isGuess) ? area(folder, "write") : [];
}

/** The call has been allowed, and so has each outside path that it names. */
export function namedAreas(disk: Disk, accesses: readonly Access[]): { areas: Area[]; absent: Absent[] } {
  const absent: Absent[] = [];
  const areas = accesses.flatMap((access) => (access.kind === "file" ? openedFor(disk, access, absent) : []));
  return { areas, absent };
}
