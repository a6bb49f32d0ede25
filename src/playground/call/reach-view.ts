// The files and hosts that a call reaches, whether or not a rule speaks of them.
import { UNKNOWN } from "../../basics/unknown.js";
import { type Disk, openDisk } from "../../paths/disk.js";
import { namesOf } from "../../paths/environment.js";
import { shortenPath, showPath } from "../../paths/place.js";
import { baseName, isAbsolute, isWithin, joinPath, parentPath } from "../../paths/syntax.js";
import { type Search, walkTree } from "../../paths/walk.js";
import type { FileAccess, TreeAccess } from "../../policy/access/accesses.js";
import { showHost } from "../../policy/access/hosts.js";
import type { Profile } from "../../policy/profile/types.js";
import { oneLine } from "../../report/printable.js";
import { byId, counted, element, fill, rows, showSummary } from "../dom.js";
import type { Trial } from "./session.js";

type Reached = { kind: "path" | "host"; name: string; how: string };

const VERBS = { read: "reads", write: "writes", both: "reads, and may change" };

const LOOKS = "looks, but does not open";

const EVERYTHING: Search = { namesIn: namesOf, below: () => EVERYTHING };

/** `follows` if the program opens what a link at the end of the path leads to. */
type Met = { path: string; follows: boolean; verb: string; way?: string };

function metInTree(tree: TreeAccess, disk: Disk): Met[] {
  const verb = tree.isChange ? "changes" : VERBS[tree.direction];
  const follows = tree.selection.follows !== undefined;
  const met: Met[] = [];
  walkTree(disk, { ...tree, searchAt: () => EVERYTHING }, (path, { kind }) => {
    // A link that is not followed can be moved or removed, but has nothing to read.
    if (kind === "file" || (kind === "link" && (follows || tree.isChange)))
      met.push({ path, follows, verb, way: `while walking "${tree.typed}"` });
  });
  return met.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function metByName({ place, direction, effect, keeps, look, isGuess }: FileAccess): Met {
  const verb = look ? LOOKS : isGuess ? "may open" : effect === "removed" ? "removes" : VERBS[direction];
  return { path: place.path, follows: effect !== "removed" && keeps !== "target", verb };
}

/** A file that is reached through a link has a row of its own, after the link's. */
function pathRows({ path, follows, verb, way }: Met, disk: Disk, profile: Profile | undefined): Reached[] {
  const { platform } = disk;
  const short = (each: string): string => shortenPath(showPath(each), disk);
  const row = (name: string, ...how: (string | undefined)[]): Reached => ({
    kind: "path",
    name: short(name),
    how: how.filter(Boolean).join(", "),
  });
  if (path.includes(UNKNOWN)) return [row(path, verb, "by a name that is known only when it runs")];
  if (!isAbsolute(path, platform)) return [row(path, verb, way)];
  const real = follows
    ? disk.resolve(path).path
    : joinPath(disk.resolve(parentPath(path, platform)).path, baseName(path, platform), platform);
  const isMasked = verb !== LOOKS && profile?.masks.some((mask) => isWithin(real, mask.path, platform));
  const done = isMasked ? "cannot open it in the sandbox" : verb;
  // On Windows and macOS a real path may differ in letter case alone.
  if (real === path || (platform !== "linux" && real.toUpperCase() === path.toUpperCase()))
    return [row(path, done, way)];
  // An editor such as `sed -i` puts a new file in the link's place.
  const ofLink = verb === VERBS.both && disk.kind(path) === "link" ? "and it may change the link" : undefined;
  return [row(path, `leads to ${short(real)}`, ofLink), row(real, done, `through ${short(path)}`, way)];
}

function reachOf({ accesses, policy, profile, connections }: Trial): Reached[] {
  const disk = openDisk(policy.machine);
  const all = accesses.flatMap((access): Reached[] => {
    if (access.kind === "file") return pathRows(metByName(access), disk, profile);
    if (access.kind === "tree") return metInTree(access, disk).flatMap((met) => pathRows(met, disk, profile));
    if (access.kind !== "host") return [];
    const name = showHost(access.host);
    const outcome = profile && connections?.find(({ host }) => host === name)?.outcome;
    return [{ kind: "host", name, how: outcome ? `the sandbox ${outcome}` : "connects" }];
  });
  return [...new Map(all.map((each) => [`${each.how} ${each.name}`, each])).values()];
}

export function showReach(trial: Trial | undefined): void {
  const reached = trial ? reachOf(trial) : [];
  byId("reach").hidden = reached.length === 0;
  const counts = ["path", "host"].flatMap((noun) => {
    const { size } = new Set(reached.filter(({ kind }) => kind === noun).map(({ name }) => name));
    return size > 0 ? [counted(size, noun)] : [];
  });
  showSummary("reach", counts.join(", "));
  fill(
    byId("reached"),
    rows(reached, ({ name, how }) => [element("code", "", oneLine(name)), " ", element("span", "why", oneLine(how))]),
  );
}
