// The list of what calls have changed. A call is noted before it runs, so that it is listed even if the agent is killed.
import { randomUUID } from "node:crypto";
import { rmSync, utimes } from "node:fs";
import { hostname } from "node:os";
import { codeOf } from "../basics/errors.js";
import { hasDied, markOf } from "../node/lock.js";
import { changesBetween, type Reader, refChangesBetween } from "./changes.js";
import { isInReach, isTooLate, marked } from "./doubts.js";
import { listFolder, statOf } from "./names.js";
import { snapshotFromJson, snapshotToJson } from "./state.js";
import { readRecord, type Store, writeRecord } from "./store.js";
import type { AwaitedCall, Change, Entry, Label, Reach, Snapshot } from "./types.js";

/** Calls that have begun, and the project as it was before them. */
export type Open = {
  id: string;
  label: Label;
  started: number;
  before: Snapshot;
  /** One for each call of a process that waits for them. */
  reaches?: Reach[];
  /** The mark of the process that waits for them. An earlier release wrote `pid` and `host`. */
  owner?: string;
  pid?: number;
  host?: string;
  /** No process waits for them. See detached.ts. */
  detached?: { calls: AwaitedCall[]; firstNumber: number; draft?: { number: number | undefined; time: number } };
};

export type Unnumbered = Omit<Entry, "number">;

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

/** An earlier release wrote `isLater`. */
const upToDate = ({ isLater, ...change }: Change & { isLater?: boolean }): Change =>
  isLater ? marked(change, true) : change;

/** Undefined if it is damaged. */
export function readEntry(store: Store, number: number): Entry | undefined {
  const entry = readRecord<Entry>(entryFile(store, number));
  const isSound =
    [entry?.changes, entry?.refs, entry?.calls].every(Array.isArray) && entry?.changes.every(isSoundChange);
  return isSound && entry?.number === number ? { ...entry, changes: entry.changes.map(upToDate) } : undefined;
}

export const lastNumber = (store: Store): number => entryNumbers(store).at(-1) ?? 0;

export const entriesFrom = (store: Store, first: number): Entry[] =>
  entryNumbers(store).flatMap((number) => (number < first ? [] : (readEntry(store, number) ?? [])));

export const saveEntry = (store: Store, entry: Entry): void => writeRecord(entryFile(store, entry.number), entry);

/** One in which nothing has changed is not listed. */
export function addEntry(store: Store, unnumbered: Unnumbered, number?: number): Entry | undefined {
  if (unnumbered.changes.length + unnumbered.refs.length === 0) return undefined;
  const entry = { ...unnumbered, number: number ?? lastNumber(store) + 1 };
  saveEntry(store, entry);
  return entry;
}

export const newOpen = (label: Label, before: Snapshot): Open => ({
  id: randomUUID(),
  owner: markOf(process.pid),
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
export function readOneOpen(store: Store, id: string): Open | undefined {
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

/** `aliveUntil` is for calls whose end nobody has seen. */
type Ending = { isCut?: boolean; aliveUntil?: number };

/** What has changed since the calls began. */
export async function entryFor(
  reader: Reader,
  open: Open,
  after: Snapshot,
  { isCut, aliveUntil = Number.POSITIVE_INFINITY }: Ending,
): Promise<Unnumbered> {
  const { store } = reader;
  const awaited = open.detached?.calls;
  const reaches = awaited?.map(({ reach }) => reach) ?? open.reaches ?? [undefined];
  const isInDoubt = (change: Change): boolean =>
    !reaches.some((reach) => isInReach(reach, change)) || isTooLate(store.root, change, aliveUntil, awaited);
  const changes = (await changesBetween(reader, open.before, after)).map((change) => marked(change, isInDoubt(change)));
  const refs = refChangesBetween(open.before, after);
  return { ...open.label, started: open.started, ended: Date.now(), isCut, changes, refs };
}

/** Lists what has changed since the calls began, if anything has. */
export async function closeOpen(
  reader: Reader,
  open: Open,
  after: Snapshot,
  ending: Ending = {},
): Promise<Entry | undefined> {
  const entry = addEntry(reader.store, await entryFor(reader, open, after, ending));
  dropOpen(reader.store, open);
  return entry;
}

/** Runs `work`, which lists a record. One whose snapshot is damaged would stand in the way of every later one, so it goes. */
export async function isDamaged(store: Store, open: Open, work: () => Promise<unknown>): Promise<boolean> {
  try {
    await work();
    return false;
  } catch (error) {
    // A full disk may pass.
    if (codeOf(error)) return false;
    dropOpen(store, open);
    return true;
  }
}

/** A process's number is used again, and says nothing of another machine's. So long silence counts as death too. */
export const LONGEST_SILENCE_MS = 12 * 3600 * 1000;

const isAbandoned = ({ owner, pid, host }: Open, aliveUntil: number): boolean =>
  Date.now() - aliveUntil > LONGEST_SILENCE_MS || hasDied(owner ?? (pid && host === hostname() ? markOf(pid) : ""));

/**
 * Lists the calls whose process was killed, or whose last snapshot failed. `mine` tells of this session's calls whether
 * they still run. Says whether the record of any was damaged.
 */
export async function closeAbandoned(
  reader: Reader,
  now: Snapshot,
  mine: ReadonlyMap<string, boolean>,
): Promise<boolean> {
  const { store } = reader;
  let wasDamaged = false;
  for (const id of openIds(store).filter((each) => !mine.get(each))) {
    const open = readOneOpen(store, id);
    const aliveUntil = statOf(store.folder, `open/${id}.json`)?.mtimeMs;
    if (aliveUntil === undefined || open?.detached || (open && !mine.has(id) && !isAbandoned(open, aliveUntil)))
      continue;
    if (!open?.label.calls.length) dropOpen(store, { id });
    else if (await isDamaged(store, open, () => closeOpen(reader, open, now, { isCut: true, aliveUntil })))
      wasDamaged = true;
    wasDamaged ||= !open;
  }
  return wasDamaged;
}
