import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { piFiles } from "../agents/pi/files.js";
import type { Machine } from "../paths/disk.js";
import type { Approval } from "../policy/types.js";
import { changeProjectApprovals, parseApprovals, type SavedApprovals, WRONG_ENCODING } from "./approvals-file.js";
import { withLock } from "./lock.js";
import { readTextFile } from "./read-file.js";
import { makeFolderFor, replaceFile } from "./write-file.js";

const keyOf = ({ surface, pattern, exact }: Approval): string => JSON.stringify([surface, pattern, Boolean(exact)]);

export function withApprovals(list: readonly Approval[], added: readonly Approval[]): Approval[] {
  const known = new Set(list.map(keyOf));
  return [...list, ...added.filter((approval) => known.size < known.add(keyOf(approval)).size)];
}

export function withoutApprovals(list: readonly Approval[], removed: readonly Approval[]): Approval[] {
  const keys = new Set(removed.map(keyOf));
  return list.filter((approval) => !keys.has(keyOf(approval)));
}

/** Changes one list under a lock, and replaces the file in one step. Throws, and keeps the file, if it is damaged. */
export async function updateApprovals(
  machine: Machine,
  scope: keyof SavedApprovals,
  change: (list: readonly Approval[]) => Approval[],
): Promise<void> {
  const named = piFiles(machine).approvals;
  makeFolderFor(named, 0o700);
  await withLock(named, (confirm) => {
    const contents = readTextFile(named);
    // An approved command may really hold U+FFFD, so only the bytes tell whether saving would lose something.
    const isGarbled = contents?.text.includes("\ufffd") && !isUtf8(readFileSync(named));
    const file = isGarbled ? WRONG_ENCODING : parseApprovals(contents);
    if (typeof file === "string") throw new Error(`${named} was left as it is, because ${file}`);
    if (scope === "everywhere") file.everywhere = change(file.everywhere);
    else changeProjectApprovals(file, machine, change);
    replaceFile(named, `${JSON.stringify(file, null, 2)}\n`, { mode: 0o600, lastCheck: confirm });
  });
}
