// From a policy and the disk to what a confined command may see and change. It only looks, and changes nothing.

import { type Disk, type Machine, openDisk } from "../../paths/disk.js";
import { isScratch } from "../../paths/temporary.js";
import type { Access } from "../access/accesses.js";
import type { CompiledPolicy } from "../policy.js";
import { findDenied } from "./denied.js";
import { gapsOf } from "./gaps.js";
import { guardFiles } from "./guarded.js";
import { homeAreas } from "./home.js";
import { byDepth, folderOf, isAtOrBelow, isWritable, layOut } from "./layout.js";
import { allowedAreas, lentAreas, namedAreas } from "./opened.js";
import { canName, maskShut } from "./shut.js";
import type { Area, Profile, Surroundings } from "./types.js";

/** NixOS keeps its programs and drivers in `/run`, and some systems their removable disks. */
const WITHOUT_DAEMONS: Area[] = [
  { path: "/run", access: "hidden", why: "the sockets of daemons" },
  ...["current-system", "opengl-driver", "media"].map(
    (name): Area => ({ path: `/run/${name}`, access: "read", why: "the system" }),
  ),
];

/** No folder can be private on a Mac. Its daemons' sockets need no hiding, since Seatbelt refuses the connection. */
const ON_MACOS: Area[] = [
  ...["/tmp", "/var/tmp", "/var/folders"].map(
    (path): Area => ({ path, access: "hidden", why: "other programs' temporary files" }),
  ),
  { path: "/Users", access: "hidden", why: "the users' folders" },
  { path: "/Volumes", access: "hidden", why: "other disks, and backups" },
  { path: "/System/Volumes/Data", access: "hidden", why: "a second way to the users' files" },
];

function systemAreas({ machine, agent, files, composition }: CompiledPolicy, disk: Disk): Area[] {
  const existing = (areas: Area[]): Area[] => areas.filter(({ path }) => disk.resolve(path).kind);
  const onLinux = (): Area[] => [
    { path: "/tmp", access: "private", why: "temporary files" },
    ...existing([
      { path: "/run/user", access: "hidden", why: "the user's keyrings and sockets" },
      ...(composition.settings.sandbox.allowUnixSockets ? [] : WITHOUT_DAEMONS),
    ]),
  ];
  return [
    { path: "/", access: "read", why: "the system" },
    ...(disk.platform === "darwin" ? existing(ON_MACOS) : onLinux()),
    ...existing([
      { path: machine.agentDir, access: "hidden", why: `${agent.name}'s credentials and sessions` },
      ...files.infrastructure.map((path): Area => ({ path, access: "read", why: `${agent.name}'s infrastructure` })),
    ]),
  ];
}

function projectAreas(disk: Disk, { repository }: Surroundings): Area[] {
  const project: Area = { path: disk.cwd, access: "write", why: "the project", search: "whole" };
  if (!repository) return [project];
  return [
    project,
    // Git would take the files that it cannot see for deleted.
    { path: repository.root, access: "read", why: "the rest of the repository", search: "whole" },
    // It would prune a worktree that it cannot see. Only a call that names one gets a snapshot of it, and may change it.
    ...(disk.worktrees ?? [])
      .slice(1)
      .map((path): Area => ({ path, access: "read", why: "another worktree", search: "whole" })),
    { path: repository.commonDirectory, access: "write", why: "git's directory" },
  ];
}

/** Leaves out what is given twice, or lies in a folder that is given. */
function outermost<T extends { path: string }>(entries: readonly T[]): T[] {
  const kept = new Map<string, T>();
  const isCovered = (path: string): boolean => kept.has(path) || (path !== "/" && isCovered(folderOf(path)));
  for (const entry of entries.toSorted(byDepth)) if (!isCovered(entry.path)) kept.set(entry.path, entry);
  return [...kept.values()];
}

/** `accesses` are those of a call that has been allowed. */
export function profileOf(
  policy: CompiledPolicy,
  surroundings: Surroundings,
  accesses: readonly Access[] = [],
): Profile {
  const { machine, options } = policy;
  const shut = new Set<string>();
  const diskOf = (each: Machine): Disk => openDisk(each, each.tmpDir, (folder) => shut.add(folder));
  const disk = diskOf(machine);
  const named = namedAreas(disk, accesses);
  const users = [
    ...projectAreas(disk, surroundings),
    ...allowedAreas(policy, disk, accesses),
    ...lentAreas(policy, disk),
    ...named.areas,
  ];
  const mayChange = ({ path }: { path: string }): boolean =>
    policy.mode !== "plan" || isScratch(disk, disk.resolve(path).path);
  const wanted: Area[] = [
    ...systemAreas(policy, disk),
    ...homeAreas(disk, machine.agentDir, surroundings, users.filter(isWritable)),
    ...users.map((area): Area => (mayChange(area) ? area : { ...area, access: "read" })),
    ...(options.scratch ? [{ path: options.scratch, access: "write", why: "TMPDIR" } as const] : []),
  ];
  const { areas, links } = layOut(disk, wanted);

  const policies = [policy, ...(policy.parents?.() ?? [])];
  const restricted = [
    guardFiles(policies, disk, areas, surroundings.repository),
    ...policies.map((each) => findDenied(each, diskOf(each.machine), areas, wanted, surroundings)),
  ];
  // What cannot be named is held back with its folder.
  for (const { masks, readOnly } of restricted)
    for (const path of [...masks.map((mask) => mask.path), ...readOnly]) if (!canName(path)) shut.add(path);
  const parts = [...restricted, maskShut(shut, disk, areas)];
  const masks = outermost(parts.flatMap(({ masks }) => masks).filter(({ path }) => canName(path)));
  const isMasked = (path: string): boolean => masks.some((mask) => isAtOrBelow(path, mask.path));
  const readOnly = outermost(parts.flatMap(({ readOnly }) => readOnly.filter(canName).map((path) => ({ path }))));

  const problems = [
    isAtOrBelow(disk.resolve(disk.home).path, disk.resolve(disk.cwd).path) &&
      "the project holds the home directory, which would be writable; start in a project's own folder",
    ...parts.map(({ problem }) => problem),
  ];
  return {
    areas,
    links,
    masks,
    readOnly: readOnly.map(({ path }) => path),
    lent: [...new Set(parts.flatMap(({ lent = [] }) => lent))].filter((path) => !isMasked(path)),
    absent: [...named.absent.filter(mayChange), ...parts.flatMap(({ absent }) => absent)].filter(
      ({ path }) => !isMasked(folderOf(path)),
    ),
    repository: surroundings.repository,
    notEnforced: [...parts.flatMap(({ notEnforced }) => notEnforced), ...policies.flatMap(gapsOf)].filter(
      ({ rules, paths }) => rules.length + paths.length > 0,
    ),
    problem: problems.find((problem) => typeof problem === "string"),
  };
}
