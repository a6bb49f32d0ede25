// A project's undo, as the gate, Pi's commands and the CLI use it. Each method that takes a snapshot may throw, with a
// message for the user.
import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { codeOf, messageOf } from "../basics/errors.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { repositoryOf } from "../paths/git.js";
import { isWithin } from "../paths/syntax.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { oneLine } from "../report/printable.js";
import { writeNote } from "./awaited.js";
import { isSame, itemsIn, type Reader } from "./changes.js";
import { confirmCall, divide, draftAwaited, giveUp, join, sharedBy, skipTo } from "./detached.js";
import {
  closeAbandoned,
  closeOpen,
  dropOpen,
  entryNumbers,
  lastNumber,
  newOpen,
  type Open,
  readEntry,
  saveOpen,
  touchOpen,
} from "./journal.js";
import { lostForGood, lostWork } from "./lost-work.js";
import { listFolder, nameOf, statOf } from "./names.js";
import { chooseEntries, type Move, type Plan, planFor } from "./plan.js";
import { isDueForPruning, prune } from "./prune.js";
import { type RefSteps, refSteps } from "./ref-steps.js";
import { DAMAGED, type Restored, restore } from "./restore.js";
import { type Scope, scopeOf } from "./scope.js";
import { takeSnapshot } from "./snapshot.js";
import { readState, type State, writeState } from "./state.js";
import { openStore, type Store } from "./store.js";
import type { AwaitedCall, Entry, Item, Label, Name, Reach, Snapshot, TurnLabel } from "./types.js";

/** Calls that are about to run, or that run now. */
export type Recording = {
  before: Snapshot;
  addCall(text: string, reach?: Reach): void;
  /** Takes the snapshot after them. Undefined if they changed nothing. */
  finish(policy: CompiledPolicy): Promise<Entry | undefined>;
  /** For one whose calls never ran. */
  drop(): void;
};

export type Undone = Restored & Pick<Plan, "edited" | "unsaved"> & { entry: Entry | undefined; steps: RefSteps[] };

/** Which entries to take back: from a number on, or a session's last turn, or those that `pick` chooses. */
export type Choice = { number?: number | undefined; session?: string; pick?(entry: Entry): boolean };

export type Undo = {
  root: string;
  snapshot(policy: CompiledPolicy): Promise<Snapshot>;
  record(policy: CompiledPolicy, label: TurnLabel): Promise<Recording>;
  /** When detached, in place of `record`: the snapshot before a call that may or may not be let through. */
  divide(policy: CompiledPolicy, session: string): Promise<Snapshot>;
  /** Leaves the call open for a later process. `worktree` is kept for that one. */
  handOver(
    policy: CompiledPolicy,
    label: TurnLabel,
    call: Omit<AwaitedCall, "started" | "firstNumber">,
    worktree?: string,
  ): Promise<void>;
  /** A call that was handed over has run, since it `began` if that is known. Gives the entries that it has a share in. */
  reported(policy: CompiledPolicy, label: TurnLabel, call: AwaitedCall, began?: number): Promise<Entry[]>;
  /** These never reported back. Gives the entries of each. */
  giveUp(policy: CompiledPolicy, session: string, calls: readonly AwaitedCall[]): Promise<Entry[][]>;
  /** The names whose content git does not hold, and which the entry removed, emptied or put back as git has them. */
  lostWork(entry: Entry): Promise<Name[]>;
  /** The files that the entry did away with and that no snapshot holds, but for those that the user `agreed` to lose. */
  lostForGood(entry: Entry, agreed: readonly (Reach | undefined)[]): Name[];
  /** The undos that ended after this time, oldest first. */
  undosSince(time: number): Entry[];
  /** Does nothing unless the store has grown, or has not been pruned for a while. */
  prune(policy: CompiledPolicy): Promise<void>;
  /** Oldest first, or the one with this number. `damaged` are the numbers of those that cannot be read. */
  list(policy: CompiledPolicy, only?: number): Promise<{ entries: Entry[]; damaged: number[] }>;
  plan(policy: CompiledPolicy, choice: Choice): Promise<Plan>;
  /** Makes those of the plan's moves whose files are still as they were shown. */
  apply(policy: CompiledPolicy, plan: Plan, session: string): Promise<Undone>;
};

export type UndoOptions = {
  /** The project's real path, from `undoRootOf`. */
  root: string;
  /** The folder that holds every project's store. */
  stores: string;
  /** The session, if this process sees just one of its events. */
  detached?: string | undefined;
  signal?: AbortSignal;
  onDamage?(message: string): void;
};

/** The repository's work tree, or else the project. Throws if that is no project. */
export function undoRootOf(machine: Machine): string {
  const disk = openDisk(machine);
  const [cwd, home] = [machine.cwd, machine.home].map((path) => disk.resolve(path).path) as [string, string];
  const isTooWide = (path: string): boolean => dirname(path) === path || isWithin(home, path, machine.platform);
  const root = [repositoryOf(disk, cwd)?.root, cwd].find((path) => path !== undefined && !isTooWide(path));
  if (root === undefined) throw new Error("the project holds the home directory, or is the root of a disk");
  return root;
}

/** Where `.git` was removed, a subfolder no longer shows whose it is. So the nearest folder with a list counts. */
export function listedRootOf(machine: Machine, stores: string): string {
  const root = undoRootOf(machine);
  if (existsSync(`${root}/.git`)) return root;
  const hasList = ({ at }: Store): boolean => listFolder(at("entries")).length + listFolder(at("open")).length > 0;
  for (let folder = root; dirname(folder) !== folder; folder = dirname(folder))
    if (hasList(openStore(stores, folder))) return folder;
  return root;
}

export function numberOf(text: string | undefined): number | undefined {
  if (text === undefined || /^\d+$/.test(text)) return text === undefined ? undefined : Number(text);
  throw new Error(`"${oneLine(text, 40)}" is not a number from the list`);
}

/** Git's words for an object that is missing or garbled. */
const isDamage = (error: unknown): boolean =>
  /^git .*(bad (tree )?object|not a tree|unable to read|corrupt|inflate|object file|packfile|invalid object)/i.test(
    messageOf(error),
  );

/** The root was a real path. If a link has taken its place, or that of a folder above, it is some other folder now. */
function checkRoot(root: string): void {
  for (let folder = root; dirname(folder) !== folder; folder = dirname(folder))
    if (statOf(dirname(folder), nameOf(basename(folder)))?.isSymbolicLink())
      throw new Error(`${folder} has become a link`);
}

function explained(error: unknown): Error {
  if (isDamage(error)) return new Error("the undo store is damaged", { cause: error });
  const isFull = ["ENOSPC", "EDQUOT"].includes(codeOf(error)) || /No space left|quota exceeded/i.test(messageOf(error));
  return new Error(isFull ? "the disk is full" : messageOf(error), { cause: error });
}

/** A folder may have come to be left out since a file in it was removed. The disk tells that its place is free. */
async function itemsNow(reader: Reader, state: State): Promise<(name: Name) => Item | undefined> {
  const itemAt = await itemsIn(reader, state);
  return (name) => {
    const item = itemAt(name);
    return item?.kind === "unsaved" && !statOf(reader.store.root, name) ? undefined : item;
  };
}

const HEARTBEAT_MS = 1000;

export function openUndo({ root, stores, detached, signal, onDamage }: UndoOptions): Undo {
  const store = openStore(stores, root, signal);
  const mine = new Map<string, boolean>();
  let scoped: { layers: unknown; scope: Scope } | undefined;
  let latest: State | undefined;

  function scopeFor(policy: CompiledPolicy): Scope {
    if (scoped?.layers !== policy.layers) scoped = { layers: policy.layers, scope: scopeOf(policy, root) };
    return scoped.scope;
  }

  const tellOfDamage = (): void =>
    onDamage?.("The undo store was damaged. Snapshots work again, but earlier turns may be lost.");

  /** With no state, the next snapshot reads all of the store, and stores again what the project still has. */
  const distrust = (): void => rmSync(store.at("state.json"), { force: true });

  type Now = { state: State; reader: Reader; confirm(): void };

  const locked: Store["locked"] = (work) =>
    store.locked(work).catch((error) => {
      if (isDamage(error)) distrust();
      throw explained(error);
    });

  /** A process's first one checks the store. When detached that would be each, so the hourly check has to do. */
  async function take(policy: CompiledPolicy): Promise<State> {
    // A broken file may have lost the deny that keeps a secret out of the store.
    if (policy.composition.broken) throw new Error("a config file is broken");
    checkRoot(root);
    const { state, wasDamaged } = await takeSnapshot(store, scopeFor(policy), !latest && detached === undefined);
    if (wasDamaged) tellOfDamage();
    latest = state;
    return state;
  }

  /** Runs `work` under the lock, on a new snapshot. With `isShown`, the list is brought up to date for the user. */
  const withSnapshot = <Result>(
    policy: CompiledPolicy,
    work: (now: Now) => Result | Promise<Result>,
    isShown = false,
  ): Promise<Result> =>
    locked(async (confirm) => {
      const state = await take(policy);
      const reader = { store, usualModes: state.usualModes };
      if (await closeAbandoned(reader, state, mine)) tellOfDamage();
      if (await draftAwaited(reader, state, isShown, detached)) tellOfDamage();
      return work({ state, reader, confirm });
    });

  /** Another process may have taken a snapshot since ours, and has then listed what changed in between. */
  async function joinLatest(policy: CompiledPolicy, label: TurnLabel, call: AwaitedCall): Promise<void> {
    const stored = readState(store);
    const isOfUse = stored?.isSealed && stored.state.scope === scopeFor(policy).key;
    join(store, label, call, isOfUse ? stored.state : await take(policy));
  }

  const handOver: Undo["handOver"] = (policy, label, given, worktree) =>
    locked(() => {
      const call = { ...given, started: Date.now(), firstNumber: lastNumber(store) };
      writeNote(stores, { root, worktree, label, call });
      return joinLatest(policy, label, call);
    });

  const reported: Undo["reported"] = async (policy, label, call, began) => {
    // One that was given up has run on. What it did since the latest snapshot can still be told.
    const open = sharedBy(store, label.session);
    if (!open?.detached.calls.some(({ key }) => key === call.key))
      await locked(() => joinLatest(policy, open?.label ?? label, call));
    return withSnapshot(policy, ({ state, reader }) => confirmCall(reader, label.session, call, state, began));
  };

  function begin(label: Label, before: Snapshot): { open: Open; stop(): void } {
    const open = newOpen(label, before);
    saveOpen(store, open);
    mine.set(open.id, true);
    const heartbeat = setInterval(() => touchOpen(store, open), HEARTBEAT_MS).unref();
    function stop(): void {
      clearInterval(heartbeat);
      mine.set(open.id, false);
    }
    return { open, stop };
  }

  const record: Undo["record"] = (policy, label) =>
    withSnapshot(policy, ({ state }): Recording => {
      const { open, stop } = begin({ ...label, calls: [] }, state);
      return {
        before: open.before,
        addCall(text, reach = { names: [], isAll: false }) {
          open.label.calls.push(text);
          open.reaches = [...(open.reaches ?? []), reach];
          try {
            saveOpen(store, open);
          } catch (error) {
            throw explained(error);
          }
        },
        finish: (now) => withSnapshot(now, ({ state: after, reader }) => closeOpen(reader, open, after)).finally(stop),
        drop() {
          stop();
          dropOpen(store, open);
        },
      };
    });

  function readAll(): { entries: Entry[]; damaged: number[] } {
    const read = entryNumbers(store).map((number) => ({ number, entry: readEntry(store, number) }));
    return {
      entries: read.flatMap(({ entry }) => entry ?? []),
      damaged: read.flatMap(({ number, entry }) => (entry ? [] : [number])),
    };
  }

  function entryNumbered(number: number): Entry {
    const entry = readEntry(store, number);
    if (entry) return entry;
    const isDamaged = entryNumbers(store).includes(number);
    throw new Error(isDamaged ? `the record of ${number} is damaged` : `the list has no number ${number}`);
  }

  const plan: Undo["plan"] = async (policy, { number, session, pick }) => {
    const { entries, damaged } = await list(policy);
    if (number !== undefined) entryNumbered(number);
    const chosen = pick ? entries.filter(pick) : chooseEntries(entries, number, session);
    if (!pick && number === undefined && damaged.some((each) => each >= (chosen[0]?.number ?? 0)))
      throw new Error("the record of the last turn is damaged, so name a number from the list");
    if (chosen.length === 0) return planFor([], () => undefined);
    return withSnapshot(policy, async ({ state, reader }) => planFor(chosen, await itemsNow(reader, state)));
  };

  const apply: Undo["apply"] = (policy, shown, session) =>
    withSnapshot(
      policy,
      async ({ state, reader }): Promise<Undone> => {
        const itemNow = await itemsNow(reader, state);
        const isAsShown = ({ name, now }: Move): boolean => isSame(itemNow(name), now);
        const undoes = shown.entries.map((entry) => entry.number);
        const label = { session, turn: randomUUID(), prompt: "", calls: ["undo"], undoes };
        const { open, stop } = begin(label, state);
        try {
          const restored = await restore(store, shown.moves.filter(isAsShown));
          if (restored.failed.some(({ why }) => why === DAMAGED)) distrust();
          // If this fails, the files are back all the same, and the undo is listed by the next snapshot.
          const after = await take(policy).catch(() => undefined);
          const isCut = restored.failed.length > 0 || undefined;
          const entry = after && (await closeOpen(reader, open, after, { isCut }).catch(() => undefined));
          if (after) skipTo(store, after);
          const steps = await refSteps(store, shown.refs, after ?? state, undoes[0] ?? 0, policy.machine.cwd);
          const edited = [...shown.edited, ...shown.moves.filter((move) => !isAsShown(move))];
          return { ...restored, edited, unsaved: shown.unsaved, entry, steps };
        } finally {
          stop();
        }
      },
      true,
    );

  async function list(policy: CompiledPolicy, only?: number): ReturnType<Undo["list"]> {
    // A call whose process was killed is listed by the next snapshot. Without one, the rest can still be shown.
    if (listFolder(store.at("open")).length > 0) await withSnapshot(policy, () => {}, true).catch(() => {});
    return only === undefined ? readAll() : { entries: [entryNumbered(only)], damaged: [] };
  }

  return {
    root,
    snapshot: (policy) => withSnapshot(policy, ({ state }) => state),
    record,
    divide: (policy, session) =>
      withSnapshot(policy, async ({ state, reader }) => {
        if (await divide(reader, session, state)) tellOfDamage();
        return state;
      }),
    handOver,
    reported,
    giveUp: (policy, session, calls) =>
      withSnapshot(policy, ({ state, reader }) => giveUp(reader, session, calls, state)),
    lostWork: (entry) => lostWork(store, entry, [...(latest?.repositories.keys() ?? [])]),
    lostForGood,
    undosSince(time) {
      const isNew = (number: number): boolean => (statOf(store.folder, `entries/${number}.json`)?.mtimeMs ?? 0) > time;
      const numbers = entryNumbers(store);
      const entries = numbers.slice(numbers.findLastIndex((number) => !isNew(number)) + 1);
      return entries.flatMap((number) => readEntry(store, number) ?? []).filter(({ undoes }) => undoes);
    },
    async prune(policy) {
      if (!latest || !isDueForPruning(latest, scopeFor(policy))) return;
      await withSnapshot(policy, async ({ state, confirm }) => {
        latest = { ...state, added: 0, pruned: Date.now() };
        await prune(store, scopeFor(policy), state, confirm);
        if (existsSync(store.at("index"))) writeState(store, latest);
      });
    },
    list,
    plan,
    apply,
  };
}
