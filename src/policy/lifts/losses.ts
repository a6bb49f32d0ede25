// The existing files that a change removes or overwrites, and that no snapshot holds.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { namesOf } from "../../paths/environment.js";
import { type Place, relativeToReal, shortenPath } from "../../paths/place.js";
import { isInOtherWorktree } from "../../paths/repository.js";
import { baseName, isWithin, joinPath, parentPath, partBelow } from "../../paths/syntax.js";
import { temporaryDirectories } from "../../paths/temporary.js";
import { MOST_ENTRIES, type Search, type Tree, walkTree } from "../../paths/walk.js";
import type { FileAccess, TreeAccess } from "../access/accesses.js";
import { searchForPaths } from "../checks/reach.js";
import type { Situation } from "../situation.js";
import type { LostFile, Saved } from "../types.js";

export type Change = FileAccess | TreeAccess;

/** A search ends once it has this many. */
const MOST_LOST = 10;

/** What a snapshot lacks. All paths are real. */
type Gaps = {
  /** The file itself if it would be lost, or the folder that is left out with it. */
  at(path: string): LostFile | undefined;
  /** The search for such files in a directory. It finds no more once `isDone`. */
  searchIn(directory: string, isDone: () => boolean): Search | undefined;
};

/** A container may keep the home directory in /tmp, and that holds no scratch files. */
function isScratch({ disk, scratch }: Situation, path: string): boolean {
  const { platform } = disk;
  if (scratch !== undefined && relativeToReal(disk, path, scratch) !== undefined) return true;
  if (isInOtherWorktree(disk, path)) return false;
  const home = disk.resolve(disk.home).path;
  return temporaryDirectories(disk).some(
    (folder) =>
      isWithin(path, folder, platform) && !(isWithin(home, folder, platform) && isWithin(path, home, platform)),
  );
}

function gapsOf(situation: Situation, saved: Saved): Gaps {
  const { disk } = situation;
  const { platform } = disk;
  const { roots, unsaved } =
    saved.trouble === undefined ? saved : { roots: [disk.resolve(disk.cwd).path], unsaved: [] };
  const reasons = new Map(unsaved.map(({ path, why }) => [path, why]));
  const lacking = unsaved.filter(({ why }) => why !== "remade").map(({ path }) => path);

  function at(path: string): LostFile | undefined {
    const root = roots.find((each) => isWithin(path, each, platform));
    if (root === undefined) return isScratch(situation, path) ? undefined : { path, why: "outside" };
    if (saved.trouble !== undefined) return { path, why: "no-snapshot" };
    for (let step = path; step.length > root.length; step = parentPath(step, platform)) {
      const why = reasons.get(step);
      if (why) return why === "remade" ? undefined : { path: step, why };
    }
    return undefined;
  }

  function searchIn(directory: string, isDone: () => boolean): Search | undefined {
    if (isDone()) return undefined;
    if (!at(directory)) return searchForPaths(disk, saved.trouble === undefined ? lacking : [...roots], directory);
    return { namesIn: namesOf, below: (name) => searchIn(joinPath(directory, name, platform), isDone) };
  }
  return { at, searchIn };
}

/** The real path of a link itself. */
const ownPath = (disk: Disk, path: string): string =>
  joinPath(disk.resolve(parentPath(path, disk.platform)).path, baseName(path, disk.platform), disk.platform);

/** One change's search. */
class Losses {
  readonly found = new Map<string, LostFile>();

  constructor(
    private readonly disk: Disk,
    private readonly gaps: Gaps,
  ) {}

  private add(path: string): void {
    const lost = this.found.size < MOST_LOST && this.gaps.at(path);
    if (lost) this.found.set(lost.path, lost);
  }

  /** A directory by itself holds nothing to lose, so only the files and links that are `taken` count. */
  inTree(tree: Omit<Tree, "searchAt">, taken: (relative: string) => boolean = () => true): void {
    const { disk, gaps, found } = this;
    const searchAt = ({ real = "" }: Place): Search | undefined => gaps.searchIn(real, () => found.size >= MOST_LOST);
    const onShut = (folder: string): void => this.add(folder);
    const seen = walkTree(disk, { ...tree, searchAt, onShut }, (path, { kind, relative }) => {
      if (kind === "directory" || found.size >= MOST_LOST || !taken(relative)) return;
      this.add(kind === "link" ? ownPath(disk, path) : disk.resolve(path).path);
    });
    const { real = "" } = tree.root;
    if (seen > MOST_ENTRIES) found.set(real, { path: real, why: "heavy" });
  }

  inFile({ place, effect, tool, by, keeps, isGuess, sources }: FileAccess): void {
    const { disk } = this;
    const { path, real } = place;
    // What an edit replaces is in the conversation, and another extension's tool is never lifted.
    if (real === undefined || tool === "edit") return;
    // A script is more likely to read the file that it is given.
    if (isGuess && by?.effects.join() !== "write") return;
    const isOnLink = effect === "removed" || (keeps === "target" && !place.isDirectory);
    if (isOnLink && disk.kind(path) === "link") this.add(ownPath(disk, path));
    else if (!place.isDirectory) {
      if (disk.kind(real)) this.add(real);
    }
    // A directory that is removed has a walk of its own.
    else if (effect !== "removed") this.inDirectory(place, real, effect, sources);
  }

  /** A copy overwrites the files that its source has too. Other writes may hit any file, or as likely none. */
  private inDirectory(root: Place, real: string, effect: FileAccess["effect"], sources: FileAccess["sources"]): void {
    const { disk } = this;
    const whole = { root, typed: root.path, selection: {} };
    if (sources && !sources.some((source) => source.includes(UNKNOWN))) {
      const folders = sources.filter((source) => disk.resolve(source).kind === "directory");
      const clashes = (relative: string): boolean =>
        folders.some((folder) => disk.kind(joinPath(folder, relative, disk.platform)) !== undefined);
      if (folders.length > 0) this.inTree(whole, clashes);
    } else if (effect === "created" || this.gaps.at(real)) this.inTree(whole);
  }
}

/** Gives the files that some changes would lose. Each change is looked at once, however many checks are about it. */
export function findLosses(situation: Situation, saved: Saved): (changes: readonly Change[]) => LostFile[] {
  const { disk } = situation;
  const gaps = gapsOf(situation, saved);
  const known = new Map<Change, LostFile[]>();

  function lostBy(change: Change): LostFile[] {
    if (change.keeps === "contents") return [];
    const losses = new Losses(disk, gaps);
    if (change.kind === "tree") losses.inTree(change);
    else losses.inFile(change);
    return [...losses.found.values()];
  }

  const project = disk.resolve(disk.cwd).path;
  const shown = (path: string): string => partBelow(path, project, disk.platform) || shortenPath(path, disk);
  return (changes) => {
    for (const change of changes) if (!known.has(change)) known.set(change, lostBy(change));
    const all = new Map(changes.flatMap((change) => known.get(change) ?? []).map((lost) => [lost.path, lost]));
    return [...all.values()].slice(0, MOST_LOST).map(({ path, why }) => ({ path: shown(path), why }));
  };
}
