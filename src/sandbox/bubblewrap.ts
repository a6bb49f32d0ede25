// A profile as arguments for two runs of bubblewrap, one inside the other.
//
// bubblewrap follows links in what it mounts, and a command that is still running could turn a writable folder into a
// link to the home directory. So the outer run mounts only what no command can rename. The inner run mounts the rest,
// and sees no more than the outer one shows. It also drops every privilege.
import { areaAt, isAtOrBelow, isWritable } from "../policy/profile/layout.js";
import type { Area, Mask, Profile } from "../policy/profile/types.js";

export type Start = {
  cwd: string;
  uid: number;
  gid: number;
  /** Undefined removes a variable. */
  env: Readonly<Record<string, string | undefined>>;
  /** The open files that hold the system call filter, and the contents of each replaced file. */
  filter: number;
  contents: readonly number[];
};

const MOUNTS: Record<Area["access"], (area: Area) => string[]> = {
  read: ({ path }) => ["--ro-bind", path, path],
  write: ({ path, from = path }) => ["--bind", from, path],
  hidden: ({ path }) => ["--tmpfs", path],
  private: ({ path }) => ["--perms", "1777", "--tmpfs", path],
};

/** A mount allows no devices, so opening this `/dev/null` fails. An empty file would be committed as empty. */
const mask = ({ path, isDirectory }: Mask): string[] =>
  isDirectory ? ["--perms", "0000", "--tmpfs", path, "--remount-ro", path] : ["--ro-bind", "/dev/null", path];

/** A hidden folder becomes read-only last, once the places for what is shown in it have been made. */
function mountAll(areas: readonly Area[], { links, areas: all }: Profile): string[] {
  const own = links.filter(({ path }) => areas.includes(areaAt(all, path)));
  return [
    ...areas.flatMap((area) => MOUNTS[area.access](area)),
    ...own.flatMap(({ path, target }) => ["--symlink", target, path]),
    ...areas.flatMap(({ path, access }) => (access === "hidden" ? ["--remount-ro", path] : [])),
  ];
}

export function argumentsFor(profile: Profile, start: Start): { outer: string[]; inner: string[] } {
  const { areas, pinned, readOnly, masks, replaced } = profile;
  const isInner = (area: Area): boolean =>
    areas.some((other) => other !== area && isWritable(other) && isAtOrBelow(area.path, other.path));
  const outerAreas = areas.filter((area) => !isInner(area));
  const bind = (path: string): string[] => ["--bind", path, path];
  // A folder is pinned before the areas in it are mounted, and after those around it.
  const isInInner = (path: string): boolean => isInner(areaAt(areas, path));
  const variables = Object.entries(start.env).flatMap(([name, value]) =>
    value === undefined ? ["--unsetenv", name] : ["--setenv", name, value],
  );
  return {
    outer: [...mountAll(outerAreas, profile), "--dev", "/dev", ...bind("/proc"), "--chdir", "/", "--cap-add", "ALL"],
    inner: [
      ...["--unshare-user", "--uid", String(start.uid), "--gid", String(start.gid), "--cap-drop", "ALL"],
      ...["--dev-bind", "/", "/"],
      ...pinned.filter((path) => !isInInner(path)).flatMap(bind),
      ...mountAll(areas.filter(isInner), profile),
      ...pinned.filter(isInInner).flatMap(bind),
      ...readOnly.flatMap((path) => ["--ro-bind", path, path]),
      ...replaced.flatMap(({ path }, at) => ["--ro-bind-data", String(start.contents[at]), path]),
      ...masks.flatMap(mask),
      ...["--seccomp", String(start.filter), "--chdir", start.cwd, ...variables],
    ],
  };
}
