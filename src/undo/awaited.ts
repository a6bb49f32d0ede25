// Notes of the calls whose result another process will hear of. They lie beside the stores and name the one that has
// the call, so a process learns from one listing, and with none of the store's code, that it has nothing to do.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../basics/errors.js";
import { replaceFile } from "../node/write-file.js";
import { listFolder, statOf } from "./names.js";
import type { AwaitedCall, TurnLabel } from "./types.js";

/** `worktree` is set for any but the project's own. */
export type Note = { path: string; root: string; worktree: string | undefined; label: TurnLabel; call: AwaitedCall };

/** No call is waited for longer than this. */
export const LONGEST_WAIT_MS = 7 * 24 * 3600 * 1000;

/** What stands in a file's name for an id from outside. */
export const keyOf = (id: string): string => createHash("sha256").update(id).digest("hex").slice(0, 24);

const folderOf = (stores: string): string => join(stores, "awaited");

const SETTLED = ".settled";

export function writeNote(stores: string, note: Omit<Note, "path">): void {
  mkdirSync(folderOf(stores), { recursive: true, mode: 0o700 });
  const path = join(folderOf(stores), `${keyOf(note.label.session)}-${note.call.key}-${keyOf(note.root)}.json`);
  replaceFile(path, JSON.stringify({ version: 1, ...note }), { mode: 0o600, flush: false });
}

function readNote(path: string): Note[] {
  try {
    const { version, ...note } = JSON.parse(readFileSync(path, "utf8"));
    return version === 1 && path.includes(`-${note.call.key}-${keyOf(note.root)}.json`) ? [{ ...note, path }] : [];
  } catch {
    // The store still has the call, and lists it as one that never reported back.
    return [];
  }
}

/** One call's, settled or not, or else those of all the session's calls that are not settled. */
export function readNotes(stores: string, session: string, toolCallId?: string): Note[] {
  const start = `${keyOf(session)}-${toolCallId === undefined ? "" : keyOf(toolCallId)}`;
  const endings = toolCallId === undefined ? [".json"] : [".json", SETTLED];
  return listFolder(folderOf(stores))
    .filter((name) => name.startsWith(start) && endings.some((ending) => name.endsWith(ending)))
    .flatMap((name) => readNote(join(folderOf(stores), name)));
}

export const dropNote = ({ path }: Note): void => rmSync(path, { force: true });

/** The note stays, since a subagent's call may run on past the end of the turn and report back after all. */
export function settleNote({ path }: Note): void {
  try {
    renameSync(path, path + SETTLED);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

export function dropOldNotes(stores: string): void {
  const folder = folderOf(stores);
  for (const name of listFolder(folder))
    if (Date.now() - (statOf(folder, name)?.mtimeMs ?? 0) > LONGEST_WAIT_MS)
      rmSync(join(folder, name), { force: true });
}
