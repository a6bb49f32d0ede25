// Keeps the guards up for as long as a command, or anything that it has started, is running.
//
// The kernel drops a mount when the host replaces the file under it, as git and most editors do to save. Then the mount
// is made again. A reserved name has no mount, so what takes it is set aside.
import { spawnSync } from "node:child_process";
import {
  type FSWatcher,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  watch,
} from "node:fs";
import { basename } from "node:path";
import { createFile } from "../../node/write-file.js";
import { folderOf } from "../../policy/profile/layout.js";
import type { Mask } from "../../policy/profile/types.js";
import { isOurPointer } from "../absent.js";
import type { GuardOptions } from "../backend.js";
import { differsPlainly, readPlainFile } from "../git-settings.js";
import { isPlainRepository, isThere, setAside } from "../set-aside.js";
import { MASK, markerOf } from "./arguments.js";
import type { Holder } from "./holder.js";
import { mountPointsIn } from "./host-sockets.js";
import type { Programs } from "./programs.js";

/** What one command was started with. */
export type Guarded = {
  id: string;
  masks: readonly Mask[];
  readOnly: readonly string[];
  reserved: readonly string[];
  /** The host's sockets as they are now. */
  sockets(): Mask[];
  /** Is there while git changes the work tree. */
  gitLock: string | undefined;
  /** Git's settings, if they are guarded. */
  settings: { path: string; text: string } | undefined;
};

export type Guards = {
  /** The result is called once the command has ended, and says whether it may have tried to change git's settings. */
  begin(guarded: Guarded): () => { triedSettings: boolean };
  /** Acts now on what has changed. Says whether it had to stop the commands. */
  check(): boolean;
  /** Holds still what earlier commands have left running. Until the result is called, nothing new is taken for its work. */
  pause(): () => void;
  close(): void;
};

type Live = Guarded & {
  isRunning: boolean;
  triedSettings: boolean;
  remountedAt: number;
  /** Where guards were put back. For a path that has become a link, that is the file which it leads to. */
  remounted: Set<string>;
  /** Sockets that root sees in another user's folder, which no command can enter. */
  outOfReach: Set<string>;
};

/** The processes that see one set of mounts. */
type View = { namespace: string; pids: string[]; mounts: Set<string> };

/** Finds what a file watch has missed, and the host's new sockets. */
const CHECK_EVERY_MS = 1000;

const OUT_OF_REACH = 99;

const STOPPED = "The sandbox's commands were stopped";

const IF_YOURS = "If that was the user's own doing, they can rename it back.";

const GIT_PATIENCE_MS = 3000;

/** The user's own checkout may be what brings the name, and would fail halfway if the folder went from under it. */
function waitForGit(lock: string | undefined): void {
  const still = new Int32Array(new SharedArrayBuffer(4));
  for (let waited = 0; lock !== undefined && isThere(lock) && waited < GIT_PATIENCE_MS; waited += 10)
    Atomics.wait(still, 0, 0, 10);
}

function targetOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export function keepGuards(holder: Holder, { mount, bash }: Programs, { isOurs, onStop }: GuardOptions): Guards {
  const proc = `/proc/${holder.pid}/root/proc`;
  const all = new Set<Live>();
  const watchers = new Map<string, FSWatcher>();
  let reserved = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let paused: { pids: string[]; isAlone: boolean } | undefined;

  function viewsNow(): View[] {
    const views = new Map<string, View>();
    for (const pid of holder.isAlive() ? readdirSync(proc).filter((name) => /^\d+$/.test(name) && name !== "1") : []) {
      try {
        const namespace = readlinkSync(`${proc}/${pid}/ns/mnt`);
        if (!views.get(namespace)?.pids.push(pid))
          views.set(namespace, {
            namespace,
            pids: [pid],
            mounts: new Set(mountPointsIn(readFileSync(`${proc}/${pid}/mountinfo`, "utf8"))),
          });
      } catch {
        // It has ended.
      }
    }
    return [...views.values()];
  }

  function stop(why: string): true {
    holder.signal("KILL");
    onStop(why);
    return true;
  }

  /** Says whether the processes can no longer open the path. */
  function remount(live: Live, { pids }: View, path: string, mask: Mask | undefined): boolean {
    const words = mask?.isDirectory
      ? ["-t", "tmpfs", "-o", "ro,mode=0", "none"]
      : ["--bind", "-o", `ro,nosuid,nodev${mask ? ",noexec" : ""}`, mask ? MASK : path];
    const [nsenter = "", ...enter] = holder.enter(["user", "pid"]);
    const script = [bash, "-c", `[[ -e $0 ]] || exit ${OUT_OF_REACH}; exec "$@" "$0"`, path, mount, "-n", ...words];
    function inView(pid: string): boolean {
      const { status } = spawnSync(nsenter, [...enter, `--mount=${proc}/${pid}/ns/mnt`, ...script], {
        env: {},
        stdio: "ignore",
      });
      if (status === OUT_OF_REACH && statSync(path, { throwIfNoEntry: false })?.isSocket()) live.outOfReach.add(path);
      return status === 0 || status === OUT_OF_REACH;
    }
    // Nothing needs guarding once the file or the processes are gone.
    return pids.some(inView) || !isThere(path) || !pids.some((pid) => isThere(`${proc}/${pid}/root/.`));
  }

  /** Gives the first path that could not be guarded again. */
  function putBack(live: Live, view: View, withSockets: boolean): string | undefined {
    const masks = [
      ...live.masks,
      ...(withSockets ? live.sockets().filter(({ path }) => !live.outOfReach.has(path)) : []),
    ];
    const keyOf = (path: string): string => [view.namespace, path, targetOf(path)].join("\0");
    const isFollowed = (path: string): boolean =>
      live.remounted.has(keyOf(path)) && view.mounts.has(targetOf(path) ?? path);
    const open = [...masks.map(({ path }) => path), ...live.readOnly].filter(
      (path) => !view.mounts.has(path) && isThere(path) && !isFollowed(path),
    );
    if (open.length === 0) return undefined;
    holder.signal("STOP", view.pids);
    for (const path of open) live.remounted.add(keyOf(path));
    const failed = open.find(
      (path) =>
        !remount(
          live,
          view,
          path,
          masks.find((mask) => mask.path === path),
        ),
    );
    if (open.includes(live.settings?.path ?? "")) live.remountedAt = Date.now();
    if (failed === undefined && !paused?.pids.some((pid) => view.pids.includes(pid))) holder.signal("CONT", view.pids);
    return failed;
  }

  /** A plain repository may stay. Commands that began without its guards may not, once their calls are over. */
  function checkReserved(path: string, isLeftRunning: boolean): boolean {
    if (!isThere(path) || isOurPointer(path)) return false;
    if (isPlainRepository(path))
      return isLeftRunning && stop(`${STOPPED}, since they began before ${path} was there. Start them again.`);
    if (isOurs(path) || (paused?.isAlone && !path.endsWith("/.git"))) {
      for (const live of [...all].filter((each) => each.reserved.includes(path)))
        Object.assign(live, {
          reserved: live.reserved.filter((each) => each !== path),
          readOnly: [...live.readOnly, path],
        });
      return false;
    }
    holder.signal("KILL");
    waitForGit([...all].find((live) => live.gitLock)?.gitLock);
    return stop(
      `${STOPPED}: ${path} appeared while they ran, and they may not make it. It is now ${basename(setAside(path))}. ${IF_YOURS}`,
    );
  }

  function check(withSockets = false): boolean {
    if (all.size === 0) return false;
    const views = viewsNow();
    const viewsOf = ({ id }: Live): View[] => views.filter(({ mounts }) => mounts.has(markerOf(id)));
    const isLeftRunning = (path: string): boolean =>
      ![...all].some((live) => live.isRunning) &&
      [...all].some((live) => live.reserved.includes(path) && viewsOf(live).length > 0);
    let hasStopped = [...reserved].filter((path) => checkReserved(path, isLeftRunning(path))).length > 0;
    for (const live of hasStopped ? [] : all) {
      const [failed] = viewsOf(live).flatMap((view) => putBack(live, view, withSockets) ?? []);
      if (failed) hasStopped = stop(`${STOPPED}, since ${failed} was replaced and could not be guarded again.`);
    }
    // A command that has made a namespace of its own may have no marker.
    const isKnown = (view: View): boolean => [...all].some((live) => viewsOf(live).includes(view));
    for (const live of all) if (!live.isRunning && viewsOf(live).length === 0 && views.every(isKnown)) all.delete(live);
    follow();
    return hasStopped;
  }

  /** It runs from a timer or a watch, where an error would end the agent. */
  function checkOrStop(withSockets?: boolean): boolean {
    try {
      return check(withSockets);
    } catch (error) {
      return holder.isAlive() && stop(`${STOPPED}, since their guards could not be checked: ${String(error)}`);
    }
  }

  /** Git never writes its settings in place, so such a write in the moment without a mount is likely a command's. */
  function checkSettings({ settings, remountedAt }: Live): void {
    if (!settings || Date.now() - remountedAt > CHECK_EVERY_MS) return;
    const { path, text } = settings;
    if (differsPlainly(text, readPlainFile(path), folderOf(folderOf(path)))) return;
    holder.signal("KILL");
    // A remote's address may hold a password, so the file may be private.
    const mode = (lstatSync(path).mode & 0o644) | 0o600;
    const aside = basename(setAside(path));
    createFile(path, text, { mode });
    stop(
      `${STOPPED}: one may have written to ${path} as it was replaced. It is as before, and the other is now ${aside}. ${IF_YOURS}`,
    );
  }

  /** Settings that stayed guarded from before they were read until after are the user's, and the ones to go back to. */
  function checkAll(): void {
    const read = [...all].map((live) => ({ live, text: live.settings && readPlainFile(live.settings.path) }));
    const started = Date.now();
    if (checkOrStop(true) || read.some(({ live }) => started - live.remountedAt <= CHECK_EVERY_MS)) return;
    for (const { live, text } of read)
      if (live.settings && text !== undefined) live.settings = { ...live.settings, text };
  }

  function onChange(folder: string, kind: string, name: string | null): void {
    const path = `${folder}/${name}`;
    const isGuarded = (live: Live): boolean =>
      live.readOnly.includes(path) || live.masks.some((mask) => mask.path === path);
    if (kind === "rename" && (reserved.has(path) || [...all].some(isGuarded))) checkOrStop();
    for (const live of all) {
      if (path === `${live.settings?.path}.lock`) live.triedSettings = true;
      try {
        if (kind === "change" && path === live.settings?.path) checkSettings(live);
      } catch (error) {
        stop(`${STOPPED}, since ${path} could not be checked: ${String(error)}`);
      }
    }
  }

  /** Watches what the live commands need watched, and nothing once there are none. */
  function follow(): void {
    const now = new Set([...all].flatMap((live) => live.reserved));
    // The holder could not tell a plain repository from another.
    for (const path of new Set([...reserved, ...now]))
      if (
        reserved.has(path) !== now.has(path) &&
        !path.endsWith("/.git") &&
        (reserved.has(path) || !isOurPointer(path))
      )
        holder.reserve(path, now.has(path));
    reserved = now;
    const paths = [...all].flatMap((live) => [
      ...live.masks.map(({ path }) => path),
      ...live.readOnly,
      ...live.reserved,
    ]);
    const folders = new Set(paths.map(folderOf));
    for (const [folder, watcher] of watchers) if (!folders.has(folder) && watchers.delete(folder)) watcher.close();
    for (const folder of [...folders].filter((each) => !watchers.has(each))) {
      try {
        const watcher = watch(folder, { persistent: false }, (kind, name) => onChange(folder, kind, name));
        watchers.set(
          folder,
          watcher.on("error", () => {}),
        );
      } catch {
        // The machine has run out of watches, and the timer has to do.
      }
    }
    if (all.size === 0) clearInterval(timer);
    timer = all.size === 0 ? undefined : (timer ?? setInterval(checkAll, CHECK_EVERY_MS).unref());
  }

  return {
    begin(guarded) {
      const live: Live = {
        ...guarded,
        isRunning: true,
        triedSettings: false,
        remountedAt: 0,
        remounted: new Set(),
        outOfReach: new Set(),
      };
      all.add(live);
      if (paused) paused.isAlone = false;
      follow();
      return () => {
        live.isRunning = false;
        checkOrStop();
        return live;
      };
    },
    check: () => checkOrStop(),
    pause() {
      checkOrStop();
      if (paused || all.size === 0 || [...all].some((live) => live.isRunning)) return () => {};
      const pids = viewsNow().flatMap((view) => view.pids);
      holder.signal("STOP", pids);
      paused = { pids, isAlone: true };
      return () => {
        checkOrStop();
        paused = undefined;
        holder.signal("CONT", pids);
      };
    },
    close() {
      checkOrStop();
      all.clear();
      follow();
    },
  };
}
