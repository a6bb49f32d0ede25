import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Machine } from "../paths/disk.js";
import { piFiles } from "../paths/pi-files.js";
import type { Approval } from "../policy/types.js";
import { parseApprovals, projectKey, type SavedApprovals } from "./approvals-file.js";
import { readTextFile } from "./read-file.js";

/** A lock left by a killed writer is taken over after `stale`, so the retries must outlast that. */
const LOCK = {
  realpath: false,
  stale: 5000,
  retries: { retries: 300, minTimeout: 10, maxTimeout: 50, randomize: true },
};

const keyOf = ({ surface, pattern, exact }: Approval): string => JSON.stringify([surface, pattern, Boolean(exact)]);

export function withApprovals(list: readonly Approval[], added: readonly Approval[]): Approval[] {
  const known = new Set(list.map(keyOf));
  return [...list, ...added.filter((approval) => known.size < known.add(keyOf(approval)).size)];
}

export const withoutApprovals = (list: readonly Approval[], removed: readonly Approval[]): Approval[] =>
  list.filter((approval) => !removed.some((other) => keyOf(other) === keyOf(approval)));

/** Changes one list under a lock, and replaces the file in one step. Throws, and keeps the file, if it is damaged. */
export async function updateApprovals(
  machine: Machine,
  scope: keyof SavedApprovals,
  change: (list: readonly Approval[]) => Approval[],
): Promise<void> {
  const named = piFiles(machine).approvals;
  mkdirSync(dirname(named), { recursive: true, mode: 0o700 });
  // Loaded late, because it installs signal handlers.
  const { default: lockfile } = await import("proper-lockfile");
  const release = await lockfile.lock(named, { ...LOCK, onCompromised: () => {} });
  try {
    const file = parseApprovals(readTextFile(named));
    if (typeof file === "string") throw new Error(`${named} was left as it is, because ${file}`);
    const key = projectKey(file, machine);
    if (scope === "everywhere") file.everywhere = change(file.everywhere);
    else file.projects[key] = change(file.projects[key] ?? []);
    if (file.projects[key]?.length === 0) delete file.projects[key];
    // A link, as in a dotfiles repository, stays a link.
    const path = existsSync(named) ? realpathSync(named) : named;
    const draft = `${path}.tmp`;
    rmSync(draft, { force: true });
    writeFileSync(draft, `${JSON.stringify(file, null, 2)}\n`, { mode: 0o600, flag: "wx", flush: true });
    renameSync(draft, path);
  } finally {
    await release();
  }
}
