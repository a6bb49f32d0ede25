// The files and hosts that a call reaches, whether or not a rule speaks of them.
import { type Disk, openDisk } from "../../paths/disk.js";
import { namesOf } from "../../paths/environment.js";
import { shortenPath, showPath } from "../../paths/place.js";
import { type Search, walkTree } from "../../paths/walk.js";
import type { Access, TreeAccess } from "../../policy/access/accesses.js";
import { showHost } from "../../policy/access/hosts.js";
import { oneLine } from "../../report/printable.js";
import { byId, counted, element, fill, rows, showSummary } from "../dom.js";
import type { Trial } from "./session.js";

type Reached = { kind: "path" | "host"; name: string; how: string };

const VERBS = { read: "reads", write: "writes", both: "reads and writes" };

const EVERYTHING: Search = { namesIn: namesOf, below: () => EVERYTHING };

function filesIn(tree: TreeAccess, disk: Disk): string[] {
  const files: string[] = [];
  walkTree(disk, { ...tree, searchAt: () => EVERYTHING }, (path, { kind }) => {
    if (kind !== "directory") files.push(path);
  });
  return files.sort();
}

function reachedBy(access: Access, disk: Disk): Reached[] {
  const at = (path: string, how: string): Reached => ({ kind: "path", name: shortenPath(showPath(path), disk), how });
  if (access.kind === "host") return [{ kind: "host", name: showHost(access.host), how: "connects" }];
  if (access.kind === "file") return [at(access.place.path, VERBS[access.direction])];
  if (access.kind !== "tree") return [];
  const how = `${access.isChange ? "changes" : VERBS[access.direction]}, by walking "${access.typed}"`;
  return filesIn(access, disk).map((path) => at(path, how));
}

function reachOf({ accesses, policy }: Trial): Reached[] {
  const disk = openDisk(policy.machine);
  const all = accesses.flatMap((access) => reachedBy(access, disk));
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
