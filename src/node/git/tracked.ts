// What git tracks. The answer is kept while the index is unchanged.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { once } from "../../basics/once.js";
import type { TrackedFolder, WorkTree } from "../../paths/environment.js";
import { MOST_ENTRIES } from "../../paths/walk.js";
import { listingOf, stampOf } from "../listings.js";
import { openGit } from "./run.js";

const [LINK, SUBMODULE] = ["120000", "160000"];

/** `starts` says where the record of each of `names` is in git's answer. */
type Draft = { names: string[]; starts: number[]; links: string[]; submodules: string[]; folders: Map<string, Draft> };

const newDraft = (): Draft => ({ names: [], starts: [], links: [], submodules: [], folders: new Map() });

function draftIn({ folders }: Draft, name: string): Draft {
  const draft = folders.get(name) ?? newDraft();
  folders.set(name, draft);
  return draft;
}

function finish({ names, starts, links, submodules, folders }: Draft, records: string): TrackedFolder {
  const startOf = once(() => new Map(names.map((name, at) => [name, starts[at]])));
  return {
    listing: listingOf([...names, ...folders.keys()], [...submodules, ...folders.keys()], links),
    folders: new Map([...folders].map(([name, draft]) => [name, finish(draft, records)])),
    idOf(name) {
      const start = startOf().get(name);
      return start === undefined ? undefined : records.slice(start, records.indexOf("\t", start)).split(" ")[1];
    },
  };
}

/** Each record is `MODE ID STAGE<tab>PATH`. They are sorted, so most lie in the same folder as the one before. */
function treeOf(records: string): TrackedFolder {
  const top = newDraft();
  let [folder, prefix] = [top, ""];
  for (let start = 0, end = records.indexOf("\0"); end >= 0; start = end + 1, end = records.indexOf("\0", start)) {
    const path = records.slice(records.indexOf("\t", start) + 1, end);
    if (!path.startsWith(prefix) || path.includes("/", prefix.length)) {
      prefix = path.slice(0, path.lastIndexOf("/") + 1);
      folder = prefix.split("/").slice(0, -1).reduce(draftIn, top);
    }
    const name = path.slice(prefix.length);
    // A file in conflict has a record for each side.
    if (name === folder.names.at(-1)) continue;
    folder.names.push(name);
    folder.starts.push(start);
    if (records.startsWith(LINK, start)) folder.links.push(name);
    else if (records.startsWith(SUBMODULE, start)) folder.submodules.push(name);
  }
  return finish(top, records);
}

function listRecords(root: string, project: readonly string[]): string | undefined {
  const git = openGit(root, project);
  // Git finds another work tree than we did if this `.git` is damaged, or if its settings name one.
  const top = git?.run(["rev-parse", "--show-toplevel"])?.slice(0, -1);
  const isSame = top !== undefined && realpathSync.native(top) === realpathSync.native(root);
  return isSame ? git?.run(["ls-files", "--stage", "-z"]) : undefined;
}

/** For about as many files as one decision may walk. */
const MOST_KEPT_CHARACTERS = MOST_ENTRIES * 100;

const kept = new Map<string, { stamp: string; top: TrackedFolder }>();
let keptCharacters = 0;

/** May throw. */
export function tracked({ root, gitDirectory }: WorkTree, project: readonly string[]): TrackedFolder | undefined {
  const index = join(gitDirectory, "index");
  const hasIndex = existsSync(index);
  // Git would wait for ever on a named pipe.
  if (hasIndex && !statSync(index).isFile()) return undefined;
  // Taken first, so that a change after the answer cannot pass under it. A new repository has no index yet.
  const stamp = stampOf(hasIndex ? index : gitDirectory);
  const known = kept.get(root);
  if (known && known.stamp === stamp) return known.top;

  const records = listRecords(root, project);
  if (records === undefined) return undefined;
  const top = treeOf(records);
  if (stamp === undefined) return top;
  keptCharacters += records.length;
  if (keptCharacters > MOST_KEPT_CHARACTERS) {
    kept.clear();
    keptCharacters = records.length;
  }
  kept.set(root, { stamp, top });
  return top;
}

const ids = new Map<string, { stamp: string | undefined; id: string }>();

/** Whether the file's bytes, with no filter applied, are the object with this id. May throw. */
export function hasContent(path: string, id: string): boolean {
  const stamp = stampOf(path);
  const known = ids.get(path);
  if (stamp !== undefined && known?.stamp === stamp && known.id.length === id.length) return known.id === id;
  // Reading a named pipe would never end.
  if (!statSync(path).isFile()) return false;
  const content = readFileSync(path);
  const hash = createHash(id.length === 40 ? "sha1" : "sha256");
  const own = hash.update(`blob ${content.length}\0`).update(content).digest("hex");
  ids.set(path, { stamp, id: own });
  return own === id;
}
