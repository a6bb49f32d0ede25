// A profile as arguments for two runs of bubblewrap, one inside the other.
//
// bubblewrap follows links in what it mounts, and a command that is still running could turn a writable folder into a
// link to the home directory. So the outer run mounts only what no command can rename. The inner run mounts the rest,
// and sees no more than the outer one shows. It also drops every privilege.
import { areaAt, byDepth, isAtOrBelow, isWritable } from "../../policy/profile/layout.js";
import type { Area, Mask, Profile } from "../../policy/profile/types.js";
import { pinsOf, settingsOf } from "../mounts.js";

type Start = {
  /** Tells this command's processes from those of others. */
  id: string;
  devices: readonly string[];
  /** The host's sockets that are masked. */
  sockets: readonly string[];
  /** A folder with this command's own copy of git's settings, if it has one. */
  ownSettings: string | undefined;
  cwd: string;
  uid: number;
  gid: number;
  /** Undefined removes a variable. */
  env: Readonly<Record<string, string | undefined>>;
  /** The open file that holds the system call filter. */
  filter: number;
  /** Paths that show the contents of an open file. */
  replaced: readonly { path: string; file: number }[];
};

const MOUNTS: Record<Area["access"], (area: Area) => string[]> = {
  read: ({ path }) => ["--ro-bind", path, path],
  write: ({ path, from = path }) => ["--bind", from, path],
  hidden: ({ path }) => ["--tmpfs", path],
  private: ({ path }) => ["--perms", "1777", "--tmpfs", path],
};

/**
 * A mount allows no devices, so opening this fails. An empty file would be committed as empty, and `/dev/null` is written
 * to all the time, which wakes whatever watches a masked file.
 */
export const MASK = "/dev/full";

/** Where a command finds its own copy of git's settings. */
export const OWN_SETTINGS = "/dev/.git-settings";

/** An empty mount, which no command can remove. */
export const markerOf = (id: string): string => `/dev/.command-${id}`;

const mask = ({ path, isDirectory }: Mask): string[] =>
  isDirectory ? ["--perms", "0000", "--tmpfs", path, "--remount-ro", path] : ["--ro-bind", MASK, path];

type Mount = { path: string; words: string[] };

const bind = (option: string, path: string): Mount => ({ path, words: [option, path, path] });

/**
 * A mount covers those that were made below it, so the outermost come first. A hidden folder becomes read-only last,
 * once the places for what is shown in it have been made.
 */
function mountAll(areas: readonly Area[], binds: readonly Mount[], { links, areas: all, readOnly }: Profile): string[] {
  const isKept = (area: Area): boolean => isWritable(area) && readOnly.some((each) => isAtOrBelow(area.path, each));
  const mounts = areas.map((area) => ({ path: area.path, words: MOUNTS[isKept(area) ? "read" : area.access](area) }));
  const own = links.filter(({ path }) => areas.includes(areaAt(all, path)));
  return [
    ...[...mounts, ...binds].sort(byDepth).flatMap(({ words }) => words),
    ...own.flatMap(({ path, target }) => ["--symlink", target, path]),
    ...areas.flatMap(({ path, access }) => (access === "hidden" ? ["--remount-ro", path] : [])),
  ];
}

export function argumentsFor(profile: Profile, start: Start): Record<"outer" | "inner", string[]> {
  const { areas, readOnly, masks } = profile;
  const isInner = (area: Area): boolean =>
    areas.some((other) => other !== area && isWritable(other) && isAtOrBelow(area.path, other.path));
  const outerAreas = areas.filter((area) => !isInner(area));
  const isOwn = (path: string): boolean => Boolean(start.ownSettings) && path === settingsOf(profile);
  const binds = [
    ...pinsOf(profile, start.sockets).map((path) => bind("--bind-try", path)),
    ...readOnly.filter((path) => !isOwn(path)).map((path) => bind("--ro-bind", path)),
  ];
  const variables = Object.entries(start.env).flatMap(([name, value]) =>
    value === undefined ? ["--unsetenv", name] : ["--setenv", name, value],
  );
  return {
    outer: [
      ...mountAll(outerAreas, [], profile),
      ..."--dev /dev --bind /proc /proc --chdir / --cap-add ALL".split(" "),
      ...start.devices.flatMap((path) => ["--dev-bind-try", path, path]),
      ...(start.ownSettings ? ["--bind", start.ownSettings, OWN_SETTINGS] : []),
    ],
    inner: [
      ...mountAll(areas.filter(isInner), binds, profile),
      ...start.replaced.flatMap(({ path, file }) => ["--ro-bind-data", String(file), path]),
      ...masks.flatMap(mask),
      ...["--tmpfs", markerOf(start.id)],
      ...["--unshare-user", "--uid", String(start.uid), "--gid", String(start.gid), "--cap-drop", "ALL"],
      ...["--seccomp", String(start.filter), "--chdir", start.cwd, ...variables],
    ],
  };
}
