// The listings of a large project, kept for as long as the kernel reports no change to them.
//
// Without a watch, each call has to look at the times of every folder. A folder that is not watched, or any folder while
// the watcher is in doubt, is still looked at in that way.
import { lstatSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { type DiskAccess, type Listing, NO_LISTING } from "../../paths/environment.js";
import { folderOf, isAtOrBelow } from "../../policy/profile/layout.js";
import { type News, startWatcher, type Watcher } from "./watcher.js";

export type Listings = {
  /** The disk as it is at this moment, for one use. Only folders in `root`, a real path, are ever watched. */
  diskNow(root: string): DiskAccess;
  /** Starts to watch the folders that the last use listed, if they are many. */
  watchMore(): void;
  close(): void;
};

/** Fewer take less time to look at than a thread is worth. */
const FEWEST_WORTH_WATCHING = 500;

/** No event tells of a folder above the root being replaced, or of a disk being mounted. */
function identityOf(root: string): string {
  const { dev, ino, mode } = lstatSync(root, { bigint: true });
  return [root, dev, ino, mode, readFileSync("/proc/self/mountinfo", "utf8")].join("\0");
}

/** `folder` is for the watcher's own file. */
export function watchListings(disk: DiskAccess, folder: string, fewest = FEWEST_WORTH_WATCHING): Listings {
  /** Each folder comes after its parent, whose watch tells if it is replaced. */
  const watched = new Map<string, Listing | undefined>();
  const refused = new Set<string>();
  /** What the last use listed, and may yet be watched. */
  const unwatched = new Set<string>();
  let isAsking = false;
  let root = "";
  let running: { watcher: Watcher; identity: string } | undefined;
  let canWatch = true;

  function stop(): void {
    running?.watcher.close();
    running = undefined;
    watched.clear();
    refused.clear();
    isAsking = false;
  }

  const isAttached = (path: string): boolean => path === root || watched.has(folderOf(path));

  function takeIn(news: readonly News[]): void {
    const replaced = new Set<string>();
    for (const item of news) {
      if ("watching" in item) {
        for (const path of item.watching) if (isAttached(path)) watched.set(path, undefined);
        for (const path of item.refused) refused.add(path);
        isAsking = false;
        continue;
      }
      if (watched.has(item.folder)) watched.set(item.folder, undefined);
      // What happens to a folder itself arrives as if it happened to a file of the same name in it.
      const paths = [`${item.folder}/${item.name}`, ...(item.name === basename(item.folder) ? [item.folder] : [])];
      for (const path of paths) if (watched.has(path)) replaced.add(path);
    }
    if (replaced.size === 0) return;
    for (const path of watched.keys()) if (replaced.has(path) || !isAttached(path)) watched.delete(path);
  }

  /** Whether the kept listings are now up to date. */
  function catchUp(): boolean {
    if (!running) return false;
    const { watcher, identity } = running;
    canWatch = watcher.state() !== "failed";
    if (watcher.state() !== "running" || identityOf(root) !== identity) {
      stop();
      return false;
    }
    const news = watcher.news();
    if (news) takeIn(news);
    return news !== undefined;
  }

  /** Watching only saves time, so a failure ends it and nothing else. */
  function orGiveUp<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch {
      canWatch = false;
      stop();
      return undefined;
    }
  }

  return {
    diskNow(rootNow) {
      root = rootNow;
      unwatched.clear();
      const isCurrent = orGiveUp(catchUp);
      const listByKind: DiskAccess["listByKind"] = (path, onShut) => {
        const kept = isCurrent ? watched.get(path) : undefined;
        if (kept) return kept;
        const listing = disk.listByKind(path, onShut);
        if (listing === NO_LISTING) return listing;
        if (watched.has(path)) watched.set(path, listing);
        else if (!refused.has(path) && isAtOrBelow(path, root)) unwatched.add(path);
        return listing;
      };
      return { ...disk, listByKind };
    },
    watchMore() {
      if (!canWatch || isAsking || unwatched.size < fewest) return;
      const paths = [...unwatched].sort((a, b) => a.length - b.length);
      unwatched.clear();
      orGiveUp(() => {
        running ??= { identity: identityOf(root), watcher: startWatcher(folder) };
        isAsking = true;
        running.watcher.add(paths);
      });
    },
    close() {
      canWatch = false;
      stop();
    },
  };
}
