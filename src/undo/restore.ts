// Puts files back. Each is written under another name and then renamed, so it is whole or untouched at any moment, and
// no write goes through a link.
import { randomUUID } from "node:crypto";
import { chmodSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { codeOf, messageOf } from "../basics/errors.js";
import { childOf, eachWithPauses, foldersAbove, parentOf, pathOf, statOf } from "./names.js";
import type { Move } from "./plan.js";
import { sizesOf } from "./repositories.js";
import type { Store } from "./store.js";
import type { Name } from "./types.js";

export type Failure = { name: Name; why: string };

export type Restored = { done: Move[]; failed: Failure[] };

const DAMAGED = "the store is damaged, and has lost it";

const REASONS: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk is full",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EBUSY: "a program has it open",
  ENOTEMPTY: "a folder with other files is in its place",
  EEXIST: "a folder with other files is in its place",
};

/** Git's output is held whole, so it is asked for about this many bytes at a time. */
const BATCH_BYTES = 32_000_000;

const idOf = ({ before }: Move): string | undefined => (before && "id" in before ? before.id : undefined);

/** Each answer is `ID blob SIZE`, a newline, the bytes and a newline. */
async function readBlobs(store: Store, ids: readonly string[]): Promise<(string | undefined)[]> {
  const output = await store.git(["cat-file", "--batch", "--buffer"], `${ids.join("\n")}\n`).catch(() => undefined);
  if (output === undefined) {
    // One damaged object stops git, and must not keep the others from being read.
    if (ids.length === 1) return [undefined];
    const half = ids.length >> 1;
    return [...(await readBlobs(store, ids.slice(0, half))), ...(await readBlobs(store, ids.slice(half)))];
  }
  let at = 0;
  return ids.map(() => {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.slice(at, start).split(" ")[2]);
    at = Number.isNaN(size) ? start : start + size + 1;
    return Number.isNaN(size) ? undefined : output.slice(start, at - 1);
  });
}

function inBatches(moves: readonly Move[], sizes: readonly (number | undefined)[]): Move[][] {
  const batches: Move[][] = [];
  let room = 0;
  for (const [at, move] of moves.entries()) {
    room -= sizes[at] ?? 0;
    if (batches.length === 0 || room < 0) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(move);
  }
  return batches;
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

  function remove({ name, before }: Move): void {
    const stats = reach(name, false) ? statOf(root, name) : undefined;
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

  function write({ name, before }: Move, content: string | undefined): void {
    if (content === undefined) throw new Error(DAMAGED);
    reach(name, true);
    const [draft, bytes] = [at(childOf(parentOf(name), `.undo-${randomUUID()}`)), Buffer.from(content, "latin1")];
    try {
      if (before && "mode" in before) {
        writeFileSync(draft, bytes, { flag: "wx", mode: 0o600 });
        chmodSync(draft, before.mode);
      } else symlinkSync(bytes, draft);
      renameSync(draft, at(name));
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }

  mkdirSync(root, { recursive: true });
  const blobs = moves.filter(idOf);
  const sizes = await sizesOf(store.git, blobs.map(idOf) as string[]).catch(() => blobs.map(() => 0));
  for (const [index, { name }] of blobs.entries()) if (sizes[index] === undefined) failed.set(name, DAMAGED);

  // Until the end a folder is open to us, whatever mode it is to have.
  const stayingFolders = moves.filter(({ now }) => now?.kind === "folder");
  await eachWithPauses(stayingFolders, (move) => attempt(move, () => setMode(move, 0o700)));
  const isInTheWay = ({ now, before }: Move): boolean =>
    now !== undefined && (before === undefined || (now.kind === "folder") !== (before.kind === "folder"));
  await eachWithPauses(moves.filter(isInTheWay).reverse(), (move) => attempt(move, () => remove(move)));
  await eachWithPauses(moves, (move) => {
    attempt(move, () => (move.before?.kind === "gitfile" ? write(move, move.before.text) : setMode(move, 0o700)));
  });
  for (const batch of inBatches(blobs, sizes)) {
    const contents = await readBlobs(store, batch.map(idOf) as string[]);
    await eachWithPauses(batch.entries(), ([index, move]) => attempt(move, () => write(move, contents[index])));
  }
  await eachWithPauses(moves.toReversed(), (move) => attempt(move, () => setMode(move, 0)));
  return {
    done: moves.filter(({ name }) => !failed.has(name) && !kept.has(name)),
    failed: [...failed].map(([name, why]) => ({ name, why })),
  };
}
