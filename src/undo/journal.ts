// The list of what calls have changed. A call is noted before it runs, so that it is listed even if the agent is killed.
import { randomUUID } from "node:crypto";
import { rmSync, utimes } from "node:fs";
import { hostname } from "node:os";
import { codeOf } from "../basics/errors.js";
import { changesBetween, type Reader, refChangesBetween } from "./changes.js";
import { statOf } from "./names.js";
import { listFolder } from "./repositories.js";
import { snapshotFromJson, snapshotToJson, TICK_MS } from "./state.js";
import { readRecord, type Store, writeRecord } from "./store.js";
import type { Change, Entry, Label, Snapshot } from "./types.js";

/** Calls that have begun, and the project as it was before them. */
export type Open = { id: string; pid: number; host: string; label: Label; started: number; before: Snapshot };

export const entryFile = (store: Store, number: number): string => store.at("entries", `${number}.json`);

const openFile = (store: Store, id: string): string => store.at("open", `${id}.json`);

/** Oldest first. */
export const entryNumbers = (store: Store): number[] =>
  listFolder(store.at("entries"))
    .flatMap((name) => (/^\d+\.json$/.test(name) ? [Number.parseInt(name, 10)] : []))
    .sort((a, b) => a - b);

/** We write and remove files by these names, so none may lead out of the project. */
const isInside = (name: unknown): boolean =>
  typeof name === "string" &&
  name.split(process.platform === "win32" ? /[\\/:]/ : "/").every((part) => !/^\.{0,2}$/.test(part));

const isSoundChange = (change: Change | null): boolean =>
  isInside(change?.name) &&
  [change?.before, change?.after].every((item) => item === undefined || typeof item?.kind === "string");

/** Undefined if it is damaged. */
export function readEntry(store: Store, number: number): Entry | undefined {
  const entry = readRecord<Entry>(entryFile(store, number));
  const isSound =
    [entry?.changes, entry?.refs, entry?.calls].every(Array.isArray) && entry?.changes.every(isSoundChange);
  return isSound && entry?.number === number ? entry : undefined;
}

export const newOpen = (label: Label, before: Snapshot): Open => ({
  id: randomUUID(),
  pid: process.pid,
  host: hostname(),
  label,
  started: Date.now(),
  before,
});

export const saveOpen = (store: Store, open: Open): void =>
  writeRecord(openFile(store, open.id), { ...open, before: snapshotToJson(open.before) });

export const dropOpen = (store: Store, { id }: Pick<Open, "id">): void => rmSync(openFile(store, id), { force: true });

/** The file's time says until when its process lived. */
export const touchOpen = (store: Store, { id }: Open): void =>
  utimes(openFile(store, id), new Date(), new Date(), () => {});

const openIds = (store: Store): string[] =>
  listFolder(store.at("open")).flatMap((name) => /^(.*)\.json$/.exec(name)?.[1] ?? []);

/** Undefined if it is damaged or gone. */
function readOneOpen(store: Store, id: string): Open | undefined {
  const open = readRecord<Open>(openFile(store, id));
  try {
    return open?.id === id && Array.isArray(open.label.calls)
      ? { ...open, before: snapshotFromJson(open.before) }
      : undefined;
  } catch {
    return undefined;
  }
}

export const readOpen = (store: Store): Open[] => openIds(store).flatMap((id) => readOneOpen(store, id) ?? []);

/** Lists what has changed since the calls began, if anything has. `aliveUntil` is for calls whose process has died. */
export async function closeOpen(
  reader: Reader,
  open: Open,
  after: Snapshot,
  { isCut, aliveUntil = Number.POSITIVE_INFINITY }: { isCut?: boolean; aliveUntil?: number } = {},
): Promise<Entry | undefined> {
  const { store } = reader;
  const isLater = ({ name, after: item }: Change): boolean =>
    item !== undefined && aliveUntil < Date.now() && (statOf(store.root, name)?.ctimeMs ?? 0) > aliveUntil + TICK_MS;
  const changes = (await changesBetween(reader, open.before, after)).map((change) =>
    isLater(change) ? { ...change, isLater: true } : change,
  );
  const refs = refChangesBetween(open.before, after);
  let entry: Entry | undefined;
  if (changes.length + refs.length > 0) {
    const number = (entryNumbers(store).at(-1) ?? 0) + 1;
    entry = { ...open.label, number, started: open.started, ended: Date.now(), isCut, changes, refs };
    writeRecord(entryFile(store, number), entry);
  }
  dropOpen(store, open);
  return entry;
}

/** A process's number is used again, and says nothing of another machine's. So long silence counts as death too. */
const LONGEST_SILENCE_MS = 12 * 3600 * 1000;

function hasDied({ pid, host }: Open, aliveUntil: number): boolean {
  if (Date.now() - aliveUntil > LONGEST_SILENCE_MS) return true;
  try {
    return host === hostname() && !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/**
 * Lists the calls whose process was killed, or whose last snapshot failed. `mine` tells of this session's calls whether
 * they still run. Says whether the record of any was damaged.
 */
export async function closeAbandoned(
  reader: Reader,
  now: Snapshot,
  mine: ReadonlyMap<string, boolean>,
): Promise<{ wasDamaged: boolean }> {
  const { store } = reader;
  let wasDamaged = false;
  for (const id of openIds(store).filter((each) => !mine.get(each))) {
    const open = readOneOpen(store, id);
    const aliveUntil = statOf(store.folder, `open/${id}.json`)?.mtimeMs;
    if (aliveUntil === undefined || (open && !mine.has(id) && !hasDied(open, aliveUntil))) continue;
    try {
      if (open?.label.calls.length) await closeOpen(reader, open, now, { isCut: true, aliveUntil });
    } catch (error) {
      // A full disk may pass. One whose snapshot is damaged would stand in the way of every later one.
      if (codeOf(error)) continue;
      wasDamaged = true;
    }
    wasDamaged ||= !open;
    dropOpen(store, { id });
  }
  return { wasDamaged };
}
