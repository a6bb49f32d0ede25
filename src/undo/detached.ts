// The open record of a session in which each event is a new process. Call all of this under the store's lock.
//
// The session's calls share one record, and each of its events ends one entry and begins the next. So its entries never
// overlap, however its calls do. A call that has not reported back may be running, waiting at a prompt or long gone, and
// nothing tells which. What changes meanwhile is listed as cut short, and becomes the call's own once it reports back,
// as far as the call can have done it.
import { rmSync } from "node:fs";
import { keyOf, LONGEST_WAIT_MS } from "./awaited.js";
import { isSame, type Reader } from "./changes.js";
import { isInReach, isTooEarly, marked } from "./doubts.js";
import {
  addEntry,
  dropOpen,
  entriesFrom,
  entryFile,
  entryFor,
  isDamaged,
  LONGEST_SILENCE_MS,
  lastNumber,
  type Open,
  readEntry,
  readOneOpen,
  readOpen,
  saveEntry,
  saveOpen,
  type Unnumbered,
} from "./journal.js";
import type { Store } from "./store.js";
import type { AwaitedCall, Change, Entry, Name, Snapshot, TurnLabel } from "./types.js";

type Shared = Open & Required<Pick<Open, "detached">>;

const isShared = (open: Open | undefined): open is Shared => Array.isArray(open?.detached?.calls);

export function sharedBy(store: Store, session: string): Shared | undefined {
  const open = readOneOpen(store, keyOf(session));
  return isShared(open) ? open : undefined;
}

/** The last time at which one of the calls is known to have been alive. */
const heardOf = ({ detached }: Shared): number => Math.max(...detached.calls.map(({ started }) => started));

function save(store: Store, open: Shared, calls = open.detached.calls): void {
  const label = { ...open.label, calls: calls.map(({ text }) => text) };
  if (calls.length > 0) saveOpen(store, { ...open, label, detached: { ...open.detached, calls } });
  else dropOpen(store, open);
}

/** Begins the next entry. A draft stays in the list as it is. */
const advanced = (store: Store, open: Shared, before: Snapshot): Shared => ({
  ...open,
  before,
  started: Date.now(),
  detached: { calls: open.detached.calls, firstNumber: lastNumber(store) },
});

/** Its number may have gone to another entry, if a process was killed just after it had removed the draft. */
function draftOf(store: Store, { detached: { draft }, label, started }: Shared): Entry | undefined {
  const entry = draft?.number === undefined ? undefined : readEntry(store, draft.number);
  return entry?.isCut && entry.session === label.session && entry.started === started ? entry : undefined;
}

const awaitedIn = (open: Shared): Entry["awaited"] => ({
  keys: open.detached.calls.map(({ key }) => key),
  heard: heardOf(open),
});

async function inDoubt(reader: Reader, open: Shared, now: Snapshot): Promise<Unnumbered> {
  const entry = await entryFor(reader, open, now, { isCut: true, aliveUntil: heardOf(open) });
  return { ...entry, awaited: awaitedIn(open) };
}

/** A killed agent's call would otherwise be charged with all that other sessions do for hours after. */
function withoutOthers(store: Store, open: Shared, entry: Unnumbered, old: Entry | undefined): Unnumbered {
  const others = entriesFrom(store, open.detached.firstNumber).filter(
    ({ isCut, ended }) => !isCut && ended > open.started,
  );
  const theirs = new Map<Name, { found: Change; started: number }>();
  for (const { changes, started } of others.toReversed())
    for (const found of changes) theirs.set(found.name, { found, started });
  const changes = new Map(old?.changes.flatMap((change) => (theirs.has(change.name) ? [[change.name, change]] : [])));
  for (const change of entry.changes) {
    const { found, started = 0 } = theirs.get(change.name) ?? {};
    if (!found) changes.set(change.name, change);
    else if (!changes.has(change.name) && started > open.started && !isSame(change.before, found.before))
      changes.set(change.name, { ...change, after: found.before, isInDoubt: true });
  }
  return {
    ...entry,
    changes: [...changes.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
    refs: others.some(({ refs }) => refs.length > 0) ? (old?.refs ?? []) : entry.refs,
  };
}

/** Lists what has changed so far, under one number however often it is done. The record keeps its snapshot before. */
async function drafted(reader: Reader, open: Shared, now: Snapshot): Promise<Shared> {
  const { store } = reader;
  const old = draftOf(store, open);
  const entry = addEntry(store, withoutOthers(store, open, await inDoubt(reader, open, now), old), old?.number);
  if (old && !entry) rmSync(entryFile(store, old.number), { force: true });
  return { ...open, detached: { ...open.detached, draft: { number: entry?.number, time: Date.now() } } };
}

/** Lists the entry in place of the draft, and after all that has ended meanwhile. */
function endEntry(store: Store, open: Shared, entry: Unnumbered): void {
  const draft = draftOf(store, open);
  if (draft) rmSync(entryFile(store, draft.number), { force: true });
  addEntry(store, entry);
}

/**
 * For a snapshot of any other session than `own`. The first one drafts each record, so that it has its place in the
 * list. Later ones do so only if the user is to see the list, and not after a long silence.
 */
export async function draftAwaited(reader: Reader, now: Snapshot, isShown: boolean, own?: string): Promise<boolean> {
  const { store } = reader;
  let wasDamaged = false;
  for (const open of readOpen(store).filter(isShared)) {
    if (open.label.session === own) continue;
    const { draft } = open.detached;
    const isDue = !draft || (isShown && draft.time - heardOf(open) < LONGEST_SILENCE_MS);
    const keep = async (): Promise<void> => save(store, await drafted(reader, open, now));
    if (isDue && (await isDamaged(store, open, keep))) wasDamaged = true;
    if (Date.now() - heardOf(open) > LONGEST_WAIT_MS) dropOpen(store, open);
  }
  return wasDamaged;
}

/** What an undo has changed is not the work of the calls that are awaited. */
export function skipTo(store: Store, after: Snapshot): void {
  try {
    for (const open of readOpen(store).filter(isShared)) save(store, advanced(store, open, after));
  } catch {
    // The files are back all the same, and a record that keeps its snapshot loses nothing.
  }
}

/** Another call is about to begin, and what has changed until now is not its work. */
export async function divide(reader: Reader, session: string, now: Snapshot): Promise<boolean> {
  const { store } = reader;
  const open = sharedBy(store, session);
  if (!open) return false;
  return isDamaged(store, open, async () => {
    endEntry(store, open, await inDoubt(reader, open, now));
    save(store, advanced(store, open, now));
  });
}

/** `latest` is the store's latest snapshot. It is used if no other call is open. */
export function join(store: Store, label: TurnLabel, call: AwaitedCall, latest: Snapshot): void {
  const { before = latest, started = Date.now(), detached } = sharedBy(store, label.session) ?? {};
  const calls = [...(detached?.calls ?? []).filter(({ key }) => key !== call.key), call];
  const open = { id: keyOf(label.session), label: { ...label, calls: [] }, started, before };
  save(store, { ...open, detached: { firstNumber: lastNumber(store), ...detached, calls } });
}

const without = ({ detached }: Shared, gone: readonly AwaitedCall[]): AwaitedCall[] =>
  detached.calls.filter(({ key }) => !gone.some((call) => call.key === key));

const entriesAwaiting = (store: Store, session: string, call: AwaitedCall): Entry[] =>
  entriesFrom(store, call.firstNumber).filter(
    (entry) => entry.session === session && entry.awaited?.keys.includes(call.key),
  );

/** The call has reported back, so it ran until now, from when it `began`. Gives the entries that it has a share in. */
export async function confirmCall(
  reader: Reader,
  session: string,
  call: AwaitedCall,
  now: Snapshot,
  began = call.started,
): Promise<Entry[]> {
  const { store } = reader;
  const open = sharedBy(store, session);
  if (open) endEntry(store, open, await inDoubt(reader, open, now));
  const entries = entriesAwaiting(store, session, call).map((old): Entry => {
    const { isCut, calls, changes, awaited, ...entry } = old;
    const isAnothers = ({ isInDoubt }: Change): boolean => !isCut && !isInDoubt;
    const isOwn = (change: Change): boolean =>
      isInReach(call.reach, change) && !isTooEarly(store.root, change, old, call, began);
    const keys = awaited?.keys.filter((key) => key !== call.key) ?? [];
    return {
      ...entry,
      calls: [...(isCut ? [] : calls), call.text],
      changes: changes.map((change) => marked(change, !isAnothers(change) && !isOwn(change))),
      awaited: awaited && keys.length > 0 ? { ...awaited, keys } : undefined,
    };
  });
  for (const entry of entries) saveEntry(store, entry);
  if (open) save(store, advanced(store, open, now), without(open, [call]));
  return entries;
}

/** These calls are no longer waited for. Gives for each the entries that no other call has answered for. */
export async function giveUp(
  reader: Reader,
  session: string,
  calls: readonly AwaitedCall[],
  now: Snapshot,
): Promise<Entry[][]> {
  const { store } = reader;
  const open = sharedBy(store, session);
  if (open) save(store, advanced(store, await drafted(reader, open, now), now), without(open, calls));
  return calls.map((call) => entriesAwaiting(store, session, call).filter(({ isCut }) => isCut));
}
