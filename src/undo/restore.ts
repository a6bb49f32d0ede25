// Puts files back. Each is written under another name and then renamed, so it is whole or untouched at any moment, and
// no write goes through a link.
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { codeOf, messageOf } from "../basics/errors.js";
import { childOf, eachWithPauses, foldersAbove, parentOf, pathOf, statOf } from "./names.js";
import { canBeStored } from "./newcomers.js";
import { eachBlob, isBlob } from "./objects.js";
import type { Move } from "./plan.js";
import type { Store } from "./store.js";
import type { Item, Name } from "./types.js";

export type Failure = { name: Name; why: string };

export type Restored = { done: Move[]; failed: Failure[] };

export const DAMAGED = "the store is damaged, and has lost it";

const REASONS: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk is full",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EBUSY: "a program has it open",
  ENOTEMPTY: "a folder with other files is in its place",
  EEXIST: "a folder with other files is in its place",
};

const idOf = (item: Item | undefined): string | undefined => (item && "id" in item ? item.id : undefined);

/** Hands over the bytes of one side of each move that has any. */
function eachSide(
  store: Store,
  moves: readonly Move[],
  side: "now" | "before",
  visit: (move: Move, bytes: Buffer | undefined) => void,
): Promise<void> {
  const blobs = moves.filter((move) => idOf(move[side]));
  const ids = blobs.map((move) => idOf(move[side]) as string);
  return eachBlob(store, ids, (bytes, at) => visit(blobs[at] as Move, bytes));
}

/** An editor may save while we work, so the last look at a file comes just before it goes. */
function checkUnchanged(root: string, { name, now }: Move): void {
  const [path, stats, id] = [pathOf(root, name), statOf(root, name), idOf(now)];
  if (!stats || !canBeStored(stats)) return;
  const bytes = stats.isFile() ? readFileSync(path) : readlinkSync(path, "buffer");
  if (now?.kind === "gitfile" ? bytes.toString("latin1") !== now.text : !id || !isBlob(id, bytes))
    throw new Error("it was edited just now");
}

/** Windows renames nothing over a read-only file. */
function renameOver(draft: string | Buffer, path: string | Buffer, now: Move["now"]): void {
  const locked = process.platform === "win32" && now?.kind === "file" && !(now.mode & 0o200) ? now : undefined;
  if (locked) chmodSync(path, 0o666);
  try {
    renameSync(draft, path);
  } catch (error) {
    if (locked) chmodSync(path, locked.mode);
    throw error;
  }
}

/** `moves` are sorted by name, so a folder comes before what it holds. */
export async function restore(store: Store, moves: readonly Move[]): Promise<Restored> {
  const { root } = store;
  const at = (name: Name): string | Buffer => pathOf(root, name);
  const failed = new Map<Name, string>();
  const kept = new Set<Name>();

  function attempt({ name }: Move, work: () => void): void {
    if (failed.has(name)) return;
    try {
      work();
    } catch (error) {
      failed.set(name, REASONS[codeOf(error)] ?? messageOf(error));
    }
  }

  /** Looks at the way to a name anew each time, since a program that still runs may put a link there. */
  function reach(name: Name, makesFolders: boolean): boolean {
    for (const folder of foldersAbove(name).reverse()) {
      const stats = statOf(root, folder);
      if (stats?.isDirectory()) continue;
      if (!makesFolders) return false;
      if (stats) throw new Error("a link or a file is in its folder's place");
      mkdirSync(at(folder));
    }
    return true;
  }

  function remove(move: Move): void {
    const { name, before } = move;
    const stats = reach(name, false) ? statOf(root, name) : undefined;
    if (stats) checkUnchanged(root, move);
    if (stats && !stats.isDirectory()) unlinkSync(at(name));
    if (!stats?.isDirectory()) return;
    try {
      rmdirSync(at(name));
    } catch (error) {
      // What is left in it, such as build output or a file that somebody has edited, is named on its own or not at all.
      if (before !== undefined || !["ENOTEMPTY", "EEXIST"].includes(codeOf(error))) throw error;
      kept.add(name);
    }
  }

  function setMode({ name, before }: Move, more: number): void {
    if (before?.kind !== "folder") return;
    reach(name, true);
    if (!statOf(root, name)?.isDirectory()) mkdirSync(at(name), 0o700);
    chmodSync(at(name), before.mode | more);
  }

  function write(move: Move, bytes: Buffer | undefined): void {
    const { name, before } = move;
    if (bytes === undefined) throw new Error(DAMAGED);
    reach(name, true);
    const draft = at(childOf(parentOf(name), `.undo-${randomUUID()}`));
    try {
      if (before && "mode" in before) {
        writeFileSync(draft, bytes, { flag: "wx", mode: 0o600 });
        chmodSync(draft, before.mode);
      } else symlinkSync(bytes, draft);
      checkUnchanged(root, move);
      renameOver(draft, at(name), move.now);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }

  mkdirSync(root, { recursive: true });
  // Nothing goes unless the store can bring it back, and can give what is to take its place.
  const checkHeld = ({ name }: Move, bytes: Buffer | undefined): unknown => bytes ?? failed.set(name, DAMAGED);
  await eachSide(store, moves, "now", checkHeld);
  await eachSide(
    store,
    moves.filter(({ now }) => now?.kind === "folder"),
    "before",
    checkHeld,
  );

  // Until the end a folder is open to us, whatever mode it is to have.
  const stayingFolders = moves.filter(({ now }) => now?.kind === "folder");
  await eachWithPauses(stayingFolders, (move) => attempt(move, () => setMode(move, 0o700)));
  const isInTheWay = ({ now, before }: Move): boolean =>
    now !== undefined && (before === undefined || (now.kind === "folder") !== (before.kind === "folder"));
  await eachWithPauses(moves.filter(isInTheWay).reverse(), (move) => attempt(move, () => remove(move)));
  await eachWithPauses(moves, (move) => {
    attempt(move, () =>
      move.before?.kind === "gitfile" ? write(move, Buffer.from(move.before.text, "latin1")) : setMode(move, 0o700),
    );
  });
  await eachSide(store, moves, "before", (move, bytes) => attempt(move, () => write(move, bytes)));
  await eachWithPauses(moves.toReversed(), (move) => attempt(move, () => setMode(move, 0)));
  return {
    done: moves.filter(({ name }) => !failed.has(name) && !kept.has(name)),
    failed: [...failed].map(([name, why]) => ({ name, why })),
  };
}
